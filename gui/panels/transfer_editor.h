#pragma once

#include <QPoint>
#include <QRect>
#include <QWidget>

#include "gui/results/results.h"

namespace voxlens::gui {

/// The 3D view's opacity as a curve over the histogram. Drag a node, click to add one, right-click to remove one.
class TransferEditor : public QWidget {
public:
    explicit TransferEditor(Results& results);

    QPointF positionOf(const OpacityPoint& point) const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    QRectF plotArea() const { return QRectF(rect()).adjusted(7, 7, -7, -7); }
    OpacityPoint pointAt(const QPointF& position) const;

    Results& results_;
    Document& document_;
    int dragged_ = -1;
};

}  // namespace voxlens::gui
