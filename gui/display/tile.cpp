#include "gui/display/tile.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <type_traits>

namespace voxlens::gui {
namespace {

/// Calls `paint(pixel, value)` for each voxel of `plane` and the pixel of `image` that shows it.
template <class Paint>
void paintVoxels(const Volume& plane, const PlaneAxes& axes, QImage& image, Paint paint) {
    const Index3 steps{1, plane.size()[0], plane.size()[0] * plane.size()[1]};
    const std::int64_t step = steps[axes.across];
    const int width = image.width();
    const int strip = step == 1 ? width : 8;  // Across the rows of the plane, only a few of them stay in the cache.
    QRgb* const first = reinterpret_cast<QRgb*>(image.bits());
    withVoxelType(plane.type(), [&]<class T>(T) {
        const T* const values = plane.values<T>().data();
        for (int left = 0, height = image.height(); left < width; left += strip) {
            const int right = std::min(left + strip, width);
            for (int y = 0; y < height; ++y) {
                const T* row = values + y * steps[axes.down];
                QRgb* pixels = first + std::int64_t{y} * width;
                for (int x = left; x < right; ++x) {
                    paint(pixels[x], row[x * step]);
                }
            }
        }
    });
}

/// Gives a value's place in a colour table; NaN gets 0. Those of 8 and 16 bits are worked out once and looked up.
class ColourEntries {
public:
    ColourEntries(const Levels& levels, VoxelType type) : levels_(levels), scale_(255 / levels.width()) {
        withVoxelType(type, [&]<class T>(T) {
            if constexpr (sizeof(T) <= 2) {
                known_.resize(1U << (8 * sizeof(T)));
                std::ranges::generate(known_, [&, bits = 0]() mutable { return computed(static_cast<T>(bits++)); });
            }
        });
    }

    template <class T>
    int operator()(T value) const {
        if constexpr (sizeof(T) <= 2) {
            return known_[static_cast<std::make_unsigned_t<T>>(value)];
        } else {
            return computed(value);
        }
    }

private:
    /// Clamped as a value, which compiles to no branch for noise to mislead.
    int computed(double value) const {
        return qRound((std::min(levels_.high, std::max(levels_.low, value)) - levels_.low) * scale_);
    }

    Levels levels_;
    double scale_;
    std::vector<std::uint8_t> known_;
};

QImage blankImageFor(const Tile& tile, const PlaneAxes& axes, QImage::Format format) {
    const Index3& size = tile.planes.front().size();
    return {static_cast<int>(size[axes.across]), static_cast<int>(size[axes.down]), format};
}

QRgb addedColours(QRgb a, QRgb b) {
    return qRgb(std::min(255, qRed(a) + qRed(b)), std::min(255, qGreen(a) + qGreen(b)),
                std::min(255, qBlue(a) + qBlue(b)));
}

}  // namespace

Index3 Tile::nearestHeld(const Index3& voxel) const {
    Index3 held = voxel;
    for (int axis = 0; axis < 3; ++axis) {
        held[axis] -= (voxel[axis] - region.start[axis]) % stride[axis];
    }
    return held;
}

double Tile::valueAt(std::size_t plane, const Index3& voxel) const {
    Index3 at{};
    for (int axis = 0; axis < 3; ++axis) {
        at[axis] = (voxel[axis] - region.start[axis]) / stride[axis];
    }
    return planes[plane].at(at);
}

Tile differenceOf(const Tile& first, const Tile& second) {
    Tile difference{first.key + " minus " + second.key, first.region, first.stride, first.channels, {}};
    for (std::size_t index = 0; index < first.planes.size(); ++index) {
        Volume plane(VoxelType::Float64, first.planes[index].size());
        const std::span<double> values = plane.values<double>();
        withVoxelType(first.planes[index].type(),
                      [&]<class T>(T) { std::ranges::copy(first.planes[index].values<T>(), values.begin()); });
        const Volume& other = second.planes[std::min(index, second.planes.size() - 1)];
        withVoxelType(other.type(), [&]<class T>(T) {
            std::ranges::transform(values, other.values<T>(), values.begin(), std::minus());
        });
        difference.planes.push_back(plane);
    }
    return difference;
}

QImage colourTile(const Tile& tile, const PlaneAxes& axes, const std::vector<ChannelStyle>& styles) {
    QImage image = blankImageFor(tile, axes, QImage::Format_RGB32);
    for (std::size_t index = 0; index < tile.planes.size(); ++index) {
        const ChannelStyle& style = styles[index];
        const ColourTable table = style.colours();
        const Volume& plane = tile.planes[index];
        const ColourEntries entryOf(style.levels, plane.type());
        if (style.alpha) {
            paintVoxels(plane, axes, image, [&](QRgb& pixel, auto value) {
                pixel = qPremultiply(qRgba(qRed(pixel), qGreen(pixel), qBlue(pixel), entryOf(value)));
            });
            image.reinterpretAsFormat(QImage::Format_ARGB32_Premultiplied);
        } else if (index == 0) {
            paintVoxels(plane, axes, image, [&](QRgb& pixel, auto value) {
                pixel = std::isnan(value) ? qRgb(0, 0, 0) : table[entryOf(value)];
            });
        } else {
            paintVoxels(plane, axes, image,
                        [&](QRgb& pixel, auto value) { pixel = addedColours(pixel, table[entryOf(value)]); });
        }
    }
    return image;
}

QImage colourLabels(const Tile& tile, const PlaneAxes& axes, double opacity) {
    ColourTable table{};
    for (int colour = 0; colour <= labelColourCount; ++colour) {
        const QRgb rgb = colour == labelColourCount ? chosenLabelColour : labelColour(colour + 1);
        for (const int edge : {0, 1}) {
            const int alpha = std::min(255, (1 + edge) * qRound(255 * opacity));
            table.at(1 + 2 * colour + edge) = qPremultiply(qRgba(qRed(rgb), qGreen(rgb), qBlue(rgb), alpha));
        }
    }
    QImage image = blankImageFor(tile, axes, QImage::Format_ARGB32_Premultiplied);
    paintVoxels(tile.outlines, axes, image,
                [&](QRgb& pixel, auto entry) { pixel = table[static_cast<std::uint8_t>(entry)]; });
    return image;
}

}  // namespace voxlens::gui
