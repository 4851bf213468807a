#pragma once

#include <QEvent>
#include <QKeyEvent>
#include <QMouseEvent>
#include <QPoint>
#include <QWheelEvent>
#include <optional>

#include "gui/results/results.h"
#include "gui/views/slice_tool.h"

namespace voxlens::gui {

/// Turns the mouse and keyboard input of a slice view into changes of the document.
class SliceInput {
public:
    SliceInput(Results& results, int plane) : results_(results), document_(results.document()), plane_(plane) {}

    /// Returns whether the event was used.
    bool handle(QEvent& event, const Pane& pane);

    Qt::CursorShape cursorAt(const QPointF& position, const Pane& pane) const;

private:
    enum class Drag { None, Crosshair, Pan, Levels, Split, Tool };

    SliceMapping mappingOf(const Pane& pane) const;
    Drag leftDragAt(const QPointF& position, const Pane& pane) const;
    void press(const QMouseEvent& event, const Pane& pane);
    void move(const QPointF& position, const Pane& pane);
    void release(const QPointF& position, const Pane& pane);
    void turnWheel(const QWheelEvent& event, const Pane& pane);
    bool pressKey(const QKeyEvent& event, const Pane& pane);

    void pick(const Index3& voxel);
    void doubleClick(const QMouseEvent& event, const Pane& pane);

    /// Lets a tool act at a position, and tells the user what it throws.
    void useTool(const QPointF& position, const Pane& pane, const std::function<void(const SlicePointer&)>& act);
    bool finishSketch(const Pane& pane);

    /// Sets the magnification, with `point` of the slice at `position`.
    void pin(const Vector3& point, const QPointF& position, double magnification, const Pane& pane);

    Results& results_;
    Document& document_;
    int plane_;
    Drag drag_ = Drag::None;
    bool moved_ = false;
    QPointF start_;
    Vector3 startPoint_{};
    Levels startLevels_;
    std::unique_ptr<SliceDrag> tool_;
    int wheelRemainder_ = 0;
};

/// Zooms the slice views to `magnification`, about the crosshair if they were fitted.
void zoomTo(Document& document, double magnification);

}  // namespace voxlens::gui
