#include "gui/panels/course_panel.h"

#include <QApplication>
#include <QClipboard>
#include <QHBoxLayout>

#include "compute/image/table.h"
#include "gui/display/wording.h"
#include "gui/widgets/controls.h"

namespace voxlens::gui {

CoursePanel::CoursePanel(Results& results)
    : results_(results),
      document_(results.document()),
      plot_(new ChartView("Time course", false)),
      copy_(named(new QPushButton("Copy"), "Copy the time course")),
      save_(named(new QPushButton("Save Plot…"), "Save the time course")) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 4, 2);
    row->addWidget(plot_, 1);
    auto* buttons = new QVBoxLayout;
    buttons->addWidget(copy_);
    buttons->addWidget(save_);
    buttons->addStretch();
    row->addLayout(buttons);
    connect(save_, &QPushButton::clicked, this, [this] { emit saveRequested(plot_->chart()); });
    connect(copy_, &QPushButton::clicked, this, &CoursePanel::copy);
    connect(&results.wholeFrame(), &WholeFrameResults::changed, this, &CoursePanel::sync);
}

void CoursePanel::showEvent(QShowEvent* /*event*/) {
    results_.wholeFrame().setCourseWanted(true);
    sync();
}

void CoursePanel::hideEvent(QHideEvent* /*event*/) {
    results_.wholeFrame().setCourseWanted(false);
}

void CoursePanel::copy() const {
    const std::optional<double> step = document_.shown().info().acquisition.timeStep;
    Table table{.columns = {{"time"}, {"seconds"}, {"mean"}}};
    for (const double mean : plot_->chart().series.at(0).y) {
        const auto time = static_cast<double>(table.rowCount());
        table.addRow({time, roundedToDigits(time * step.value_or(NAN), 12), mean});
    }
    QApplication::clipboard()->setText(qt(formatCsv(table)).replace(',', '\t'));
}

void CoursePanel::sync() {
    if (!isVisible()) {
        return;
    }
    const std::optional<TimeCourse>& course = results_.wholeFrame().course();
    const TimeCourse wanted = TimeCourse::wantedBy(document_);
    const ImageInfo& info = wanted.measuredVoxels.image->info;
    const bool current = course && course->key() == wanted.key();
    copy_->setEnabled(current && info.times > 1);
    save_->setEnabled(copy_->isEnabled());
    if (!course || info.times == 1) {
        plot_->showChart({}, info.times == 1 ? "This image has one time point." : "Measuring…");
        return;
    }
    const QString place =
        document_.isRestricted()
            ? (document_.showsOverlay() ? "Mean of the whole region, objects or not" : "Mean of the region")
            : "At " + voxelText(document_.cursorVoxel(), info);
    const QString channel = info.channels > 1 ? " · " + channelTitle(info, wanted.measuredVoxels.frame.channel) : "";
    const std::optional<double> step = info.acquisition.timeStep;
    const QString across = (step ? "Time (s) · " : "Time point · ") + (current ? place + channel : "Updating…");
    plot_->showChart(Chart::linesOf({{course->means}}, (info.times - 1) * step.value_or(1), across, "Value"));
    plot_->mark(QPointF(document_.view().time * step.value_or(1), 0));
}

}  // namespace voxlens::gui
