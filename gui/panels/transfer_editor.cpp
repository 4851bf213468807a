#include "gui/panels/transfer_editor.h"

#include <QLine>
#include <QMouseEvent>
#include <QPainter>
#include <QPalette>
#include <QPen>
#include <QPolygon>
#include <algorithm>

#include "gui/document/aspects.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/histogram_view.h"

namespace voxlens::gui {

TransferEditor::TransferEditor(Results& results) : results_(results), document_(results.document()) {
    setAccessibleName("Transfer function");
    setToolTip("Opacity by value. Drag a node, click to add one, right-click to remove one.");
    setFixedHeight(78);
    guardDrag(this);
    const auto redraw = qOverload<>(&QWidget::update);
    connect(&document_, &Document::renderingChanged, this, redraw);
    connect(&document_, &Document::contrastChanged, this, redraw);
    connect(&results.wholeFrame(), &WholeFrameResults::changed, this, redraw);
}

QPointF TransferEditor::positionOf(const OpacityPoint& point) const {
    const QRectF area = plotArea();
    return {area.left() + point.level * area.width(), area.bottom() - point.opacity * area.height()};
}

OpacityPoint TransferEditor::pointAt(const QPointF& position) const {
    const QRectF area = plotArea();
    return {std::clamp((position.x() - area.left()) / area.width(), 0.0, 1.0),
            std::clamp((area.bottom() - position.y()) / area.height(), 0.0, 1.0)};
}

void TransferEditor::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(palette().base());
    painter.drawRoundedRect(rect(), 5, 5);

    const Aspect aspect = document_.showsOverlay() ? Aspect::Before : Aspect::Result;
    const Pipeline& pipeline = pipelineOf(document_, aspect);
    if (const Statistics* statistics =
            results_.wholeFrame().statisticsOf(pipeline, chosenFrame(pipeline.info(), document_.view()))) {
        const ChannelStyle style = chosenStyle(document_, aspect);
        Levels span = style.levels;
        span.low += style.map == ColourMap::Diverging ? span.width() / 2 : 0;  // The curve serves both signs.
        QColor bars = palette().color(QPalette::PlaceholderText);
        bars.setAlphaF(0.35F);
        drawHistogram(painter, plotArea(), statistics->histogram, span, bars);
    }
    QPolygonF curve;
    for (const OpacityPoint& point : document_.rendering().opacity) {
        curve << positionOf(point);
    }
    QColor wash = palette().color(QPalette::Link);
    wash.setAlpha(45);
    painter.setBrush(wash);
    painter.drawPolygon(QPolygonF(curve) << plotArea().bottomRight() << plotArea().bottomLeft());
    painter.setPen(QPen(palette().link(), 1.5));
    painter.drawPolyline(curve);
    painter.setBrush(palette().base());
    for (const QPointF& node : curve) {
        painter.drawEllipse(node, 3.5, 3.5);
    }
}

void TransferEditor::mousePressEvent(QMouseEvent* event) {
    document_.changeRendering([&](Rendering& rendering) {
        std::vector<OpacityPoint>& points = rendering.opacity;
        const auto distance = [&](const OpacityPoint& point) {
            return QLineF(positionOf(point), event->position()).length();
        };
        auto node = std::ranges::min_element(points, {}, distance);
        const bool hit = distance(*node) < 9;
        if (event->button() == Qt::LeftButton) {
            if (!hit) {
                const OpacityPoint added = pointAt(event->position());
                node = points.insert(std::ranges::lower_bound(points.begin() + 1, points.end() - 1, added.level, {},
                                                              &OpacityPoint::level),
                                     added);
            }
            dragged_ = static_cast<int>(node - points.begin());
        } else if (hit && node != points.begin() && node != points.end() - 1) {
            points.erase(node);
        }
    });
}

void TransferEditor::mouseMoveEvent(QMouseEvent* event) {
    document_.changeRendering([&](Rendering& rendering) {
        std::vector<OpacityPoint>& points = rendering.opacity;
        if (dragged_ < 0 || dragged_ >= std::ssize(points)) {
            return;
        }
        const OpacityPoint wanted = pointAt(event->position());
        points[dragged_].opacity = wanted.opacity;
        if (dragged_ > 0 && dragged_ + 1 < std::ssize(points)) {
            points[dragged_].level = std::clamp(wanted.level, points[dragged_ - 1].level, points[dragged_ + 1].level);
        }
    });
}

void TransferEditor::mouseReleaseEvent(QMouseEvent* /*event*/) {
    dragged_ = -1;
}

}  // namespace voxlens::gui
