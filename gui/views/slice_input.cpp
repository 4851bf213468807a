#include "gui/views/slice_input.h"

#include <QEvent>
#include <QKeyEvent>
#include <QLine>
#include <QMouseEvent>
#include <QWheelEvent>
#include <algorithm>
#include <cmath>
#include <map>

#include "gui/document/aspects.h"

namespace voxlens::gui {

void zoomTo(Document& document, double magnification) {
    document.changeView([&](ViewState& view) {
        if (view.magnification <= 0) {
            view.centre = {view.cursor[0] + 0.5, view.cursor[1] + 0.5, view.cursor[2] + 0.5};
        }
        view.magnification = magnification;
    });
}

bool SliceInput::handle(QEvent& event, const Pane& pane) {
    switch (event.type()) {
        case QEvent::MouseButtonPress:
            press(static_cast<QMouseEvent&>(event), pane);
            return true;
        case QEvent::MouseMove:
            move(static_cast<QMouseEvent&>(event).position(), pane);
            return true;
        case QEvent::MouseButtonRelease:
            release(static_cast<QMouseEvent&>(event).position(), pane);
            return true;
        case QEvent::MouseButtonDblClick:
            doubleClick(static_cast<QMouseEvent&>(event), pane);
            return true;
        case QEvent::Wheel:
            turnWheel(static_cast<QWheelEvent&>(event), pane);
            return true;
        case QEvent::KeyPress:
            return pressKey(static_cast<QKeyEvent&>(event), pane);
        default:
            return false;
    }
}

Qt::CursorShape SliceInput::cursorAt(const QPointF& position, const Pane& pane) const {
    switch (drag_ == Drag::None ? leftDragAt(position, pane) : drag_) {
        case Drag::Split:
            return Qt::SplitHCursor;
        case Drag::Pan:
            return moved_ ? Qt::ClosedHandCursor : Qt::ArrowCursor;
        case Drag::Tool:
            return Qt::CrossCursor;
        default:
            return Qt::ArrowCursor;
    }
}

SliceMapping SliceInput::mappingOf(const Pane& pane) const {
    return {document_.shown().info(), document_.view(), plane_, pane};
}

SliceInput::Drag SliceInput::leftDragAt(const QPointF& position, const Pane& pane) const {
    constexpr double reach = 9;
    const ViewState& view = document_.view();
    if (view.comparison == Comparison::Split && std::abs(position.x() - view.split * pane.size.width()) < reach) {
        return Drag::Split;
    }
    if (view.tool == Tool::Navigate) {
        return isVolume(document_.shown().info()) ? Drag::Crosshair : Drag::Pan;
    }
    return Drag::Tool;
}

void SliceInput::press(const QMouseEvent& event, const Pane& pane) {
    if (drag_ != Drag::None) {
        return;
    }
    start_ = event.position();
    startPoint_ = mappingOf(pane).pointAt(start_);
    startLevels_ = chosenStyle(document_, adjustedAspect(document_)).levels;

    if (event.button() == Qt::RightButton) {
        drag_ = Drag::Levels;
    } else if (event.button() == Qt::MiddleButton || event.modifiers().testFlag(Qt::ShiftModifier)) {
        drag_ = Drag::Pan;
    } else {
        drag_ = leftDragAt(start_, pane);
    }
    document_.beginGesture();
    if (drag_ == Drag::Crosshair) {
        pick(mappingOf(pane).voxelAt(start_));
    } else if (drag_ == Drag::Tool) {
        const Tool tool = document_.view().tool;
        useTool(start_, pane, [&](const SlicePointer& pointer) {
            tool_ = (tool >= Tool::Brush ? pressEditTool
                     : tool >= Tool::Box ? pressRegionTool
                                         : pressRulerTool)(document_, pointer);
        });
    }
}

void SliceInput::move(const QPointF& position, const Pane& pane) {
    const QPointF travel = position - start_;
    moved_ = drag_ != Drag::None && (moved_ || document_.stroking() || travel.manhattanLength() > 2);
    if (!moved_) {
        return;
    }
    const SliceMapping mapping = mappingOf(pane);
    switch (drag_) {
        case Drag::Crosshair:
            pick(mapping.voxelAt(position));
            break;
        case Drag::Pan:
            pin(startPoint_, position, mapping.magnification(), pane);
            break;
        case Drag::Levels: {
            const double half = startLevels_.width() / 2 * std::exp(travel.x() / 200);
            const double middle = startLevels_.low + startLevels_.width() * (0.5 + travel.y() / 300);
            adjustLevels(document_, {middle - half, middle + half});
            break;
        }
        case Drag::Split:
            document_.changeView([&](ViewState& view) { view.split = position.x() / pane.size.width(); });
            break;
        case Drag::Tool:
            if (tool_) {
                useTool(position, pane, [this](const SlicePointer& pointer) { tool_->move(pointer); });
            }
            break;
        case Drag::None:
            break;
    }
}

void SliceInput::release(const QPointF& position, const Pane& pane) {
    if (!moved_ && drag_ == Drag::Pan) {
        pick(mappingOf(pane).voxelAt(position));
    } else if (const std::unique_ptr<SliceDrag> tool = std::move(tool_)) {
        useTool(position, pane, [&](const SlicePointer& pointer) { tool->release(pointer, moved_); });
    }
    drag_ = Drag::None;
    moved_ = false;
    document_.endGesture();
}

void SliceInput::doubleClick(const QMouseEvent& event, const Pane& pane) {
    const Tool tool = document_.view().tool;
    if (tool < Tool::Prism && tool != Tool::Angle) {
        document_.changeView([&](ViewState& view) { view.maximised = view.maximised < 0 ? plane_ : -1; });
    } else if (!finishSketch(pane) && (tool == Tool::Brush || tool == Tool::Eraser)) {  // Quick dabs are strokes too.
        press(event, pane);
    }
}

bool SliceInput::finishSketch(const Pane& pane) {
    const Tool tool = document_.view().tool;
    const bool closes = tool == Tool::Prism || tool == Tool::Polygon;
    if (closes) {
        useTool(start_, pane, [&](const SlicePointer& pointer) {
            closePolygon(document_, pointer, tool == Tool::Prism ? takePolygonAsRegion : paintPolygon);
        });
    }
    return closes;
}

void SliceInput::useTool(const QPointF& position, const Pane& pane,
                         const std::function<void(const SlicePointer&)>& act) {
    try {
        act({mappingOf(pane), results_.preview().slice(plane_), position});
    } catch (const Error& error) {
        emit results_.failed(error.what());
    }
}

void SliceInput::turnWheel(const QWheelEvent& event, const Pane& pane) {
    constexpr int notch = QWheelEvent::DefaultDeltasPerStep;
    const SliceMapping mapping = mappingOf(pane);
    if (event.modifiers().testFlag(Qt::ControlModifier) || !isVolume(document_.shown().info())) {
        const double factor = std::pow(1.25, 1.0 * event.angleDelta().y() / notch);
        pin(mapping.pointAt(event.position()), event.position(), mapping.magnification() * factor, pane);
        return;
    }
    wheelRemainder_ += event.angleDelta().y();
    document_.changeView([&](ViewState& view) { view.cursor[mapping.axes().normal] += wheelRemainder_ / notch; });
    wheelRemainder_ %= notch;
}

bool SliceInput::pressKey(const QKeyEvent& event, const Pane& pane) {
    if (event.key() == Qt::Key_Escape) {
        return !takeSketch(document_).empty();
    }
    if (event.key() == Qt::Key_Return || event.key() == Qt::Key_Enter) {
        return finishSketch(pane);
    }
    const PlaneAxes axes = mappingOf(pane).axes();
    const int right = axes.flipAcross ? -1 : 1;
    const int down = axes.flipDown ? -1 : 1;
    const std::map<int, std::pair<int, int>> moves{
        {Qt::Key_Left, {axes.across, -right}}, {Qt::Key_Right, {axes.across, right}},
        {Qt::Key_Up, {axes.down, -down}},      {Qt::Key_Down, {axes.down, down}},
        {Qt::Key_PageUp, {axes.normal, 1}},    {Qt::Key_PageDown, {axes.normal, -1}}};
    const auto found = moves.find(event.key());
    if (found != moves.end()) {
        document_.changeView([&](ViewState& view) { view.cursor[found->second.first] += found->second.second; });
    }
    return found != moves.end();
}

void SliceInput::pick(const Index3& voxel) {
    const Slice& slice = results_.preview().slice(plane_);
    const TilePtr tabulated = slice.tileOf(document_.tabulatedLayer());
    const bool labelled = slice.info.content == Content::Labels && slice.result && slice.result->region.contains(voxel);
    document_.changeView([&](ViewState& view) {
        view.cursor = voxel;
        view.clickedLabel =
            tabulated && tabulated->region.contains(voxel) ? labelCode(tabulated->valueAt(0, voxel)) : 0;
        view.chosenLabel = labelled ? labelCode(slice.result->valueAt(0, voxel)) : 0;
    });
}

void SliceInput::pin(const Vector3& point, const QPointF& position, double magnification, const Pane& pane) {
    const ImageInfo& info = document_.shown().info();
    document_.changeView([&](ViewState& view) {
        view.magnification = std::min(magnification, 256.0);
        view.centre = point;
        const QPointF middle(pane.size.width() / 2, pane.size.height() / 2);
        view.centre = SliceMapping(info, view, plane_, pane).pointAt(2 * middle - position);
    });
}

}  // namespace voxlens::gui
