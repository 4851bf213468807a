#include "compute/ops/label_code.h"
#include "gui/document/drawing.h"
#include "gui/views/slice_tool.h"

namespace voxlens::gui {
namespace {

void drawStroke(Document& document, Stroke::Kind kind, const SlicePointer& pointer, const std::vector<Index3>& points) {
    Drawing(document, strokeFor(document, kind, pointer.normal(), points, pointer.labelAt(points.front()))).finish();
}

class BrushDrag final : public SliceDrag {
public:
    BrushDrag(Document& document, const SlicePointer& pointer)
        : drawing_(document, strokeFor(document, Stroke::Kind::Brush, pointer.normal(), {pointer.voxel()},
                                       pointer.labelAt(pointer.voxel()))),
          slice_(pointer.voxel()[pointer.normal()]) {}

    void move(const SlicePointer& pointer) override {
        Index3 voxel = pointer.voxel();
        voxel[pointer.normal()] = slice_;  // The wheel may have turned.
        drawing_.drawOnTo(voxel);
    }

    void release(const SlicePointer& /*pointer*/, bool /*moved*/) override { drawing_.finish(); }

private:
    Drawing drawing_;
    std::int64_t slice_;
};

class KnifeDrag final : public SliceDrag {
public:
    explicit KnifeDrag(Document& document) : document_(document) {}

    void move(const SlicePointer& pointer) override { addToSketch(document_, pointer); }

    void release(const SlicePointer& pointer, bool /*moved*/) override {
        if (const std::vector<Index3> path = takeSketch(document_); path.size() > 1) {
            drawStroke(document_, Stroke::Kind::Split, pointer, path);
        }
    }

private:
    Document& document_;
};

/// Two clicks, which may be in different slices, or a drag from one object to the other.
class MergeDrag final : public SliceDrag {
public:
    MergeDrag(Document& document, const SlicePointer& pointer)
        : document_(document), first_(document.view().sketch.empty()) {
        if (first_) {
            addToSketch(document, pointer);
            document.changeView(
                [&](ViewState& view) { view.chosenLabel = labelCode(pointer.labelAt(pointer.voxel())); });
        }
    }

    void move(const SlicePointer& /*pointer*/) override {}

    void release(const SlicePointer& pointer, bool moved) override {
        const std::uint32_t label = labelCode(pointer.labelAt(pointer.voxel()));
        const bool other = label != 0 && label != document_.view().chosenLabel;
        if (first_ && !moved) {
            return;
        }
        if (const std::vector<Index3> start = takeSketch(document_); other && !start.empty()) {
            drawStroke(document_, Stroke::Kind::Merge, pointer, {start.front(), pointer.voxel()});
        }
        document_.changeView([](ViewState& view) { view.chosenLabel = 0; });
    }

private:
    Document& document_;
    bool first_;
};

}  // namespace

std::unique_ptr<SliceDrag> pressEditTool(Document& document, const SlicePointer& pointer) {
    const Tool tool = document.view().tool;
    const bool onObject = pointer.labelAt(pointer.voxel()) != 0;
    if (!suitsDocument(tool, document)) {
        return nullptr;
    }
    switch (tool) {
        case Tool::Brush:
        case Tool::Eraser:
            return std::make_unique<BrushDrag>(document, pointer);
        case Tool::Polygon:
            return pressPolygonTool(document, pointer, paintPolygon);
        case Tool::Split:
            addToSketch(document, pointer);
            return std::make_unique<KnifeDrag>(document);
        case Tool::Merge:
            return onObject || !document.view().sketch.empty() ? std::make_unique<MergeDrag>(document, pointer)
                                                               : nullptr;
        default:
            break;
    }
    if (tool == Tool::Fill || onObject) {
        drawStroke(document,
                   tool == Tool::Fill   ? Stroke::Kind::Fill
                   : tool == Tool::Keep ? Stroke::Kind::Keep
                                        : Stroke::Kind::Delete,
                   pointer, {pointer.voxel()});
    }
    return nullptr;
}

void paintPolygon(Document& document, const SlicePointer& pointer, const std::vector<Index3>& corners) {
    drawStroke(document, Stroke::Kind::Polygon, pointer, corners);
}

}  // namespace voxlens::gui
