#include "gui/window/status_line.h"

#include <QSizePolicy>
#include <algorithm>

#include "gui/display/wording.h"
#include "gui/widgets/controls.h"

namespace voxlens::gui {

StatusLine::StatusLine(Session& session)
    : session_(session),
      probe_(named(plainLabel({}, "figure"), "Value under the pointer")),
      activity_(named(plainLabel(), "Activity")),
      progress_(named(new QProgressBar, "Progress")),
      cancel_(named(new QToolButton, "Cancel or resume")),
      times_(named(plainLabel({}, "muted"), "Time taken")),
      device_(named(plainLabel({}, "muted"), "Device")) {
    setSizeGripEnabled(false);
    setContentsMargins(8, 0, 8, 0);
    setFixedHeight(26);
    probe_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    progress_->setFixedSize(120, 6);
    progress_->setTextVisible(false);
    cancel_->setObjectName("link");
    times_->setFixedWidth(210);
    times_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    device_->setContentsMargins(10, 0, 0, 0);
    addWidget(probe_, 1);
    for (QWidget* part : std::initializer_list<QWidget*>{activity_, progress_, cancel_, times_, device_}) {
        addPermanentWidget(part);
    }
    connect(cancel_, &QToolButton::clicked, this, &StatusLine::cancel);
    connect(&session, &Session::currentChanged, this, &StatusLine::follow);
    connect(&session, &Session::deviceChanged, this, [this] {
        const DeviceInfo device = session_.device().value_or(DeviceInfo());
        device_->setText((device.gpu ? "GPU · " : "CPU · ") +
                         fontMetrics().elidedText(qt(device.name), Qt::ElideRight, 260));
        device_->setToolTip(plainTip(qt(device.name + '\n' + device.platform)));
    });
    poll_.setInterval(100);
    connect(&poll_, &QTimer::timeout, this, &StatusLine::syncProgress);
    connect(&session.tasks(), &Tasks::changed, this, &StatusLine::syncProgress);
    syncProgress();
}

void StatusLine::follow() {
    probe_->clear();
    times_->clear();
    if (Results* results = session_.results()) {
        connect(&results->preview().lane(), &WorkerLane::delivered, this, [this](double milliseconds) {
            slicesMs_ = milliseconds;
            syncTimes();
        });
        connect(&results->wholeFrame(), &WholeFrameResults::changed, this, &StatusLine::syncProgress);
        connect(results, &Results::pausedChanged, this, &StatusLine::syncProgress);
    }
    syncProgress();
}

void StatusLine::syncProgress() {
    constexpr int noticeableMs = 400;
    Results* results = session_.results();
    const Tasks::Task* task = session_.tasks().foremost();
    const bool paused = task == nullptr && results != nullptr && results->paused();
    QString text = paused ? "Stopped" : "";
    double fraction = 0;
    if (task != nullptr) {
        fraction = task->fraction;
        text = task->cancelled ? "Cancelling…" : fontMetrics().elidedText(task->title, Qt::ElideMiddle, 240);
        if (task->age.elapsed() > 2000 && fraction > 0.02 && !task->cancelled) {
            text += ", " + durationText(std::max(1000.0, task->age.elapsed() * (1 - fraction) / fraction)) + " left";
        }
    } else if (results != nullptr) {
        for (const WorkerLane* lane : {&results->wholeFrame().lane(), &results->preview().lane()}) {
            if (lane->waitedMs() > noticeableMs) {
                text = "Computing";
                fraction = lane->fraction();
            }
        }
    }
    activity_->setText(text);
    progress_->setValue(qRound(100 * fraction));
    progress_->setVisible(!text.isEmpty() && !paused);
    cancel_->setText(paused ? "Resume" : "Cancel");
    cancel_->setVisible(!text.isEmpty());
    if (task == nullptr && (results == nullptr || results->settled())) {
        poll_.stop();
        syncTimes();
    } else if (!poll_.isActive()) {
        poll_.start();
    }
}

void StatusLine::syncTimes() {
    if (Results* results = session_.results()) {
        const double wholeMs = results->wholeFrame().settled() ? results->wholeFrame().spentMs() : 0;
        times_->setText("In view " + durationText(slicesMs_) +
                        (wholeMs > 0 ? " · whole " + durationText(wholeMs) : ""));
    }
}

void StatusLine::cancel() {
    if (Tasks::Task* task = session_.tasks().foremost()) {
        task->cancelled = true;
    } else if (Results* results = session_.results()) {
        results->setPaused(!results->paused());
    }
    syncProgress();
}

}  // namespace voxlens::gui
