#include "gui/views/time_bar.h"

#include <QHBoxLayout>

#include "gui/display/wording.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/theme.h"

namespace voxlens::gui {

TimeBar::TimeBar(Results& results, QWidget* parent)
    : QWidget(parent),
      results_(results),
      document_(results.document()),
      play_(iconButton("play", "Play or pause")),
      time_(compactSlider("Time")),
      position_(named(plainLabel({}, "muted"), "Time point")),
      rate_(named(new QSpinBox, "Time points a second")) {
    QToolButton* course = iconButton("course", "Plot the time course");
    play_->setCheckable(true);
    rate_->setRange(1, 60);
    rate_->setValue(10);
    rate_->setSuffix(" /s");
    rate_->setToolTip(rate_->accessibleName());
    position_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(9, 2, 4, 2);
    row->addWidget(plainLabel("Time", "strong"));
    row->addWidget(play_);
    row->addWidget(time_, 1);
    row->addWidget(position_);
    row->addWidget(rate_);
    row->addWidget(course);

    makeDragOneGesture(time_, [this](bool held) {
        play_->setChecked(false);
        held ? document_.beginGesture() : document_.endGesture();
    });
    connect(time_, &QSlider::valueChanged, this,
            [this](int time) { document_.changeView([&](ViewState& view) { view.time = time; }); });
    connect(play_, &QToolButton::toggled, this, &TimeBar::play);
    connect(rate_, &QSpinBox::valueChanged, this, [this] { play(play_->isChecked()); });
    connect(&beat_, &QTimer::timeout, this, &TimeBar::advance);
    connect(course, &QToolButton::clicked, this, &TimeBar::courseRequested);
    connect(&document_, &Document::viewChanged, this, &TimeBar::sync);
    connect(&document_, &Document::pipelineChanged, this, &TimeBar::sync);
    sync();
}

void TimeBar::play(bool on) {
    play_->setIcon(themedIcon(on ? "pause" : "play"));
    on ? beat_.start(1000 / rate_->value()) : beat_.stop();
}

void TimeBar::advance() {
    if (!results_.preview().lane().busy() && !document_.stroking()) {
        document_.changeView([this](ViewState& view) { view.time = (view.time + 1) % document_.shown().info().times; });
    }
}

void TimeBar::sync() {
    const ImageInfo& info = document_.shown().info();
    setHidden(info.times == 1);
    play_->setChecked(play_->isChecked() && info.times > 1);
    const std::optional<double> step = info.acquisition.timeStep;
    const auto textAt = [&](int time) {
        return QString("%1 / %2").arg(time).arg(info.times - 1) +
               (step ? " · " + numberText(time * *step, 4) + " s" : "");
    };
    const QSignalBlocker blocker(time_);
    time_->setMaximum(info.times - 1);
    showQuietly(time_, document_.view().time);
    position_->setText(textAt(document_.view().time));
    position_->setFixedWidth(fontMetrics().horizontalAdvance(textAt(info.times - 1) + (step ? "000" : "0")));
}

}  // namespace voxlens::gui
