#include "gui/panels/statistics_panel.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QGridLayout>
#include <QSizePolicy>
#include <cmath>

#include "gui/display/wording.h"
#include "gui/document/layers.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/layouts.h"

namespace voxlens::gui {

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
        figure->setTextInteractionFlags(Qt::TextSelectableByMouse);
        figure->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        addRow(form, name, companion != nullptr ? inRow({figure, companion}) : figure)->setFixedHeight(22);
        return figure;
    };
    for (const int end : {0, 1}) {
        const QString name = end == 0 ? "Minimum" : "Maximum";
        places_[end] = named(new QToolButton, "Go to " + name.toLower());
        places_[end]->setObjectName("link");
        places_[end]->setToolTip("Go to this voxel");
        places_[end]->setCursor(Qt::PointingHandCursor);
        extremes_[end] = addFigure(name, places_[end]);
        connect(places_[end], &QToolButton::clicked, this, [this, end] {
            if (const auto& statistics = results_.survey().statistics()) {
                document_.jumpTo(end == 0 ? statistics->minAt : statistics->maxAt);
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

    connect(mask, &QToolButton::clicked, this, &StatisticsPanel::maskRequested);
    connect(save, &QToolButton::clicked, this, &StatisticsPanel::exportRequested);
    connect(clear_, &QToolButton::clicked, this, [this] { document_.setRoi({}, "Clear Region"); });
    connect(histogram_, &HistogramView::handleMoved, this, &StatisticsPanel::moveHandle);
    connect(&results.survey(), &Survey::changed, this, &StatisticsPanel::sync);
    connect(&document_, &Document::contrastChanged, this, &StatisticsPanel::syncHandles);
    sync();
}

void StatisticsPanel::sync() {
    const Statistics statistics = results_.survey().statistics().value_or(Statistics());
    const bool current = results_.survey().statisticsAreCurrent();
    const bool any = statistics.count > 0;
    const auto figure = [any](double value) { return any ? numberText(value, 6) : "—"; };
    histogram_->setHistogram(statistics.histogram, !current);
    figures_->setEnabled(current);
    scope_->setText(current ? scopeText() : results_.settled() ? "Out of date" : "Updating…");
    QStringList remarks;
    for (const std::string& remark : document_.maskRemarks()) {
        const QString path = qt(document_.roi().mask.value_or(Operand()).path);
        remarks << withoutFlags(remark).replace(path, "The mask") + '.';
    }
    remarks_->setText(remarks.join('\n'));
    remarks_->setVisible(!remarks.isEmpty());
    clear_->setVisible(document_.roi() != Roi());
    for (const int end : {0, 1}) {
        extremes_[end]->setText(figure(end == 0 ? statistics.min : statistics.max));
        places_[end]->setText("at " +
                              voxelText(end == 0 ? statistics.minAt : statistics.maxAt, document_.shown().info()));
        places_[end]->setVisible(any);
    }
    mean_->setText(figure(statistics.mean));
    deviation_->setText(figure(statistics.deviation));
    count_->setText(countText(statistics.count) +
                    (statistics.nanCount > 0 ? " (+ " + countText(statistics.nanCount) + " NaN)" : ""));
    syncHandles();
}

void StatisticsPanel::syncHandles() {
    if (adjustedLayer(document_) != Layer::Result) {  // The contrast on show is not that of the values counted here.
        histogram_->setColours({});
        histogram_->unsetCursor();
        histogram_->setHandles({});
        return;
    }
    const ChannelStyle style = chosenStyle(document_, Layer::Result);
    histogram_->setColours(style);
    histogram_->setCursor(Qt::SizeHorCursor);
    histogram_->setHandles({style.levels.low, style.levels.high});
}

void StatisticsPanel::moveHandle(int handle, double value) {
    if (adjustedLayer(document_) != Layer::Result) {
        return;
    }
    ChannelStyle style = chosenStyle(document_, Layer::Result);
    (handle == 0 ? style.levels.low : style.levels.high) = value;
    adjustLevels(document_,
                 style.map == ColourMap::Diverging ? Levels{-std::abs(value), std::abs(value)} : style.levels);
}

QString StatisticsPanel::scopeText() const {
    const Selection selection = document_.selection();
    const ImageInfo& info = document_.shown().info();
    QStringList parts;
    if (selection.region) {
        parts << (selection.ellipsoid ? "Ellipsoid " : "Box ") + sizeText(selection.region->size);
    }
    const std::optional<Operand>& mask = document_.roi().mask;
    if (mask && selection.mask) {
        parts << QFileInfo(qt(mask->path)).fileName();
    }
    if (parts.isEmpty()) {
        parts << (isVolume(info) ? "Whole volume" : "Whole image");
    }
    if (info.channels > 1) {
        parts << channelTitle(info, chosenFrame(info, document_.view()).channel);
    }
    return parts.join(" · ");
}

}  // namespace voxlens::gui
