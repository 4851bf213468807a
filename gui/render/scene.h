#pragma once

#include <QColor>
#include <QPoint>
#include <QSize>
#include <algorithm>
#include <cmath>
#include <vector>

#include "gui/display/display_volume.h"
#include "gui/display/orientation.h"
#include "gui/document/view_state.h"

namespace voxlens::gui {

inline constexpr QRgb canvasColour = 0xff0b0c0f;

/// Everything that one picture of a volume depends on.
struct Scene {
    DisplayVolumes volumes{};
    Rendering rendering{};
    std::vector<ChannelStyle> styles{};  ///< One for each channel of the image.
    QSize pixels{};
    bool draft = false;  ///< Speed matters more than detail.

    /// The part that the picture is mainly of; null without any.
    const DisplayVolumePtr& subject() const {
        return volumes[volumes[DisplayVolume::Objects]  ? DisplayVolume::Objects
                       : volumes[DisplayVolume::Shells] ? DisplayVolume::Shells
                                                        : DisplayVolume::Image];
    }

    /// Whether this is the image around objects.
    bool isFaint(DisplayVolume::Part part) const { return part == DisplayVolume::Image && subject() != volumes[part]; }

    bool isEstimate() const {
        return std::ranges::any_of(volumes, [](const DisplayVolumePtr& volume) { return volume && volume->estimate; });
    }

    bool operator==(const Scene&) const = default;
};

/// The parallel projection of a scene. Positions are voxel indices times the spacing.
struct Projection {
    ViewBasis basis;
    Vector3 extent{};  ///< From the first voxel to the last.
    Vector3 focus{};
    double diagonal = 0;
    double halfHeight = 0;

    Projection(const ImageInfo& info, const Camera& camera, const QSizeF& picture)
        : basis(viewBasisOf(info, camera.azimuth, camera.elevation)) {
        for (int axis = 0; axis < 3; ++axis) {
            extent[axis] = (info.size[axis] - 1) * info.geometry.spacing[axis];
        }
        diagonal = std::sqrt(dotOf(extent, extent));
        for (int axis = 0; axis < 3; ++axis) {
            focus[axis] =
                extent[axis] / 2 - diagonal * (camera.shift[0] * basis.right[axis] + camera.shift[1] * basis.up[axis]);
        }
        const double reach = std::clamp(0.62 * std::ranges::max(extent), 0.42 * diagonal, 0.5 * diagonal);
        halfHeight = reach / camera.zoom * std::max(1.0, picture.height() / picture.width());
    }

    QPointF map(const Vector3& position, const QSizeF& picture) const {
        const Vector3 offset{position[0] - focus[0], position[1] - focus[1], position[2] - focus[2]};
        const double scale = picture.height() / 2 / halfHeight;
        return {picture.width() / 2 + scale * dotOf(offset, basis.right),
                picture.height() / 2 - scale * dotOf(offset, basis.up)};
    }
};

}  // namespace voxlens::gui
