#include "gui/panels/pipeline_panel.h"

#include <QEvent>
#include <QScrollBar>
#include <QSizePolicy>
#include <algorithm>

#include "gui/display/wording.h"
#include "gui/document/step_region.h"
#include "gui/panels/step_picker.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/layouts.h"
#include "gui/widgets/theme.h"

namespace voxlens::gui {

namespace {

/// No taller than its content, so that what follows stays close to a short list and in sight below a long one.
class FittedScrollArea final : public QScrollArea {
public:
    explicit FittedScrollArea(QWidget* content) {
        setWidget(content);
        setWidgetResizable(true);
        setFrameShape(NoFrame);
        setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        setFocusPolicy(Qt::NoFocus);
    }

    QSize sizeHint() const override {
        return {widget()->sizeHint().width(),
                std::max(widget()->sizeHint().height(), widget()->heightForWidth(width()))};
    }

    QSize minimumSizeHint() const override { return {0, 40}; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override {
        if (event->type() == QEvent::LayoutRequest) {
            updateGeometry();
        }
        return QScrollArea::eventFilter(watched, event);
    }
};

}  // namespace

PipelinePanel::PipelinePanel(Results& results, Tasks& tasks)
    : results_(results),
      tasks_(tasks),
      document_(results.document()),
      input_(named(new QPushButton, "Input")),
      description_(plainLabel({}, "muted")),
      add_(named(new QPushButton(themedIcon("plus"), " Add Step"), "Add step")),
      hint_(plainLabel("Add a step, then drag its sliders. The views follow at once, and Export saves what they show.",
                       "muted")),
      showLast_(named(new QPushButton("Show the Final Result"), "Show the final result")),
      list_(new QVBoxLayout) {
    setAccessibleName("Pipeline");
    input_->setObjectName("inputCard");
    input_->setToolTip(plainTip(document_.name() + "\n\nClick to show the input."));
    auto* lines = new QVBoxLayout(input_);
    lines->setContentsMargins(11, 7, 8, 7);
    lines->setSpacing(2);
    for (QLabel* line : {plainLabel(document_.name(), "strong"), description_}) {
        line->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        lines->addWidget(line);
    }
    hint_->setWordWrap(true);
    hint_->setMargin(4);
    add_->setToolTip("Add a step (Ctrl+K)");

    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(8, 0, 4, 0);
    column->setSpacing(6);
    list_->setSpacing(6);
    column->addWidget(input_);
    column->addLayout(list_);
    column->addStretch();
    dropMark_ = new QFrame(content);
    dropMark_->setObjectName("dropMark");
    dropMark_->hide();
    auto* outer = new QVBoxLayout(this);
    outer->setContentsMargins(0, 0, 0, 0);
    outer->setSpacing(6);
    outer->addWidget(scroller_ = new FittedScrollArea(content));
    auto* foot = new QVBoxLayout;
    foot->setContentsMargins(8, 0, 4, 0);
    foot->addWidget(add_);
    foot->addWidget(showLast_);
    foot->addWidget(hint_);
    outer->addLayout(foot);
    outer->addStretch(1);

    connect(input_, &QPushButton::clicked, this, [this] { document_.showStage(0); });
    connect(showLast_, &QPushButton::clicked, this, [this] { document_.showStage(document_.steps().size()); });
    connect(add_, &QPushButton::clicked, this, &PipelinePanel::offerSteps);
    connect(scroller_->verticalScrollBar(), &QScrollBar::rangeChanged, this, &PipelinePanel::revealNewCard,
            Qt::QueuedConnection);
    connect(&document_, &Document::pipelineChanged, this, &PipelinePanel::sync);
    sync();
}

void PipelinePanel::offerSteps() {
    auto* picker = new StepPicker(this);
    connect(picker, &StepPicker::picked, this, [this](const Operation* operation, const NamedValues& values) {
        Step step = Step::suggested(*operation, document_.pipeline().info());
        step.setEach(values);
        if (const auto box = document_.roi().boxOn(document_.pipeline().info()); box && takesRegion(*operation)) {
            setRegion(step, *box);
        }
        document_.addStep(step);
        if (operation->has(strokesName)) {
            document_.changeView([](ViewState& view) {
                view.tool = Tool::Brush;
                view.brush.number = 1;
            });
        }
    });
    picker->popUp(QRect(add_->mapToGlobal(QPoint()), add_->size()));
}

void PipelinePanel::sync() {
    const std::vector<Step>& steps = document_.steps();
    const Recipe& recipe = document_.recipe();
    std::erase_if(folded_, [&](StepId id) { return !recipe.stageOf(id); });
    if (steps.size() == cards_.size() + 1) {
        revealing_.setRemainingTime(500);
    }
    std::size_t kept = 0;
    while (kept < std::min(cards_.size(), steps.size()) && &cards_[kept]->operation() == &steps[kept].operation()) {
        ++kept;
    }
    for (; cards_.size() > kept; cards_.pop_back()) {
        list_->removeWidget(cards_.back());
        cards_.back()->retire();
    }
    for (std::size_t index = kept; index < steps.size(); ++index) {
        StepCard* card = cards_.emplace_back(new StepCard(results_, tasks_, index));
        list_->addWidget(card);
        connect(card, &StepCard::dragged, this, [this, index](int y, bool dropped) { drag(index, y, dropped); });
        connect(card, &StepCard::foldClicked, this, [this, index] {
            if (const StepId id = document_.recipe().idOf(index + 1); folded_.erase(id) == 0) {
                folded_.insert(id);
            }
            sync();
        });
    }
    if (kept < steps.size()) {
        orderTabsByLayout(this);
    }
    for (std::size_t index = 0; index < cards_.size(); ++index) {
        cards_[index]->showStep(folded_.contains(recipe.idOf(index + 1)));
    }
    description_->setText(describe(document_.image()->info()));
    setLook(input_, "shown", document_.stage() == 0 && !steps.empty());
    hint_->setVisible(steps.empty());
    showLast_->setVisible(document_.stage() < document_.pipeline().lastStage());
}

void PipelinePanel::revealNewCard() {
    if (!revealing_.hasExpired() && !cards_.empty() && !document_.inGesture()) {
        scroller_->verticalScrollBar()->setValue(cards_.back()->y());
    }
}

void PipelinePanel::drag(std::size_t index, int y, bool dropped) {
    const auto gap = static_cast<std::size_t>(
        std::ranges::count_if(cards_, [y](const StepCard* card) { return card->geometry().center().y() < y; }));
    const int top = gap < cards_.size() ? cards_[gap]->y() - 4 : cards_.back()->geometry().bottom() + 3;
    dropMark_->setGeometry(cards_.front()->x(), top, cards_.front()->width(), 2);
    dropMark_->setVisible(!dropped);
    if (dropped) {
        document_.moveStep(index, gap > index ? gap - 1 : gap);
    }
}

}  // namespace voxlens::gui
