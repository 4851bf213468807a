#include "gui/panels/step_card.h"

#include <QApplication>
#include <QBoxLayout>
#include <QGridLayout>
#include <QMouseEvent>
#include <QScopedValueRollback>
#include <QSizePolicy>
#include <algorithm>
#include <functional>
#include <utility>

#include "gui/display/wording.h"
#include "gui/document/step_region.h"
#include "gui/document/step_wording.h"
#include "gui/panels/grid_editor.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/layouts.h"
#include "gui/widgets/theme.h"

namespace voxlens::gui {

StepCard::StepCard(Results& results, Tasks& tasks, std::size_t index)
    : results_(results),
      tasks_(tasks),
      document_(results.document()),
      index_(index),
      step_(document_.steps()[index]),
      operation_(step_.operation()) {
    setObjectName("card");
    guardDrag(this);
    setAccessibleName(QString("Step %1").arg(index + 1));
    problem_ = named(plainLabel({}, "danger"), accessibleName() + " problem");
    warning_ = named(plainLabel({}, "caution"), accessibleName() + " warning");
    problem_->setWordWrap(true);
    warning_->setWordWrap(true);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(8, 5, 8, 5);
    column->setSpacing(5);
    column->addLayout(createHeader());
    column->addWidget(body_ = createBody());
    column->addWidget(problem_);
    column->addWidget(warning_);
    connect(&document_, &Document::roiChanged, this, &StepCard::sync);
    connect(&document_, &Document::layersChanged, this, &StepCard::sync);
    if (histogram_ != nullptr || operation_.find ||
        std::ranges::count(operation_.parameters, Parameter::Scale::Contrast, &Parameter::scale) > 0) {
        connect(&results.wholeFrame(), &WholeFrameResults::changed, this, &StepCard::sync);
    }
}

QLayout* StepCard::createHeader() {
    const QString name = accessibleName();
    auto* header = new QHBoxLayout;
    header->setSpacing(0);
    enabled_ = named(new QCheckBox, name + " on");
    enabled_->setToolTip("Switch the step on or off");
    connect(enabled_, &QCheckBox::toggled, this, [this](bool on) { document_.enableStep(index_, on); });
    QLabel* title = named(elidedLabel(qt(operation_.title), "strong"), name + " title");
    summary_ = named(elidedLabel({}, "muted"), name + " summary");
    summary_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    fold_ = iconButton("unfolded", name + " fold");
    fold_->setObjectName("fold");
    fold_->setToolTip("Fold to one line, or unfold");
    fold_->setIconSize({14, 14});
    connect(fold_, &QToolButton::clicked, this, &StepCard::foldClicked);
    title->setToolTip(plainTip(qt(operation_.help) + "\n\nClick to show this step's output. Drag to move it."));
    header->addWidget(fold_);
    header->addSpacing(2);
    header->addWidget(enabled_);
    header->addSpacing(2);
    header->addWidget(title);
    header->addSpacing(8);
    header->addWidget(summary_, 1);
    const auto addButton = [&](const QString& icon, const QString& verb, const std::function<void()>& act) {
        QToolButton* button = iconButton(icon, name + ' ' + verb.toLower());
        button->setIconSize({14, 14});
        button->setToolTip(verb);
        connect(button, &QToolButton::clicked, this, act);
        header->addWidget(button);
        return button;
    };
    if (operation_.stencil) {
        tools_ << addButton("stencil", "Show stencil", [this] { showStencil(); });
    }
    tools_ << addButton("up", "Move up", [this] { document_.moveStep(index_, index_ - 1); });
    tools_.back()->setEnabled(index_ > 0);
    down_ = addButton("down", "Move down", [this] { document_.moveStep(index_, index_ + 1); });
    tools_ << down_;
    addButton("close", "Remove", [this] { document_.removeStep(index_); });
    return header;
}

QWidget* StepCard::createBody() {
    auto* body = new QWidget;
    QGridLayout* form = formLayout(body);
    form->setColumnMinimumWidth(0, ParameterControl::captionWidth);
    form->setContentsMargins(2, 0, 0, 2);
    const std::vector<Parameter>& parameters = operation_.parameters;
    const ImageInfo input = document_.inputOf(index_).info();
    const auto addParameter = [&](const Parameter& parameter) {
        ParameterControl* control = ParameterControl::create(bindingOf(parameter));
        QLabel* caption = elidedLabel(inWordsFor(input, captionOf(parameter)), "muted");
        const int row = form->rowCount();
        if (control->takeCaption(caption)) {
            form->addWidget(control, row, 0, 1, 2);
        } else {
            caption->setFixedHeight(24);
            form->addWidget(caption, row, 0, Qt::AlignTop);
            form->addWidget(control, row, 1);
        }
        caption->setToolTip(
            plainTip(inWordsFor(input, qt(parameter.help)) +
                     qt("\nIn step text, " + parameter.name + " is " + describeAccepted(parameter) + '.')));
        control->setToolTip(caption->toolTip());
        rows_.push_back({&parameter, caption, control});
    };
    addParameter(operation_.parameter(mainInputName));
    if (std::ranges::count(parameters, Parameter::Scale::Intensity, &Parameter::scale) > 0) {
        histogram_ = new HistogramView(accessibleName() + " histogram");
        histogram_->setToolTip("The histogram of this step's input. Click or drag to set a value.");
        histogram_->setCursor(Qt::SizeHorCursor);
        form->addWidget(histogram_, form->rowCount(), 0, 1, 2);
        connect(histogram_, &HistogramView::dragStarted, &document_, &Document::beginGesture);
        connect(histogram_, &HistogramView::dragEnded, &document_, &Document::endGesture);
        connect(histogram_, &HistogramView::handleMoved, this, [this](int handle, double value) {
            if (handle < std::ssize(handled_)) {
                bindingOf(*handled_[handle]).commit(value);
            }
        });
    }
    const auto addRows = [&](bool advanced) {
        for (const Parameter& parameter : parameters) {
            if (parameter.advanced == advanced && parameter.kind != Parameter::Kind::Stage) {
                addParameter(parameter);
            }
        }
    };
    addRows(false);
    if (takesRegion(operation_)) {
        fromRegion_ = named(new QPushButton("Take the Drawn Region"), accessibleName() + " take region");
        fromRegion_->setToolTip("Show this step's input, draw a box in the slices, then click here");
        connect(fromRegion_, &QPushButton::clicked, this, &StepCard::takeRegion);
        form->addWidget(fromRegion_, form->rowCount(), 0, 1, 2);
    }
    if (std::ranges::any_of(parameters, &Parameter::advanced)) {
        more_ = named(new QToolButton, accessibleName() + " more");
        more_->setObjectName("more");
        more_->setCheckable(true);
        more_->setChecked(std::ranges::any_of(parameters, [this](const Parameter& parameter) {
            return parameter.advanced && step_.value(parameter.name) != parameter.initial;
        }));
        connect(more_, &QToolButton::toggled, this, &StepCard::sync);
        form->addWidget(more_, form->rowCount(), 0, 1, 2, Qt::AlignLeft);
    }
    addRows(true);
    return body;
}

ParameterControl::Binding StepCard::bindingOf(const Parameter& parameter) {
    return {results_,  tasks_,
            index_,    step_,
            parameter, [this, &parameter](const std::function<Step()>& changed) { change(parameter, changed); }};
}

void StepCard::change(const Parameter& parameter, const std::function<Step()>& changed) {
    // A half-typed number is entered when its field is hidden, which may be in the middle of Undo or Redo.
    if (retired_ || syncing_) {
        return;
    }
    try {
        document_.changeRecipe("Change " + captionOf(parameter),
                               [&](Recipe& recipe) { recipe.step(index_) = changed(); });
    } catch (const Error& error) {
        refuse(error);
    }
}

void StepCard::refuse(const Error& error) {
    refusal_ = error.what();
    sync();
}

void StepCard::sync() {
    // Signals of one change arrive in turn, so the list may have changed before the panel has retired this card.
    if (retired_ || index_ >= document_.steps().size() || &document_.steps()[index_].operation() != &operation_) {
        return;
    }
    const QScopedValueRollback guard(syncing_, true);
    if (step_ != document_.steps()[index_]) {
        step_ = document_.steps()[index_];
        refusal_.clear();
    }
    syncHeader();
    for (const Row& row : rows_) {
        const bool visible = shows(*row.parameter);
        row.caption->setVisible(visible);
        row.control->setVisible(visible);
        if (visible) {
            row.control->sync();
        }
    }
    if (more_ != nullptr) {
        more_->setText(more_->isChecked() ? "Fewer options" : "More options");
    }
    if (fromRegion_ != nullptr) {
        fromRegion_->setEnabled(document_.roi().boxOn(document_.inputOf(index_).info()).has_value());
    }
    if (histogram_ != nullptr) {
        syncHistogram();
    }
    const auto& problem = document_.problem();
    problem_->setText(problem && problem->index() == index_ && refusal_.isEmpty() ? withoutFlags(problem->what())
                                                                                  : refusal_);
    problem_->setVisible(!problem_->text().isEmpty());
    setLook(problem_, "role",
            operation_.marks && refusal_.isEmpty() ? "caution" : "danger");  // Mostly it just waits for them.
    const Pipeline& pipeline = document_.pipeline();
    warning_->setText(index_ < pipeline.lastStage() ? warningsText(pipeline.warningsAt(index_ + 1)) : QString());
    warning_->setVisible(!warning_->text().isEmpty());
}

void StepCard::syncHeader() {
    const bool hasControls =
        step_.enabled &&
        (more_ != nullptr || std::ranges::any_of(rows_, [this](const Row& row) { return shows(*row.parameter); }));
    showQuietly(enabled_, step_.enabled);
    down_->setEnabled(index_ + 1 < document_.steps().size());
    fold_->setEnabled(hasControls);
    body_->setVisible(hasControls && !folded_);
    summary_->setText(folded_ ? summaryOf(document_, index_) : QString());
    summary_->setToolTip(folded_ ? plainTip(summary_->text()) : QString());
    for (QWidget* tool : tools_) {
        tool->setVisible(!folded_ || !hasControls);
    }
    setLook(this, "shown", document_.drawnStep().value_or(document_.stage() - 1) == index_);
}

void StepCard::showStep(bool folded) {
    if (std::exchange(folded_, folded) != folded) {
        fold_->setIcon(themedIcon(folded ? "folded" : "unfolded"));
    }
    sync();
}

bool StepCard::shows(const Parameter& parameter) const {
    if (parameter.kind == Parameter::Kind::Stage) {  // The first step has only the input to take.
        return index_ > 0 || step_.value(parameter.name) != Value();
    }
    return step_.uses(parameter) && (!parameter.advanced || more_->isChecked());
}

void StepCard::syncHistogram() {
    std::vector<double> values;
    handled_.clear();
    for (const Parameter& parameter : operation_.parameters) {
        const std::optional<double> number = bindingOf(parameter).numberInEffect();
        if (parameter.scale == Parameter::Scale::Intensity && number && shows(parameter)) {
            handled_.push_back(&parameter);
            values.push_back(*number);
        }
    }
    if (const Statistics* statistics = bindingOf(operation_.parameters.front()).inputStatistics()) {
        histogram_->setHistogram(statistics->histogram, false);
    }
    histogram_->setHandles(values);
    const auto first = std::ranges::find_if(operation_.parameters, [&](const Parameter& parameter) {
        return parameter.scale == Parameter::Scale::Intensity && shows(parameter);
    });
    if (handled_.empty() && first != operation_.parameters.end()) {
        handled_.push_back(&*first);  // A click sets it, which gives it a handle.
    }
    histogram_->setVisible(!handled_.empty());
}

void StepCard::retire() {
    retired_ = true;
    hide();
    deleteLater();
}

void StepCard::showStencil() {
    try {
        const std::optional<Grid> stencil = stencilOf(step_, document_.inputOf(index_).info());
        if (!stencil) {
            throw Error("with these values the step has no stencil");
        }
        showGridDialog(this, "Stencil of " + qt(operation_.title), *stencil);
    } catch (const Error& error) {
        refuse(error);
    }
}

void StepCard::takeRegion() {
    const std::optional<Region> box = document_.roi().boxOn(document_.inputOf(index_).info());
    if (!box) {
        return;
    }
    document_.changeRecipe("Take Region", [&](Recipe& recipe) { setRegion(recipe.step(index_), *box); });
    document_.showStage(document_.steps().size());
}

void StepCard::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton) {
        pressedAt_ = event->pos();
    }
}

void StepCard::mouseMoveEvent(QMouseEvent* event) {
    dragging_ =
        dragging_ || (pressedAt_ && (event->pos() - *pressedAt_).manhattanLength() > QApplication::startDragDistance());
    if (dragging_) {
        setCursor(Qt::ClosedHandCursor);
        emit dragged(mapToParent(event->pos()).y(), false);
    }
}

void StepCard::mouseReleaseEvent(QMouseEvent* event) {
    if (!std::exchange(pressedAt_, std::nullopt)) {
        return;
    }
    unsetCursor();
    const bool interrupted = event->source() == Qt::MouseEventSynthesizedByApplication;
    if (std::exchange(dragging_, false)) {
        emit dragged(interrupted ? y() : mapToParent(event->pos()).y(), true);
    } else if (!interrupted && (!body_->isVisible() || event->pos().y() < body_->y())) {
        document_.showStage(index_ + 1);
    }
}

}  // namespace voxlens::gui
