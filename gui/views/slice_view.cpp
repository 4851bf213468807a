#include "gui/views/slice_view.h"

#include <QEvent>
#include <QMouseEvent>
#include <algorithm>

#include "gui/display/wording.h"
#include "gui/document/layers.h"
#include "gui/render/scene.h"
#include "gui/views/annotations.h"
#include "gui/widgets/controls.h"

namespace voxlens::gui {

SliceView::SliceView(Results& results, int plane)
    : results_(results), document_(results.document()), plane_(plane), input_(results, plane) {
    setAccessibleName(QString("Slice view %1").arg(plane + 1));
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
    connect(&document_, &Document::contrastChanged, this, redraw);
    connect(&results, &Results::pausedChanged, this, redraw);
    connect(&results, &Results::failed, this, redraw);
    connect(&results.preview(), &Preview::changed, this, [this] {
        if (results_.preview().isCurrent(plane_)) {
            lagging_.stop();
        }
        update();
        probe();
    });
}

SliceMapping SliceView::mapping() const {
    return {document_.shown().info(), document_.view(), plane_, pane()};
}

bool SliceView::event(QEvent* event) {
    switch (event->type()) {
        case QEvent::Show:
        case QEvent::Resize:
        case QEvent::ScreenChangeInternal:
            results_.preview().setPane(plane_, isVisible() ? pane() : Pane());
            break;
        case QEvent::Hide:
            results_.preview().setPane(plane_, {});
            break;
        case QEvent::MouseMove:
            pointer_ = static_cast<QMouseEvent*>(event)->position();
            setCursor(input_.cursorAt(*pointer_, pane()));
            probe();
            break;
        case QEvent::Leave:
            pointer_.reset();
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
        drawLayers(painter);
    }
    painter.setRenderHint(QPainter::Antialiasing);
    drawAnnotations(painter);
    if (results_.preview().isCurrent(plane_)) {
        emit paintedCurrent();
    } else if (!lagging_.isActive()) {
        drawStaleBadge(painter, rect(), results_.settled());
    }
}

void SliceView::drawLayers(QPainter& painter) {
    const Slice& slice = results_.preview().slice(plane_);
    const ViewState& view = document_.view();
    const SliceMapping tiles(slice.info, view, plane_, pane());  // The size may have changed since they were computed.
    const bool overlay = slice.info.content != Content::Intensity;
    const bool split = view.comparison == Comparison::Split;
    painter.save();
    painter.setRenderHint(QPainter::SmoothPixmapTransform, view.smooth);
    if (view.peeking || split || (overlay && slice.beforeInfo.content == Content::Intensity)) {
        drawLayer(painter, tiles, Layer::Before);
    }
    if (!view.peeking) {
        const QRect after = rect().adjusted(split ? qRound(view.split * width()) : 0, 0, 0, 0);
        painter.setClipRect(after);
        if (split && !overlay) {
            painter.fillRect(after, canvasColour);
        }
        drawLayer(painter, tiles, slice.difference ? Layer::Difference : Layer::Result);
    }
    painter.restore();
}

void SliceView::drawLayer(QPainter& painter, const SliceMapping& mapping, Layer layer) {
    const Slice& slice = results_.preview().slice(plane_);
    const TilePtr& tile = slice.tile(layer);
    const ImageInfo& info = layer == Layer::Before ? slice.beforeInfo : slice.info;
    const PlaneAxes& axes = mapping.axes();
    if (tile->region.size[axes.normal] != 1) {
        return;
    }
    const Picture wanted{tile, stylesOf(document_, layer, info, tile->channels), document_.view().overlayOpacity, {}};
    Picture& picture = pictures_[layer];
    if (picture.tile != tile || picture.styles != wanted.styles || picture.opacity != wanted.opacity) {
        picture = wanted;
        picture.image = info.content == Content::Intensity ? colourTile(*tile, axes, wanted.styles)
                                                           : colourLabels(*tile, axes, wanted.opacity);
    }
    const Region& region = tile->region;
    const QSizeF covered(region.size[axes.across], region.size[axes.down]);
    painter.setTransform(mapping.transform());
    painter.drawImage(
        QRectF(QPointF(region.start[axes.across], region.start[axes.down]), covered), picture.image,
        QRectF(0, 0, covered.width() / tile->stride[axes.across], covered.height() / tile->stride[axes.down]));
    painter.resetTransform();
}

void SliceView::drawAnnotations(QPainter& painter) {
    const ViewState& view = document_.view();
    const ImageInfo& info = document_.shown().info();
    const SliceMapping now = mapping();
    if (view.crosshair) {
        drawCrosshair(painter, rect(), now, info, view.cursor);
    }
    if (view.annotations) {
        drawScaleBar(painter, rect(), now, info.geometry.unit);
    }
    if (view.annotations && info.geometry.oriented) {
        drawSideLetters(painter, rect(), now.axes(), info.geometry);
    }
    drawRegion(painter, now, document_.selection(), view.cursor,
               view.tool == Tool::Box || view.tool == Tool::Ellipsoid);

    if (view.peeking) {
        drawBadge(painter, rect(), Qt::AlignLeft | Qt::AlignTop, stageTitle(document_, document_.before().lastStage()));
    } else if (view.comparison == Comparison::Split) {
        drawSplitter(painter, rect(), qRound(view.split * width()));
    } else if (adjustedLayer(document_) == Layer::Difference) {
        drawBadge(painter, rect(), Qt::AlignLeft | Qt::AlignTop, "After − before");
    } else if (const std::int64_t stride = std::ranges::max(now.stride()); stride > 1) {
        const TilePtr& tile = results_.preview().slice(plane_).result;
        const QString label = tile && tile->averaged ? "Reduced level 1:%1" : "Reduced 1:%1";
        drawBadge(painter, rect(), Qt::AlignLeft | Qt::AlignTop, label.arg(stride));
    }
    if (view.ruler) {
        drawRuler(painter, now, *view.ruler, info.geometry, view.cursor);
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
    const Index3 voxel = slice.result->nearestHeld(under);
    const auto valuesOf = [&](const Tile& tile) {
        QStringList values;
        for (std::size_t index = 0; index < tile.planes.size(); ++index) {
            values << numberText(tile.valueAt(index, voxel), 6);
        }
        return values.join(" | ");
    };
    QString text = QString("(%1)   %2").arg(voxelText(voxel, slice.info), valuesOf(*slice.result));
    if (slice.before != slice.result) {
        text += "   before " + valuesOf(*slice.before);
    }
    emit probed(slice.result->averaged ? text + "   in the reduced level" : text);
}

}  // namespace voxlens::gui
