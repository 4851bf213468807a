#include "gui/views/slice_tool.h"

namespace voxlens::gui {
namespace {

/// Without its earlier shape.
Roi regionFrom(const Document& document, const Region& box) {
    Roi roi{.box = {}, .mask = document.roi().mask};
    roi.redraw(document.shown().info(), box);
    return roi;
}

class RegionDrawing final : public SliceDrag {
public:
    RegionDrawing(Document& document, const SlicePointer& pointer)
        : document_(document), from_(pointer.voxel()), earlier_(document.selection()) {}

    void move(const SlicePointer& pointer) override {
        const ImageInfo& info = document_.shown().info();
        const PlaneAxes& axes = pointer.mapping.axes();
        const Index3 to = pointer.voxel();
        const Tool tool = document_.view().tool;
        const bool round = tool == Tool::Ellipsoid;
        // A view sets two axes. The third is kept from the earlier region, else as deep as the image or as round as can
        // be.
        Region box = earlier_.region.value_or(info.region());
        const bool kept = box.slab(axes.across, from_[axes.across]).slab(axes.down, from_[axes.down]).contains(from_);
        // From the side, a cylinder or a prism only gets its length.
        const bool lengthens = earlier_.axis && earlier_.axis != axes.normal &&
                               tool == (earlier_.ellipsoid ? Tool::Cylinder : Tool::Prism);
        double diameter = 0;
        for (const int axis : {axes.across, axes.down}) {
            if (!lengthens || axis == earlier_.axis) {
                box = box.slab(axis, std::min(from_[axis], to[axis]), std::abs(to[axis] - from_[axis]) + 1);
            }
            diameter += box.size[axis] * info.geometry.spacing[axis] / 2;
        }
        if ((!kept && !lengthens) || (round && !earlier_.region)) {
            const std::int64_t reach =
                round ? std::llround(diameter / 2 / info.geometry.spacing[axes.normal]) : info.size[axes.normal];
            box = box.slab(axes.normal, from_[axes.normal] - reach, 2 * reach + 1).intersected(info.region());
        }
        Roi roi = regionFrom(document_, box);
        roi.ellipsoid = round || tool == Tool::Cylinder;
        roi.axis = lengthens ? earlier_.axis : tool == Tool::Cylinder ? std::optional(axes.normal) : std::nullopt;
        roi.corners = lengthens ? earlier_.corners : roi.corners;
        for (Index3& corner : roi.corners) {
            corner.at(roi.axis.value_or(2)) = box.start.at(roi.axis.value_or(2));
        }
        document_.setRoi(roi, "Draw Region");
    }

private:
    Document& document_;
    Index3 from_;
    Selection earlier_;
};

class RegionMove final : public SliceDrag {
public:
    RegionMove(Document& document, const SlicePointer& pointer, const Region& box)
        : document_(document), start_(pointer.mapping.pointAt(pointer.position)), box_(box) {}

    void move(const SlicePointer& pointer) override {
        const ImageInfo& info = document_.shown().info();
        Region box = box_;
        const Vector3 point = pointer.mapping.pointAt(pointer.position);
        for (const int axis : {pointer.mapping.axes().across, pointer.mapping.axes().down}) {
            const std::int64_t last = std::max<std::int64_t>(0, info.size[axis] - box.size[axis]);
            box.start[axis] =
                std::clamp<std::int64_t>(box.start[axis] + std::llround(point[axis] - start_[axis]), 0, last);
        }
        Roi roi = document_.roi();
        roi.redraw(info, box);
        document_.setRoi(roi, "Move Region");
    }

private:
    Document& document_;
    Vector3 start_;
    Region box_;
};

}  // namespace

std::unique_ptr<SliceDrag> pressRegionTool(Document& document, const SlicePointer& pointer) {
    const Selection selection = document.selection();
    const ViewState& view = document.view();
    if (selection.region && view.sketch.empty() && pointer.isNear(pointer.mapping.toPane(*selection.region).center())) {
        return std::make_unique<RegionMove>(document, pointer, *selection.region);
    }
    if (view.tool == Tool::Prism && (selection.corners.empty() || selection.axis == pointer.normal())) {
        return pressPolygonTool(document, pointer, takePolygonAsRegion);
    }
    return std::make_unique<RegionDrawing>(document, pointer);
}

void takePolygonAsRegion(Document& document, const SlicePointer& pointer, const std::vector<Index3>& corners) {
    const int normal = pointer.normal();
    Region depth = document.selection().region.value_or(document.shown().info().region());
    const std::int64_t slice = corners.front()[normal];
    depth = slice >= depth.start[normal] && slice < depth.end(normal) ? depth : document.shown().info().region();
    Roi roi = regionFrom(document, boxAround(corners).slab(normal, depth.start[normal], depth.size[normal]));
    roi.axis = normal;
    roi.corners = corners;
    document.setRoi(roi, "Draw Region");
}

}  // namespace voxlens::gui
