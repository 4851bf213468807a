#include "gui/render/figure.h"

#include "gui/display/orientation.h"
#include "gui/display/wording.h"
#include "gui/document/aspects.h"
#include "gui/document/files.h"
#include "gui/document/layer_images.h"
#include "gui/render/annotations.h"
#include "gui/render/layer_painter.h"
#include "gui/render/legend.h"
#include "gui/results/volume_request.h"

namespace voxlens::gui {
namespace {

constexpr double millimetresPerInch = 25.4;

std::vector<int> panesOf(const FigureSpec& spec, const ImageInfo& info) {
    return !isVolume(info)                     ? std::vector{0}
           : spec.pane == FigureSpec::allPanes ? std::vector{0, 1, 2, volumePane}
                                               : std::vector{spec.pane};
}

std::vector<ColourBar> barsOf(const FigureSpec& spec, const Document& document) {
    return spec.colourBar ? colourBarsOf(document, panesOf(spec, document.shown().info()).front() == volumePane)
                          : std::vector<ColourBar>();
}

}  // namespace

QSize FigureSpec::pixelsFor(const Document& document) const {
    const ImageInfo& info = document.shown().info();
    const std::vector<int> panes = panesOf(*this, info);
    const bool hasBars = !barsOf(*this, document).empty() || (colourBar && !document.wantedColours().empty());
    const double across = widthMm - (hasBars ? colourBarsWidth / 96 * millimetresPerInch : 0);
    double shape = 1;
    if (document.view().magnification > 0 && !room.isEmpty() && panes.front() != volumePane) {
        shape = room.height() / room.width();
    } else if (panes.size() == 1 && panes.front() != volumePane) {
        const PlaneAxes axes = axesOf(info, panes.front());
        shape = info.size[axes.down] * info.geometry.spacing[axes.down] /
                (info.size[axes.across] * info.geometry.spacing[axes.across]);
    }
    shape /=
        panes.size() == 1 && panes.front() != volumePane && document.view().comparison == Comparison::Beside ? 2 : 1;
    const QSizeF size(widthMm, heightMm > 0 ? heightMm : std::max(30.0, across * std::clamp(shape, 0.2, 3.0)));
    const QSizeF dots = size * dotsPerInch / millimetresPerInch;
    if (!(size.width() >= 40 && size.height() >= 30 && dotsPerInch >= 48)) {
        throw Error("a figure is at least 40 by 30 mm, at 48 dots an inch or more");
    }
    if (!(std::max(dots.width(), dots.height()) <= 16384 && dots.width() * dots.height() <= 1e8)) {
        throw Error("a figure has at most 16,384 pixels a side and 100 million in all; lower its size or resolution");
    }
    return dots.toSize();
}

FigureMaker::FigureMaker(const DocumentState& state, const FigureSpec& spec, Engine& engine, VolumeRenderer& renderer,
                         std::int64_t byteLimit, Warn warn)
    : document_(state),
      spec_(spec),
      pixels_(spec.pixelsFor(document_)),
      magnification_(spec.room.isEmpty() ? 0 : document_.view().magnification),
      engine_(engine),
      renderer_(renderer),
      byteLimit_(byteLimit),
      warn_(std::move(warn)) {
    spec_.font.setPixelSize(12);
    document_.changeView([&](ViewState& view) {
        view.maximised = spec.pane;
        view.chosenLabel = 0;
        view.smooth = view.peeking = view.showsDoubts = false;
    });
}

void FigureMaker::warnOnce(const std::string& message) {
    if (warned_.insert(message).second) {
        warn_(message);
    }
}

void FigureMaker::widenObjectLevels(const Progress& progress) {
    const std::optional<ObjectMeasurement>& objects = document_.tabulated();
    if (!objects || document_.wantedColours().empty()) {
        return;
    }
    const Table table = objects->ofFrame(engine_, chosenFrame(objects->info(), document_.view()), progress);
    if (const Column* column = table.find(document_.view().colourBy); column != nullptr) {
        for (const double value : column->values) {
            if (std::isfinite(value)) {
                objectSpan_ = {std::min(value, objectSpan_.empty() ? value : objectSpan_.front()),
                               std::max(value, objectSpan_.empty() ? value : objectSpan_.back())};
            }
        }
    }
}

void FigureMaker::colourObjects(const Progress& progress) {
    const std::optional<ObjectMeasurement>& objects = document_.tabulated();
    if (objects && !document_.wantedColours().empty() && !document_.objectColours(document_.tabulatedLayer())) {
        document_.setObjectColours(objects->ofFrame(engine_, chosenFrame(objects->info(), document_.view()), progress),
                                   objectSpan_.empty() ? std::nullopt : std::optional(finiteSpanOf(objectSpan_)));
    }
}

QImage FigureMaker::draw(const QString& caption, const Progress& progress) {
    if (const std::optional<StepError>& problem = document_.problem()) {
        throw Error(problem->what());
    }
    colourObjects(progress.part(0, 0));
    const double ratio = spec_.dotsPerInch / 96;
    const std::vector<ColourBar> bars = barsOf(spec_, document_);
    const std::vector<int> panes = panesOf(spec_, document_.shown().info());
    const int across = panes.size() > 1 ? 2 : 1;
    const int gap = across > 1 ? qRound(2 * ratio) : 0;
    const QSize views(pixels_.width() - (bars.empty() ? 0 : qRound(colourBarsWidth * ratio)), pixels_.height());
    const QSize each((views.width() - gap) / across, (views.height() - gap) / across);

    QImage figure = blankPicture(pixels_, spec_.dotsPerInch);
    figure.fill(canvasColour);
    QPainter painter(&figure);
    painter.setFont(spec_.font);
    for (int index = 0; index < std::ssize(panes); ++index) {
        const Progress part = progress.share(index, panes.size());
        const QPoint corner(index % 2 * (each.width() + gap), index / 2 * (each.height() + gap));
        if (panes[index] == volumePane) {
            painter.drawImage(QPointF(corner) / ratio, drawVolume(each, part));
        } else if (document_.view().comparison == Comparison::Beside) {
            const QSize half(each.width() / 2, each.height());
            painter.drawImage(QPointF(corner) / ratio, drawSlice(panes[index], half, true, part.part(0, 0.5)));
            painter.drawImage(QPointF(corner + QPoint(half.width(), 0)) / ratio,
                              drawSlice(panes[index], half, false, part.part(0.5, 1)));
        } else {
            painter.drawImage(QPointF(corner) / ratio, drawSlice(panes[index], each, false, part));
        }
    }
    painter.setRenderHint(QPainter::Antialiasing);
    const QRectF area(QPointF(), QSizeF(views) / ratio);
    if (!bars.empty()) {
        painter.setPen(QColor(0xe3, 0xe6, 0xec));
        drawColourBars(painter, {area.topRight(), QSizeF(colourBarsWidth, area.height())}, bars);
    }
    if (spec_.channelNames && document_.view().comparison != Comparison::Split) {
        drawChannelNames(painter, area, document_);
    }
    if (!caption.isEmpty()) {
        drawBadge(painter, area, Qt::AlignRight | Qt::AlignTop, caption);
    }
    return figure;
}

QImage FigureMaker::drawSlice(int plane, const QSize& pixels, bool twin, const Progress& progress) {
    QImage picture = blankPicture(pixels, spec_.dotsPerInch);
    picture.fill(canvasColour);
    const Pane pane{picture.deviceIndependentSize(), picture.devicePixelRatio()};
    const double larger =
        magnification_ > 0 ? std::min(pixels.width() / spec_.room.width(), pixels.height() / spec_.room.height()) : 0;
    document_.changeView([&](ViewState& view) { view.magnification = magnification_ * larger; });
    const ViewState& view = document_.view();
    const ImageInfo& info = document_.shown().info();
    const SliceMapping mapping(info, view, plane, pane);
    if (std::min(std::abs(mapping.transform().m11()), std::abs(mapping.transform().m22())) * pane.pixelRatio < 1) {
        warnOnce(
            "the figure has fewer pixels than the slice has voxels, so some are left out; raise its size or "
            "resolution");
    }
    const Slice slice = sliceRequest(document_, plane, pane, {}).fulfil(engine_, byteLimit_, false, progress);

    QPainter painter(&picture);
    painter.setFont(spec_.font);
    LayerPainter(document_, plane, twin).draw(painter, pane, slice, nullptr);
    painter.setRenderHint(QPainter::Antialiasing);
    const QRectF area(QPointF(), pane.size);
    if (spec_.scaleBar) {
        drawScaleBar(painter, area, mapping.scale(), info.geometry.unit);
    }
    if (panesOf(spec_, info).size() > 1 && spec_.channelNames) {
        drawBadge(painter, area, Qt::AlignRight | Qt::AlignBottom, planeTitle(info, plane));
    }
    if (view.annotations && info.geometry.oriented && !view.tilt.isOblique()) {
        drawSideLetters(painter, area, mapping.axes(), info.geometry);
    }
    if (!view.tilt.isOblique()) {
        drawRegion(painter, mapping, document_.selection(), view.cursor, false);
    }
    if (view.comparison == Comparison::Split) {
        drawSplitter(painter, area, qRound(view.split * area.width()));
    }
    drawRulers(painter, mapping, view, info.geometry);
    return picture;
}

QImage FigureMaker::drawVolume(const QSize& pixels, const Progress& progress) {
    const std::vector<VolumeRequest> requests = volumeRequestsOf(document_);
    Scene scene{.rendering = document_.rendering(), .pixels = pixels};
    for (std::size_t index = 0; index < requests.size(); ++index) {
        const VolumeRequest& request = requests[index];
        DisplayVolumePtr& volume = volumes_.at(request.part);
        if (!volume || volume->key != request.key()) {
            volume = std::make_shared<DisplayVolume>(request.fulfil(
                engine_, {.still = 1 << 28}, byteLimit_, progress.part(0, 0.5).share(index, requests.size())));
        }
        if (volume->reducedTo != volume->info.size) {
            warnOnce("the volume is too large to draw whole, and is thinned to " + formatSize(volume->reducedTo) +
                     "; crop it to show every voxel");
        }
        scene.volumes.at(request.part) = volume;
        scene.styles = request.part == DisplayVolume::Image ? request.styles : scene.styles;
    }
    if (!scene.subject()) {
        throw Error("the 3D view shows nothing; make a layer visible");
    }
    std::future<QImage> drawn = renderer_.order(scene);
    while (drawn.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
        progress.report(0.5);
    }
    QImage picture = drawn.get();
    picture.setDevicePixelRatio(spec_.dotsPerInch / 96);
    const QSizeF size = picture.deviceIndependentSize();
    const ImageInfo& info = document_.shown().info();
    QPainter painter(&picture);
    painter.setFont(spec_.font);
    painter.setRenderHint(QPainter::Antialiasing);
    if (scene.rendering.axes) {
        drawVolumeFrame(painter, size, info, scene.rendering);
    }
    if (spec_.scaleBar) {
        const double scale = size.height() / 2 / Projection(info, scene.rendering.camera, size).halfHeight;
        drawScaleBar(painter, QRectF(QPointF(), size).adjusted(scene.rendering.axes ? 76 : 0, 0, 0, 0), scale,
                     info.geometry.unit);
    }
    return picture;
}

}  // namespace voxlens::gui
