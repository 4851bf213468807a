#include "gui/panels/statistics_panel.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QGridLayout>
#include <QGuiApplication>
#include <QSizePolicy>
#include <cmath>
#include <utility>

#include "compute/ops/node.h"
#include "gui/display/wording.h"
#include "gui/document/aspects.h"
#include "gui/document/layer_images.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/layouts.h"

namespace voxlens::gui {
namespace {

/// Under a slider, figures may be behind for this long without being dimmed, as doing so at every move would flicker.
constexpr int patienceMs = 700;

}  // namespace

StatisticsPanel::StatisticsPanel(Results& results)
    : results_(results),
      document_(results.document()),
      histogram_(new HistogramView("Histogram")),
      scope_(named(plainLabel({}, "muted"), "Statistics scope")),
      remarks_(named(plainLabel({}, "caution"), "Mask warning")),
      clear_(iconButton("close", "Clear the region and mask")),
      figures_(named(new QWidget, "Figures")) {
    QGridLayout* form = formLayout(figures_);
    form->setVerticalSpacing(0);
    const auto addFigure = [&](const QString& name, QWidget* companion) {
        QLabel* figure = named(plainLabel({}, "figure"), name);
        figure->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        QWidget* field = companion != nullptr ? inRow({figure, companion}) : figure;
        QLabel* caption = addRow(form, name, field);
        caption->setFixedHeight(22);
        return Row{caption, field, figure};
    };
    objects_ = addFigure("Objects", nullptr);
    objects_.figure->setAccessibleName("Number of objects");
    total_ = addFigure("Total size", nullptr);
    source_ = addFigure("Intensities", nullptr);
    for (const int end : {0, 1}) {
        const QString name = end == 0 ? "Minimum" : "Maximum";
        places_[end] = named(new QToolButton, "Go to " + name.toLower());
        places_[end]->setObjectName("link");
        places_[end]->setToolTip("Go there");
        places_[end]->setCursor(Qt::PointingHandCursor);
        extremes_[end] = addFigure(name, places_[end]);
        connect(places_[end], &QToolButton::clicked, this, [this, end] {
            if (const auto& figures = results_.wholeFrame().figures()) {
                document_.jumpTo(end == 0 ? figures->statistics.minAt : figures->statistics.maxAt);
            }
        });
    }
    mean_ = addFigure("Mean", nullptr);
    deviation_ = addFigure("Std. dev.", nullptr);
    count_ = addFigure("Count", nullptr);

    QToolButton* mask = iconButton("mask", "Restrict to a mask file");
    QToolButton* save = iconButton("export", "Export the statistics as CSV");
    scope_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    histogram_->setMaximumHeight(170);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(8, 0, 10, 4);
    column->setSpacing(4);
    column->addWidget(histogram_, 100);
    column->addWidget(inRow({scope_, clear_, mask, save}));
    remarks_->setWordWrap(true);
    column->addWidget(remarks_);
    column->addWidget(figures_);
    column->addStretch(1);

    patience_.setSingleShot(true);
    connect(&patience_, &QTimer::timeout, this, &StatisticsPanel::sync);
    connect(mask, &QToolButton::clicked, this, &StatisticsPanel::maskRequested);
    connect(save, &QToolButton::clicked, this, &StatisticsPanel::exportRequested);
    connect(clear_, &QToolButton::clicked, this, [this] { document_.setRoi({}, "Clear Region"); });
    connect(histogram_, &HistogramView::handleMoved, this, &StatisticsPanel::moveHandle);
    connect(&results.wholeFrame(), &WholeFrameResults::changed, this, &StatisticsPanel::sync);
    connect(&document_, &Document::contrastChanged, this, &StatisticsPanel::syncHandles);
    sync();
}

void StatisticsPanel::Row::show(bool visible, const QString& text, bool estimate) const {
    caption->setVisible(visible);
    field->setVisible(visible);
    // Text that can be selected is also slow to lay out, so it waits for the end of a drag.
    const bool still = QGuiApplication::mouseButtons() == Qt::NoButton || figure->underMouse();
    figure->setTextInteractionFlags(!estimate && still ? Qt::TextSelectableByMouse : Qt::NoTextInteraction);
    figure->setText(text.isEmpty() ? "—" : estimate ? "≈ " + text : text);
}

void StatisticsPanel::sync() {
    const LiveUpdate::Figures figures = results_.wholeFrame().figures().value_or(LiveUpdate::Figures());
    const Statistics& statistics = figures.statistics;
    const bool estimate = figures.estimate;
    const bool exact = results_.wholeFrame().statisticsFreshness() == Freshness::Exact;
    const bool stale = results_.wholeFrame().statisticsFreshness() == Freshness::Stale;
    if (const std::pair shown(figures.key, stale); std::exchange(shown_, shown) != shown) {
        patience_.start(patienceMs);
    }
    const bool dimmed = stale && !(document_.inGesture() && patience_.isActive());
    const bool hasValues = !document_.showsOverlay() || intensitiesOf(document_);
    const bool any = statistics.count > 0;
    const auto figure = [&](double value) { return any ? numberText(value, estimate ? 3 : 6) : QString(); };
    histogram_->setHistogram(statistics.histogram, dimmed);
    histogram_->setVisible(hasValues);
    figures_->setEnabled(!dimmed);
    scope_->setText(exact                ? scopeText()
                    : results_.settled() ? (estimate ? "Estimate, out of date" : "Out of date")
                    : estimate           ? (dimmed ? "Estimate, updating…" : "Estimate from a sample")
                                         : "Updating…");
    setLook(scope_, "role", estimate ? "caution" : "muted");
    QStringList remarks;
    for (const std::string& remark : document_.maskRemarks()) {
        const QString name = qt(formatValue(document_.roi().mask.value_or(Operand())));
        remarks << capitalised(withoutFlags(remark).replace(name, "The mask")) + '.';
    }
    remarks_->setText(remarks.join('\n'));
    remarks_->setVisible(!remarks.isEmpty());
    clear_->setVisible(document_.roi() != Roi());
    for (const int end : {0, 1}) {
        extremes_[end].show(hasValues, figure(end == 0 ? statistics.min : statistics.max), estimate);
        places_[end]->setText("at " +
                              voxelText(end == 0 ? statistics.minAt : statistics.maxAt, document_.shown().info()));
        places_[end]->setVisible(any && !estimate);
    }
    mean_.show(hasValues, figure(statistics.mean), estimate);
    deviation_.show(hasValues, figure(statistics.deviation), estimate);
    const auto count = [&](std::int64_t voxels) {
        return countText(estimate ? std::llround(roundedToDigits(voxels, 3)) : voxels);
    };
    count_.caption->setText(inWordsFor(document_.shown().info(), "Voxels"));
    const QString skipped = statistics.nanCount > 0 ? " (+ " + count(statistics.nanCount) + " NaN)" : "";
    count_.show(true, results_.wholeFrame().figures() ? count(statistics.count) + skipped : "", estimate);
    syncObjects(statistics, estimate);
    syncHandles();
}

void StatisticsPanel::syncObjects(const Statistics& statistics, bool estimate) {
    const bool visible = document_.showsOverlay();
    const std::optional<std::int64_t> count = results_.wholeFrame().objectCount();
    objects_.show(visible, count ? countText(*count) : results_.settled() ? "" : "…", false);
    const VoxelGrid grid = document_.shown().info().grid();
    const double size = grid.sizeOf(static_cast<double>(statistics.count + statistics.nanCount));
    total_.caption->setText(grid.flatAxis() ? "Area" : "Volume");
    const QString unit = unitText(grid.geometry.unit) + (grid.flatAxis() ? "²" : "³");
    total_.show(
        visible,
        results_.wholeFrame().figures() ? amountText(estimate ? roundedToDigits(size, 3) : size) + ' ' + unit : "",
        estimate);
    const std::optional<ObjectMeasurement>& measurement = document_.measurement();
    const std::optional<std::size_t> stage = measurement ? measurement->intensityStage() : std::nullopt;
    source_.show(stage.has_value(), stageTitle(document_, stage.value_or(0)) + ", in the objects", false);
}

void StatisticsPanel::syncHandles() {
    if (!handlesSetContrast()) {
        histogram_->setColours({});
        histogram_->unsetCursor();
        histogram_->setHandles({});
        return;
    }
    const ChannelStyle style = chosenStyle(document_, adjustedAspect(document_));
    histogram_->setColours(style);
    histogram_->setCursor(Qt::SizeHorCursor);
    histogram_->setHandles({style.levels.low, style.levels.high});
}

void StatisticsPanel::moveHandle(int handle, double value) {
    if (!handlesSetContrast()) {
        return;
    }
    ChannelStyle style = chosenStyle(document_, adjustedAspect(document_));
    (handle == 0 ? style.levels.low : style.levels.high) = value;
    adjustLevels(document_,
                 style.map == ColourMap::Diverging ? Levels{-std::abs(value), std::abs(value)} : style.levels);
}

/// Not when the contrast on show is that of other values than those counted here.
bool StatisticsPanel::handlesSetContrast() const {
    const NodePtr intensities = intensitiesOf(document_);
    return adjustedAspect(document_) == Aspect::Result || (intensities && intensities == document_.before().result());
}

QString StatisticsPanel::scopeText() const {
    const Selection selection = document_.selection();
    const ImageInfo& info = document_.shown().info();
    QStringList parts;
    if (selection.region) {
        parts << inWordsFor(info, !selection.corners.empty()         ? "Polygon "
                                  : !selection.ellipsoid             ? "Box "
                                  : selection.axis && isVolume(info) ? "Cylinder "
                                                                     : "Ellipsoid ") +
                     sizeText(selection.region->size);
    }
    const std::optional<Operand>& mask = document_.roi().mask;
    if (mask && selection.mask) {
        parts << titleOf(document_, {.id = Layer::resultId + 1, .source = *mask});
    }
    if (parts.isEmpty()) {
        parts << (isVolume(info) ? "Whole volume" : "Whole image");
    }
    if (const MeasuredVoxels measuredVoxels = measuredVoxelsOf(document_); measuredVoxels.image->info.channels > 1) {
        parts << channelTitle(measuredVoxels.image->info, measuredVoxels.frame.channel);
    }
    return parts.join(" · ");
}

}  // namespace voxlens::gui
