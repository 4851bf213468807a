#include "gui/panels/parameter_control.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QFileInfo>
#include <QPointer>
#include <QPushButton>
#include <QToolButton>
#include <algorithm>
#include <optional>
#include <utility>

#include "gui/display/table_wording.h"
#include "gui/display/wording.h"
#include "gui/document/aspects.h"
#include "gui/document/layer_images.h"
#include "gui/document/step_wording.h"
#include "gui/panels/drawing_controls.h"
#include "gui/panels/grid_editor.h"
#include "gui/panels/slider_controls.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/file_choice.h"
#include "gui/widgets/layouts.h"
#include "workflow/recipe_reader.h"

namespace voxlens::gui {
namespace {

class FlagControl final : public ParameterControl {
public:
    explicit FlagControl(const Binding& bound) : ParameterControl(bound), box_(named(new QCheckBox, binding.name())) {
        box_->setFixedHeight(24);
        stack({box_});
        connect(box_, &QCheckBox::toggled, this, [this](bool on) { binding.commit(on); });
    }

    void sync() override { showQuietly(box_, binding.value() == Value(true)); }

private:
    QCheckBox* box_;
};

class ChoiceControl final : public ParameterControl {
public:
    explicit ChoiceControl(const Binding& bound) : ParameterControl(bound), combo_(compactCombo(binding.name())) {
        if (binding.isOptional()) {
            combo_->addItem("—", QString());
        }
        const ImageInfo input = binding.document().inputOf(binding.index).info();
        for (const std::string& choice : binding.parameter.choices) {
            combo_->addItem(binding.parameter.namesColumn ? columnName(choice, input, {})
                                                          : inWordsFor(input, captionOf(binding.parameter, choice)),
                            qt(choice));
        }
        stack({combo_});
        connect(combo_, &QComboBox::activated, this, [this] {
            const std::string choice = combo_->currentData().toString().toStdString();
            binding.commit(choice.empty() ? Value() : Value(choice));
        });
    }

    void sync() override {
        const std::string choice = formatValue(binding.value());
        if (binding.parameter.namesColumn && combo_->findData(qt(choice)) < 0) {  // It names a channel too.
            combo_->addItem(columnName(choice, {}, binding.document().image()->info()), qt(choice));
        }
        combo_->setCurrentIndex(std::max(0, combo_->findData(qt(choice))));
    }

private:
    QComboBox* combo_;
};

class GridControl final : public ParameterControl {
public:
    explicit GridControl(const Binding& bound)
        : ParameterControl(bound),
          edit_(named(new QPushButton, binding.name())),
          clear_(iconButton("close", "Clear " + binding.name())),
          line_(inRow({edit_, clear_})) {
        stack({line_});
        connect(edit_, &QPushButton::clicked, this, [this] { toggleEditor(); });
        connect(clear_, &QToolButton::clicked, this, [this] { binding.commit({}); });
    }

    void sync() override {
        const auto* grid = std::get_if<Grid>(&binding.value());
        edit_->setText(editor_ != nullptr ? "Done"
                       : grid != nullptr  ? "Edit " + sizeText(grid->size)
                                          : "Draw your own");
        clear_->setVisible(grid != nullptr && binding.isOptional());
        if (editor_ != nullptr && std::exchange(edited_, binding.step) != binding.step) {
            editor_->showGrid(startingGrid());
        }
    }

    bool takeCaption(QLabel* caption) override {
        caption->setMinimumWidth(captionWidth + 2);
        static_cast<QBoxLayout*>(line_->layout())->insertWidget(0, caption);
        return true;
    }

private:
    /// The step's own grid, else the one that its other parameters give, to start from.
    Grid startingGrid() const {
        if (const auto* grid = std::get_if<Grid>(&binding.value())) {
            return *grid;
        }
        Grid plain{{3, 3, 1}, std::vector(9, 1.0)};
        try {
            return stencilOf(binding.step, binding.document().inputOf(binding.index).info()).value_or(plain);
        } catch (const Error&) {
            return plain;
        }
    }

    void toggleEditor() {
        if (editor_ != nullptr) {
            editor_->hide();
            std::exchange(editor_, nullptr)->deleteLater();
        } else {
            editor_ = new GridEditor(startingGrid(), true);
            layout()->addWidget(editor_);
            const auto commit = [this](const Grid& grid) {
                binding.change([&] {
                    return withOwnStencil(binding.step, binding.parameter, grid,
                                          binding.document().inputOf(binding.index).info());
                });
            };
            connect(editor_, &GridEditor::edited, this, commit);
            if (binding.step.operation().besideOwnStencil) {  // The other values have to suit the cells on show.
                commit(editor_->grid());
            }
        }
        sync();
    }

    QPushButton* edit_;
    QToolButton* clear_;
    QWidget* line_;
    GridEditor* editor_ = nullptr;
    std::optional<Step> edited_;  ///< The step whose grid the editor shows.
};

class OperandControl final : public ParameterControl {
public:
    explicit OperandControl(const Binding& bound)
        : ParameterControl(bound),
          source_(compactCombo(binding.name())),
          channel_(compactCombo(binding.name() + " channel")) {
        stack({source_, channel_});
        connect(source_, &QComboBox::activated, this, [this] { choose(source_->currentData().toInt()); });
        connect(channel_, &QComboBox::activated, this, [this](int row) {
            Operand changed = operand();
            changed.channel = row == 0 ? std::nullopt : std::optional(row - 1);
            binding.commit(changed);
        });
    }

    void sync() override {
        const Operand now = operand();
        const Document& document = binding.document();
        const bool main = binding.parameter.kind == Parameter::Kind::Stage;
        const Recipe& recipe = document.recipe();
        const std::size_t named = recipe.stageOf(now.step).value_or(0);
        source_->clear();
        if (binding.isOptional()) {
            source_->addItem(main ? "The step before" : "—", unset);
        }
        for (std::size_t stage = 0; stage <= recipe.steps().size(); ++stage) {
            if (stage <= binding.index || stage == named) {  // A move may have left it after this step.
                source_->addItem(stageTitle(document, stage), recipe.idOf(stage));
            }
        }
        if (now.image) {
            source_->addItem(QFileInfo(qt(now.path)).fileName(), currentFile);
        }
        for (const Layer& layer : document.layers()) {
            if (!main && layer.source.image && layer.source.path != now.path) {
                source_->addItem(QFileInfo(qt(layer.source.path)).fileName(), firstLayer - layer.id);
            }
        }
        if (!main) {
            source_->addItem("A file…", otherFile);
        }
        const bool set = std::holds_alternative<Operand>(binding.value());
        source_->setCurrentIndex(source_->findData(!set ? unset : now.image ? currentFile : now.step));

        const ImageInfo info = now.image ? now.image->info() : document.pipeline().upTo(named).info();
        channel_->clear();
        channel_->addItem("Matching channel");
        for (int channel = 0; channel < info.channels; ++channel) {
            channel_->addItem(channelTitle(info, channel));
        }
        channel_->setCurrentIndex(now.channel.value_or(-1) + 1);
        channel_->setVisible(set && !main && (info.channels > 1 || now.channel));
    }

private:
    static constexpr int unset = -1;
    static constexpr int currentFile = -2;
    static constexpr int otherFile = -3;
    static constexpr int firstLayer = -4;  ///< The entries of layers count down from here by identity.

    Operand operand() const {
        const auto* value = std::get_if<Operand>(&binding.value());
        return value != nullptr ? *value : Operand();
    }

    void load(const std::string& path, std::optional<int> channel = {}) {
        binding.tasks.read("Reading the second image", [this, self = QPointer<QObject>(this), &tasks = binding.tasks,
                                                        path, channel](const Progress& progress) {
            std::vector<std::string> warnings;
            Operand loaded = RecipeReader(0, collectInto(warnings)).secondImage(path, progress);
            loaded.channel = channel;
            return [this, self, &tasks, loaded, warnings] {
                if (self) {
                    binding.commit(loaded);
                    tasks.warn(warnings);
                }
            };
        });
    }

    void choose(int entry) {
        if (entry == otherFile) {
            sync();
            chooseFiles(this, {"Choose the Second Image", imageFilters()},
                        [this](const QStringList& paths) { load(pathOf(paths.front()).string()); });
        } else if (const Layer* layer =
                       entry <= firstLayer ? layerOf(binding.document(), firstLayer - entry) : nullptr) {
            load(layer->source.path, operandOf(binding.document(), *layer).channel);  // As a replay will read it.
        } else if (entry != currentFile) {
            binding.commit(entry == unset ? Value() : Value(Operand{entry}));
        }
    }

    QComboBox* source_;
    QComboBox* channel_;
};

}  // namespace

void ParameterControl::Binding::commit(const Value& value) const {
    change([&] {
        Step changed = document().steps().at(index);
        changed.set(parameter.name, value);
        return changed;
    });
}

QString ParameterControl::Binding::name() const {
    return QString("Step %1 %2").arg(index + 1).arg(qt(parameter.name));
}

const Statistics* ParameterControl::Binding::inputStatistics() const {
    const Pipeline input = document().inputOf(index);
    return results.wholeFrame().statisticsOf(input, chosenFrame(input.info(), document().view()));
}

std::optional<double> ParameterControl::Binding::numberInEffect() const {
    if (const auto* number = std::get_if<double>(&value())) {
        return *number;
    }
    const Findings* found = step.operation().find ? results.wholeFrame().findings(index) : nullptr;
    return found != nullptr && found->contains(parameter.name) ? std::optional(found->at(parameter.name))
                                                               : std::nullopt;
}

ParameterControl* ParameterControl::create(const Binding& binding) {
    switch (binding.parameter.kind) {
        case Parameter::Kind::Flag:
            return new FlagControl(binding);
        case Parameter::Kind::Choice:
            return new ChoiceControl(binding);
        case Parameter::Kind::Length:
            return new LengthControl(binding);
        case Parameter::Kind::Grid:
            return new GridControl(binding);
        case Parameter::Kind::Operand:
        case Parameter::Kind::Stage:
            return new OperandControl(binding);
        case Parameter::Kind::Strokes:
            return createStrokesControl(binding);
        case Parameter::Kind::Names:
            return createClassesControl(binding);
        case Parameter::Kind::Model:
            return createModelControl(binding);
        case Parameter::Kind::Integer:
        case Parameter::Kind::Number:
            break;
    }
    return new NumberControl(binding);
}

void ParameterControl::stack(const QList<QWidget*>& rows) {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(4);
    for (QWidget* row : rows) {
        column->addWidget(row);
    }
}

}  // namespace voxlens::gui
