#include "gui/display/display_volume.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <span>

namespace voxlens::gui {
namespace {

template <class T>
Levels finiteRangeOf(std::span<const T> values) {
    T low = std::numeric_limits<T>::max();
    T high = std::numeric_limits<T>::lowest();
    for (const T value : values) {
        if (std::is_integral_v<T> || std::isfinite(value)) {
            low = std::min(low, value);
            high = std::max(high, value);
        }
    }
    const Levels range{static_cast<double>(low), static_cast<double>(high)};
    return low < high ? range : low == high ? Levels{range.low, range.low + 1 + std::abs(range.low)} : Levels{};
}

}  // namespace

int DisplayVolume::codeOfLabel(std::uint32_t label) {
    return topValueCode + labelCodeStep * (1 + static_cast<int>((label - 1) % labelColourCount));
}

double DisplayVolume::codeOfValue(std::size_t component, double value) const {
    return (value - ranges[component].low) / ranges[component].width() * topValueCode;
}

void DisplayVolume::encode(const std::vector<Volume>& values) {
    size = values.front().size();
    const std::size_t components = values.size();
    codes.resize(productOf(size) * components);
    for (std::size_t component = 0; component < components; ++component) {
        withVoxelType(values[component].type(), [&]<class T>(T) {
            const Levels range = ranges.emplace_back(finiteRangeOf(values[component].values<T>()));
            const double scale = topValueCode / range.width();
            std::size_t index = component;
            for (const T value : values[component].values<T>()) {
                const double code = std::max(0.0, (value - range.low) * scale);  // NaN gives 0.
                codes[index] = static_cast<std::uint16_t>(std::min<double>(topValueCode, code));
                index += components;
            }
        });
    }
}

void DisplayVolume::overlay(const Volume& labels) {
    labelled = true;
    withVoxelType(labels.type(), [&]<class T>(T) {
        std::ranges::transform(labels.values<T>(), codes, codes.begin(), [](T label, std::uint16_t code) {
            return label != 0 && labelCode(label) != 0 ? codeOfLabel(labelCode(label)) : code;
        });
    });
}

DisplayVolume DisplayVolume::halved() const {
    DisplayVolume half{info, size, stride, channels, ranges, labelled, {}};
    Index3 step{};
    for (int axis = 0; axis < 3; ++axis) {
        step[axis] = size[axis] > 64 ? 2 : 1;
        half.size[axis] /= step[axis];
        half.stride[axis] *= step[axis];
    }
    const auto components = static_cast<std::int64_t>(channels.size());
    const std::int64_t row = size[0] * components;
    // Two opposite corners of each cell are enough to take the edge off the noise; labels cannot be averaged.
    const std::int64_t opposite =
        labelled ? 0 : (step[0] - 1) * components + (step[1] - 1) * row + (step[2] - 1) * row * size[1];
    half.codes.resize(productOf(half.size) * components);
    auto out = half.codes.begin();
    for (std::int64_t z = 0; z < half.size[2]; ++z) {
        for (std::int64_t y = 0; y < half.size[1]; ++y) {
            const std::uint16_t* in = codes.data() + (z * step[2] * size[1] + y * step[1]) * row;
            for (std::int64_t x = 0; x < half.size[0]; ++x, in += step[0] * components) {
                for (std::int64_t component = 0; component < components; ++component) {
                    *out++ = (in[component] + in[component + opposite]) / 2;
                }
            }
        }
    }
    return half;
}

Index3 strideWithin(const ImageInfo& info, std::int64_t voxelLimit) {
    constexpr std::int64_t sideLimit = 2048;  // The largest 3D texture of many graphics cards.
    Index3 stride{};
    std::ranges::transform(info.size, stride.begin(), [](std::int64_t side) { return (side - 1) / sideLimit + 1; });
    const auto side = [&](int axis) { return (info.size[axis] - 1) / stride[axis] + 1; };
    while (side(0) * side(1) * side(2) > voxelLimit) {
        constexpr std::array axes{2, 1, 0};
        ++stride[*std::ranges::min_element(axes, {}, [&](int axis) {
            return side(axis) > 4 ? stride[axis] * info.geometry.spacing[axis] : std::numeric_limits<double>::max();
        })];
    }
    return stride;
}

}  // namespace voxlens::gui
