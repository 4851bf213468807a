#include "gui/views/volume_view.h"

#include <QChar>
#include <QKeyEvent>
#include <QLine>
#include <QMouseEvent>
#include <QPen>
#include <QStyle>
#include <QWheelEvent>
#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "gui/display/wording.h"
#include "gui/document/aspects.h"
#include "gui/document/layer_images.h"
#include "gui/render/annotations.h"

namespace voxlens::gui {

VolumeView::VolumeView(Results& results, VolumeRenderer& renderer)
    : results_(results), document_(results.document()), renderer_(renderer) {
    setAccessibleName("3D view");
    setAttribute(Qt::WA_OpaquePaintEvent);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(80, 60);
    stillness_.setSingleShot(true);
    stillness_.setInterval(250);
    connect(&stillness_, &QTimer::timeout, this, &VolumeView::refine);
    connect(&results.wholeFrame(), &WholeFrameResults::changed, this, &VolumeView::refresh);
    connect(&document_, &Document::renderingChanged, this, &VolumeView::refresh);
    connect(&document_, &Document::contrastChanged, this, &VolumeView::refresh);
    connect(&results, &Results::pausedChanged, this, qOverload<>(&QWidget::update));
    connect(&results, &Results::failed, this, qOverload<>(&QWidget::update));
    connect(&renderer, &VolumeRenderer::readyChanged, this, [this] {
        results_.wholeFrame().setVolumeLimits(isVisible() ? renderer_.limits() : VolumeLimits());
        update();
    });
    connect(&renderer, &VolumeRenderer::drawn, this, [this](const Scene& scene, const QImage& picture) {
        if (requested_.subject()) {  // Otherwise it was meant for the document shown before this one.
            shown_ = scene;
            picture_ = picture;
            if (scene.draft) {
                stillness_.start();
            }

            update();
        }
    });
}

VolumeView::~VolumeView() {
    renderer_.setSlicesWaiting(false);
    renderer_.interrupt();
}

bool VolumeView::settled() const {
    if (!isVisible() || !renderer_.problem().isEmpty()) {
        return true;
    }
    if (renderer_.limits().still == 0) {
        return false;
    }
    return results_.wholeFrame().volumeFreshness() == Freshness::Exact ? shown_ == wantedScene(false)
                                                                       : results_.settled();
}

Scene VolumeView::wantedScene(bool draft) const {
    Scene scene{results_.wholeFrame().volumes(), document_.rendering(), {}, size() * devicePixelRatioF(), draft};
    if (!solidLayersOf(document_).empty() && scene.subject() == scene.volumes[DisplayVolume::Image]) {
        return {};
    }
    if (const DisplayVolumePtr& image = scene.volumes[DisplayVolume::Image]) {
        // The document's contrast may suit only a volume that is yet to come.
        const bool objects = document_.showsOverlay();
        scene.styles =
            freshness_ == Freshness::Stale && !objects
                ? (requested_.subject() == image ? requested_.styles : image->styles)
                : stylesOf(document_, objects ? Aspect::Before : Aspect::Result, image->info, image->channels);
    }
    return scene;
}

void VolumeView::refresh() {
    renderer_.setSlicesWaiting(results_.preview().lane().busy());
    const Freshness freshness = results_.wholeFrame().volumeFreshness();
    if (const Freshness earlier = std::exchange(freshness_, freshness); earlier != freshness) {
        if (earlier == Freshness::Exact) {
            renderer_.interrupt();  // The processor is needed for the slices.
            requested_ = requested_.volumes == shown_.volumes ? requested_ : shown_;
        }
        stillness_.start();
        if (earlier == Freshness::Exact || freshness == Freshness::Exact) {
            update();
        }
    }
    const Scene scene = wantedScene(true);
    if (isVisible() && scene.subject() && scene != requested_) {
        requested_ = scene;
        stillness_.stop();
        renderer_.request(scene);
    } else if (!scene.subject() && shown_.isEstimate() && results_.settled()) {  // Nothing exact is going to come.
        requested_ = shown_ = {};
        picture_ = {};

        update();
    }
}

void VolumeView::refine() {
    const Scene scene = wantedScene(false);
    if (isVisible() && freshness_ == Freshness::Exact && scene.subject() && scene != shown_) {
        renderer_.request(scene);
    }
}

void VolumeView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), canvasColour);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    if (picture_.isNull() || !renderer_.problem().isEmpty()) {
        painter.setPen(QColor(0x9aa1b0));
        const bool failed = results_.settled() && renderer_.limits().still > 0 && !wantedScene(true).subject();
        const QString waiting = results_.paused() ? "Cancelled"
                                : failed          ? "The volume could not be computed."
                                                  : "Preparing the 3D view…";
        const QString text = renderer_.problem().isEmpty() ? waiting : "No 3D view. " + renderer_.problem() + '.';
        painter.drawText(rect().adjusted(24, 24, -24, -24), Qt::AlignCenter | Qt::TextWordWrap, text);
        return;
    }
    const QSize fitted = shown_.pixels.scaled(size(), Qt::KeepAspectRatio);
    painter.drawImage(QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter, fitted, rect()), picture_);
    const DisplayVolume& volume = *shown_.subject();
    if (shown_.rendering.axes) {
        drawVolumeFrame(painter, size(), volume.info, shown_.rendering);
    }
    if (shown_.isEstimate()) {
        drawEstimateBadge(painter, rect());
    } else if (volume.reducedTo != volume.info.size) {
        drawBadge(painter, rect(), Qt::AlignLeft | Qt::AlignTop, "Reduced to " + sizeText(volume.reducedTo));
    }
    if (freshness_ != Freshness::Exact || shown_.volumes != results_.wholeFrame().volumes()) {
        drawStaleBadge(painter, rect(), results_.settled() && freshness_ != Freshness::Exact);
    }
    emit painted();
}

void VolumeView::resizeEvent(QResizeEvent* /*event*/) {
    refresh();
}

void VolumeView::showEvent(QShowEvent* /*event*/) {
    renderer_.start();
    results_.wholeFrame().setVolumeLimits(renderer_.limits());
    refresh();
    stillness_.start();
}

void VolumeView::hideEvent(QHideEvent* /*event*/) {
    results_.wholeFrame().setVolumeLimits({});
}

void VolumeView::mousePressEvent(QMouseEvent* event) {
    pointer_ = event->position();
}

void VolumeView::mouseMoveEvent(QMouseEvent* event) {
    const QPointF travel = event->position() - std::exchange(pointer_, event->position());
    if (event->buttons() == Qt::LeftButton && !event->modifiers().testFlag(Qt::ShiftModifier)) {
        orbit(0.45 * travel);
    } else if (event->buttons() != Qt::NoButton) {
        document_.changeRendering([&](Rendering& rendering) {
            const Projection projection(document_.shown().info(), rendering.camera, size());
            const double perPixel = 2 * projection.halfHeight / height() / projection.diagonal;
            rendering.camera.shift[0] += travel.x() * perPixel;
            rendering.camera.shift[1] -= travel.y() * perPixel;
        });
    }
}

void VolumeView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    document_.changeView([](ViewState& view) { view.maximised = view.maximised < 0 ? volumePane : -1; });
}

void VolumeView::wheelEvent(QWheelEvent* event) {
    document_.changeRendering([&](Rendering& rendering) {
        const double notches = 1.0 * event->angleDelta().y() / static_cast<int>(QWheelEvent::DefaultDeltasPerStep);
        rendering.camera.setZoom(rendering.camera.zoom * std::pow(1.15, notches));
    });
}

void VolumeView::keyPressEvent(QKeyEvent* event) {
    const std::map<int, QPointF> turns{
        {Qt::Key_Left, {-10, 0}}, {Qt::Key_Right, {10, 0}}, {Qt::Key_Up, {0, -10}}, {Qt::Key_Down, {0, 10}}};
    if (turns.contains(event->key())) {
        orbit(turns.at(event->key()));
    } else {
        QWidget::keyPressEvent(event);
    }
}

void VolumeView::orbit(const QPointF& degrees) {
    document_.changeRendering([&](Rendering& rendering) {
        rendering.camera.azimuth = std::remainder(rendering.camera.azimuth - degrees.x(), 360);
        rendering.camera.elevation = std::clamp(rendering.camera.elevation + degrees.y(), -90.0, 90.0);
    });
}

}  // namespace voxlens::gui
