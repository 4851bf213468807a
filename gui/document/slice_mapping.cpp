#include "gui/document/slice_mapping.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace voxlens::gui {
namespace {

/// The scale at which every plane on show fits a pane, so that they share it.
double fittingScale(const ImageInfo& info, const ViewState& view, int plane, const QSizeF& pane) {
    constexpr double margin = 12;
    double scale = std::numeric_limits<double>::infinity();
    for (int other = 0; other < planeCount; ++other) {
        if (other == plane || (isVolume(info) && view.maximised < 0)) {
            const PlaneAxes axes = axesOf(info, other);
            const auto fit = [&](double room, int axis) {
                return std::max(1.0, room - margin) / (info.size[axis] * info.geometry.spacing[axis]);
            };
            scale = std::min({scale, fit(pane.width(), axes.across), fit(pane.height(), axes.down)});
        }
    }
    return scale;
}

}  // namespace

SliceMapping::SliceMapping(const ImageInfo& info, const ViewState& view, int plane, const Pane& pane)
    : size_(info.size),
      axes_(axesOf(info, plane)),
      pane_(pane.size),
      slice_(std::min(view.cursor[axes_.normal], size_[axes_.normal] - 1)) {
    const Vector3& spacing = info.geometry.spacing;
    const double finest =
        isVolume(info) ? std::ranges::min(spacing) : std::min(spacing[axes_.across], spacing[axes_.down]);
    const bool fitted = view.magnification <= 0;
    scale_ = fitted ? fittingScale(info, view, plane, pane_) : view.magnification / (finest * pane.pixelRatio);
    magnification_ = scale_ * finest * pane.pixelRatio;

    const auto layOut = [&](int axis, bool flip, double room) {
        const double step = scale_ * spacing[axis] * (flip ? -1 : 1);
        while (2.0 * stride_[axis] * std::abs(step) * pane.pixelRatio <= 1 && stride_[axis] < size_[axis]) {
            stride_[axis] *= 2;
        }
        const double offset = room / 2 - step * (fitted ? size_[axis] / 2.0 : view.centre[axis]);
        return std::pair(step, std::round(offset * pane.pixelRatio) / pane.pixelRatio);
    };
    const auto [stepAcross, left] = layOut(axes_.across, axes_.flipAcross, pane_.width());
    const auto [stepDown, top] = layOut(axes_.down, axes_.flipDown, pane_.height());
    transform_ = QTransform(stepAcross, 0, 0, stepDown, left, top);
}

QPointF SliceMapping::toPane(const Vector3& point) const {
    return transform_.map(QPointF(point[axes_.across], point[axes_.down]));
}

QPointF SliceMapping::centreOf(const Index3& voxel) const {
    return toPane(Vector3{voxel[0] + 0.5, voxel[1] + 0.5, voxel[2] + 0.5});
}

QRectF SliceMapping::toPane(const Region& region) const {
    return transform_.mapRect(QRectF(region.start[axes_.across], region.start[axes_.down], region.size[axes_.across],
                                     region.size[axes_.down]));
}

Vector3 SliceMapping::pointAt(const QPointF& position) const {
    Vector3 point{};
    point[axes_.across] = (position.x() - transform_.dx()) / transform_.m11();
    point[axes_.down] = (position.y() - transform_.dy()) / transform_.m22();
    point[axes_.normal] = slice_ + 0.5;
    return point;
}

Index3 SliceMapping::voxelAt(const QPointF& position) const {
    const Vector3 point = pointAt(position);
    Index3 voxel{};
    for (int axis = 0; axis < 3; ++axis) {
        voxel[axis] = static_cast<std::int64_t>(std::clamp(point[axis], 0.0, size_[axis] - 1.0));
    }
    return voxel;
}

Region SliceMapping::visible() const {
    const Index3 first = voxelAt({0, 0});
    const Index3 second = voxelAt({pane_.width(), pane_.height()});
    Region region;
    for (int axis = 0; axis < 3; ++axis) {
        region.start[axis] = std::min(first[axis], second[axis]) / stride_[axis] * stride_[axis];
        region.size[axis] = std::max(first[axis], second[axis]) + 1 - region.start[axis];
    }
    return region;
}

}  // namespace voxlens::gui
