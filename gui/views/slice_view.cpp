#include "gui/views/slice_view.h"

#include <QEvent>
#include <QMouseEvent>
#include <algorithm>

#include "gui/display/wording.h"
#include "gui/document/aspects.h"
#include "gui/document/drawing.h"
#include "gui/document/layer_images.h"
#include "gui/render/annotations.h"
#include "gui/render/scene.h"
#include "gui/views/probe_text.h"
#include "gui/widgets/controls.h"

namespace voxlens::gui {

SliceView::SliceView(Results& results, int plane, bool twin)
    : results_(results),
      document_(results.document()),
      plane_(plane),
      twin_(twin),
      input_(results, plane),
      layers_(document_, plane, twin) {
    setAccessibleName(QString(twin ? "Beside view %1" : "Slice view %1").arg(plane + 1));
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMouseTracking(true);
    guardDrag(this);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(80, 60);
    lagging_.setSingleShot(true);
    lagging_.setInterval(120);

    const auto redraw = qOverload<>(&QWidget::update);
    const auto startLag = [this] {
        if (!lagging_.isActive()) {
            lagging_.start();
        }
    };
    connect(&document_, &Document::pipelineChanged, this, startLag);
    connect(&document_, &Document::viewChanged, this, startLag);
    connect(&lagging_, &QTimer::timeout, this, [this] {
        if (!results_.preview().isCurrent(plane_)) {
            update();
        }
    });
    connect(&document_, &Document::viewChanged, this, redraw);
    connect(&document_, &Document::roiChanged, this, redraw);
    connect(&document_, &Document::layersChanged, this, redraw);
    connect(&results.preview().marks(), &MarkSlices::changed, this, [this](int changed) {
        if (changed == plane_) {
            update();
        }
    });
    connect(&document_, &Document::contrastChanged, this, redraw);
    connect(&results, &Results::pausedChanged, this, redraw);
    connect(&results, &Results::failed, this, redraw);
    connect(&results.preview(), &Preview::changed, this, [this] {
        if (results_.preview().isCurrent(plane_)) {
            lagging_.stop();
        }
        if (!document_.stroking() || results_.preview().slice(plane_).key != paintedKey_) {
            update();
        }
        probe();
    });
}

SliceMapping SliceView::mapping() const {
    return {document_.shown().info(), document_.view(), plane_, pane()};
}

bool SliceView::event(QEvent* event) {
    switch (event->type()) {
        case QEvent::Show:
        case QEvent::Hide:
        case QEvent::Resize:
        case QEvent::ScreenChangeInternal:
            if (!twin_) {
                results_.preview().setPane(plane_, isVisible() && event->type() != QEvent::Hide ? pane() : Pane());
            }
            break;
        case QEvent::MouseMove:
            trackPointer(static_cast<QMouseEvent*>(event)->position());
            setCursor(input_.cursorAt(static_cast<QMouseEvent*>(event)->position(), pane()));
            probe();
            break;
        case QEvent::Leave:
            trackPointer({});
            emit probed({});
            break;
        default:
            break;
    }
    return input_.handle(*event, pane()) || QWidget::event(event);
}

void SliceView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), canvasColour);
    if (results_.preview().slice(plane_).result) {
        layers_.draw(painter, pane(), results_.preview().slice(plane_), results_.preview().marks().tile(plane_));
    }
    painter.setRenderHint(QPainter::Antialiasing);
    drawAnnotations(painter);
    paintedKey_ =
        results_.preview().isCurrent(plane_) || lagging_.isActive() ? results_.preview().slice(plane_).key : "";
    if (results_.preview().isCurrent(plane_)) {
        emit paintedCurrent();
    } else if (!lagging_.isActive()) {
        drawStaleBadge(painter, rect(), results_.settled());
    }
}

void SliceView::drawAnnotations(QPainter& painter) {
    const ViewState& view = document_.view();
    const ImageInfo& info = document_.shown().info();
    const SliceMapping now = mapping();
    if (view.crosshair) {
        drawCrosshair(painter, rect(), now, info, view.cursor);
    }
    if (view.annotations) {
        drawScaleBar(painter, rect(), now.scale(), info.geometry.unit);
    }
    if (view.annotations && info.geometry.oriented && !view.tilt.isOblique()) {
        drawSideLetters(painter, rect(), now.axes(), info.geometry);
    }
    if (!view.tilt.isOblique()) {
        drawRegion(painter, now, document_.selection(), view.cursor,
                   view.tool >= Tool::Box && view.tool <= Tool::Prism);
    }
    if (view.comparison == Comparison::Split && !view.peeking) {
        drawSplitter(painter, rect(), qRound(view.split * width()));
    } else if (const QString badge = badgeText(); !badge.isEmpty()) {
        drawBadge(painter, rect(), Qt::AlignLeft | Qt::AlignTop,
                  fontMetrics().elidedText(badge, Qt::ElideRight, width() / 2));
    }
    drawRulers(painter, now, view, info.geometry);
    if (!view.sketch.empty() && view.sketchNormal == now.axes().normal) {
        drawSketch(painter, now, view.sketch, pointer_);
    }
    if (pointer_ && (view.tool == Tool::Brush || view.tool == Tool::Eraser)) {
        drawBrush(painter, now, *pointer_, strokeFor(document_, Stroke::Kind::Brush, now.axes().normal, {}, 0).radii);
    }
}

QString SliceView::badgeText() const {
    const ViewState& view = document_.view();
    if (view.peeking) {
        return stageTitle(document_, document_.before().lastStage());
    }
    QStringList parts;
    if (const auto colours = document_.objectColours(document_.tabulatedLayer()); colours && !twin_) {
        parts << QString("%1: %2 to %3")
                     .arg(colours->title, numberText(colours->levels.low, 3), numberText(colours->levels.high, 3));
    }
    if (view.comparison == Comparison::Beside) {
        const Layer* compared = layerOf(document_, twin_ ? view.beside : Layer::resultId);
        parts << titleOf(document_, compared != nullptr ? *compared : Layer());
    } else if (adjustedAspect(document_) == Aspect::Difference) {
        parts << "After − before";
    }
    if (view.tilt.isOblique()) {
        parts << "Oblique";
    }
    if (const std::int64_t stride = std::ranges::max(mapping().stride()); stride > 1) {
        const TilePtr& tile = results_.preview().slice(plane_).result;
        parts << QString(tile && tile->averaged ? "Reduced level 1:%1" : "Reduced 1:%1").arg(stride);
    }
    return parts.join(" · ");
}

void SliceView::trackPointer(const std::optional<QPointF>& position) {
    const ViewState& view = document_.view();
    const std::optional<QPointF> earlier = std::exchange(pointer_, position);
    if (!view.sketch.empty()) {
        update();
    } else if (view.tool == Tool::Brush || view.tool == Tool::Eraser) {
        const SliceMapping now = mapping();
        const Vector3 radii = strokeFor(document_, Stroke::Kind::Brush, now.axes().normal, {}, 0).radii;
        for (const std::optional<QPointF>& place : {earlier, position}) {
            update(place ? brushOutline(now, *place, radii).toAlignedRect().adjusted(-3, -3, 3, 3) : QRect());
        }
    }
}

void SliceView::probe() {
    if (!pointer_) {
        return;
    }
    const Slice& slice = results_.preview().slice(plane_);
    const SliceMapping now = mapping();
    const Index3 under = now.voxelAt(*pointer_);
    if (!slice.result || !slice.result->region.contains(under) ||
        !now.toPane(slice.info.region()).contains(*pointer_)) {
        emit probed({});
        return;
    }
    emit probed(probeText(document_, slice, under));
}

}  // namespace voxlens::gui
