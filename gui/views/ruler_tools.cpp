#include "gui/views/slice_tool.h"

namespace voxlens::gui {
namespace {

void addRuler(Document& document, Ruler ruler) {
    document.changeView([&](ViewState& view) {
        ruler.name = freeName(view.rulers, ruler.third ? "Angle" : "Length");
        ruler.tilt = view.tilt;
        view.rulers.push_back(ruler);
        view.chosenRuler = static_cast<int>(view.rulers.size()) - 1;
    });
}

/// Moves one of the chosen ruler's points. With `start`, the first move makes a ruler from there.
class RulerDrag final : public SliceDrag {
public:
    RulerDrag(Document& document, std::size_t point, std::optional<Index3> start = {})
        : document_(document), point_(point), start_(start) {}

    void move(const SlicePointer& pointer) override {
        if (start_) {
            addRuler(document_, {*start_, pointer.voxel()});
            start_.reset();
        }
        document_.changeView([&](ViewState& view) {
            if (view.ruler() != nullptr) {
                Ruler& ruler = view.rulers[view.chosenRuler];
                Index3& point = point_ == 0 ? ruler.from : point_ == 2 && ruler.third ? *ruler.third : ruler.to;
                const std::int64_t slice = point[pointer.normal()];
                point = pointer.voxel();
                point[pointer.normal()] = slice;
            }
        });
    }

private:
    Document& document_;
    std::size_t point_;
    std::optional<Index3> start_;
};

}  // namespace

std::unique_ptr<SliceDrag> pressRulerTool(Document& document, const SlicePointer& pointer) {
    const ViewState& view = document.view();
    for (std::size_t index = 0; view.sketch.empty() && index < view.rulers.size(); ++index) {
        const std::vector<Index3> points = view.rulers[index].points();
        const bool inSight = view.rulers[index].liesIn(view.tilt, pointer.normal(), pointer.voxel());
        const auto held = std::ranges::find_if(
            points, [&](const Index3& point) { return pointer.isNear(pointer.mapping.centreOf(point)); });
        if (inSight && held != points.end()) {
            document.changeView([&](ViewState& changed) { changed.chosenRuler = static_cast<int>(index); });
            return std::make_unique<RulerDrag>(document, held - points.begin());
        }
    }
    if (view.tool == Tool::Ruler) {
        return std::make_unique<RulerDrag>(document, 1, pointer.voxel());
    }
    addToSketch(document, pointer);
    if (view.sketch.size() < 3) {
        return nullptr;
    }
    const std::vector<Index3> points = takeSketch(document);
    addRuler(document, {points[0], points[1], points[2]});
    return std::make_unique<RulerDrag>(document, 2);
}

}  // namespace voxlens::gui
