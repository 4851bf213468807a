#include "gui/views/slice_tool.h"

namespace voxlens::gui {
namespace {

class CornerDrag final : public SliceDrag {
public:
    CornerDrag(Document& document, PolygonUse finish)
        : document_(document), finish_(finish), fresh_(document.view().sketch.size() == 1) {}

    void move(const SlicePointer& pointer) override { addToSketch(document_, pointer); }

    void release(const SlicePointer& pointer, bool moved) override {
        if (moved && fresh_ && document_.view().sketch.size() > 5) {  // A lasso, and not a click that slipped.
            closePolygon(document_, pointer, finish_);
        }
    }

private:
    Document& document_;
    PolygonUse finish_;
    bool fresh_;
};

}  // namespace

void addToSketch(Document& document, const SlicePointer& pointer) {
    const Index3 voxel = pointer.voxel();
    document.changeView([&](ViewState& view) {
        const int normal = pointer.normal();
        if (std::exchange(view.sketchNormal, normal) != normal ||
            (!view.sketch.empty() && view.sketch.front()[normal] != voxel[normal])) {
            view.sketch.clear();
        }
        if (view.sketch.empty() || view.sketch.back() != voxel) {
            view.sketch.push_back(voxel);
        }
    });
}

std::vector<Index3> takeSketch(Document& document) {
    std::vector<Index3> points;
    document.changeView([&](ViewState& view) { points.swap(view.sketch); });
    return points;
}

void closePolygon(Document& document, const SlicePointer& pointer, PolygonUse finish) {
    if (document.view().sketch.size() >= 3 && document.view().sketchNormal == pointer.normal()) {
        finish(document, pointer, takeSketch(document));
    }
}

std::unique_ptr<SliceDrag> pressPolygonTool(Document& document, const SlicePointer& pointer, PolygonUse finish) {
    const ViewState& view = document.view();
    if (view.sketch.size() >= 3 && view.sketchNormal == pointer.normal() &&
        pointer.isNear(pointer.mapping.centreOf(view.sketch.front()))) {
        closePolygon(document, pointer, finish);
        return nullptr;
    }
    addToSketch(document, pointer);
    return std::make_unique<CornerDrag>(document, finish);
}

}  // namespace voxlens::gui
