#pragma once

#include <QPoint>
#include <QRect>
#include <QSize>
#include <QTransform>

#include "gui/display/orientation.h"
#include "gui/document/view_state.h"

namespace voxlens::gui {

/// The room that a slice view has.
struct Pane {
    QSizeF size;
    double pixelRatio = 1;
};

/// Where the voxels of a plane fall in a pane. Voxel i spans the coordinates from i to i + 1.
class SliceMapping {
public:
    SliceMapping(const ImageInfo& info, const ViewState& view, int plane, const Pane& pane);

    const PlaneAxes& axes() const { return axes_; }

    /// From voxel coordinates (across, down) to the pane.
    const QTransform& transform() const { return transform_; }

    /// Pane units for one unit of length.
    double scale() const { return scale_; }

    /// Screen pixels for one voxel of the finest spacing.
    double magnification() const { return magnification_; }

    QPointF toPane(const Vector3& point) const;
    QPointF centreOf(const Index3& voxel) const;
    QRectF toPane(const Region& region) const;

    /// The point of the current slice under `position`, which may lie outside the image.
    Vector3 pointAt(const QPointF& position) const;

    /// The voxel of the image nearest to that point.
    Index3 voxelAt(const QPointF& position) const;

    /// Voxels for each screen pixel, rounded down to a power of two.
    const Index3& stride() const { return stride_; }

    /// The voxels in sight, starting at a multiple of the stride.
    Region visible() const;

private:
    Index3 size_;
    PlaneAxes axes_;
    QSizeF pane_;
    std::int64_t slice_;
    double scale_ = 1;
    double magnification_ = 1;
    Index3 stride_{1, 1, 1};
    QTransform transform_;
};

}  // namespace voxlens::gui
