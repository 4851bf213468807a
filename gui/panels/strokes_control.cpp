#include <QCheckBox>
#include <QPushButton>
#include <QVBoxLayout>

#include "gui/display/wording.h"
#include "gui/panels/drawing_controls.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/layouts.h"
#include "io/image_writer.h"

namespace voxlens::gui {
namespace {

class StrokesControl final : public ParameterControl {
public:
    explicit StrokesControl(const Binding& bound)
        : ParameterControl(bound),
          count_(named(plainLabel(), binding.name())),
          save_(iconButton("export", "Save the marks of step " + QString::number(binding.index + 1))),
          clear_(iconButton("close", "Clear " + binding.name())),
          doubts_(named(new QCheckBox("Show where it is unsure"), binding.name() + " doubts")),
          misses_(named(plainLabel({}, "caution"), binding.name() + " misses")),
          show_(named(new QPushButton("Go to It"), binding.name() + " show miss")),
          drop_(named(new QPushButton("Remove It"), binding.name() + " remove miss")),
          missRow_(inEqualRow({show_, drop_})) {
        QToolButton* brush = iconButton("brush", "Paint in step " + QString::number(binding.index + 1));
        line_ = inRow({count_, brush, save_, clear_});
        misses_->setWordWrap(true);
        stack({line_, doubts_, misses_, missRow_});
        doubts_->setVisible(static_cast<bool>(binding.step.operation().doubts));
        connect(brush, &QToolButton::clicked, this, [this] { takeBrushFor(binding); });
        connect(save_, &QToolButton::clicked, this, [this] { saveMarks(); });
        connect(clear_, &QToolButton::clicked, this, [this] { binding.commit({}); });
        connect(doubts_, &QCheckBox::toggled, this,
                [this](bool on) { binding.document().changeView([on](ViewState& view) { view.showsDoubts = on; }); });
        connect(show_, &QPushButton::clicked, this, [this] { showMiss(); });
        connect(drop_, &QPushButton::clicked, this, [this] {
            binding.commit(binding.step.strokes()->filtered([this](std::size_t index) { return index != firstMiss_; }));
        });
    }

    bool takeCaption(QLabel* caption) override {
        caption->setMinimumWidth(captionWidth + 2);
        static_cast<QBoxLayout*>(line_->layout())->insertWidget(0, caption);
        return true;
    }

    void sync() override {
        const Strokes* strokes = binding.step.strokes();
        const std::size_t count = strokes != nullptr ? strokes->size() : 0;
        count_->setText(count == 0 ? "none" : countText(static_cast<std::int64_t>(count)));
        clear_->setVisible(count > 0);
        save_->setVisible(count > 0 && binding.step.operation().marks);
        showQuietly(doubts_, binding.document().view().showsDoubts);

        const Findings* found = count > 0 ? binding.results.wholeFrame().findings(binding.index) : nullptr;
        missRow_->setEnabled(found != nullptr);
        if (found == nullptr && count > 0 && binding.document().inGesture()) {
            return;  // The card keeps its height under a slider.
        }
        const bool any = found != nullptr && !found->empty();
        misses_->setVisible(any);
        missRow_->setVisible(any);
        if (any) {
            firstMiss_ =
                static_cast<std::size_t>(std::ranges::min_element(*found, {}, &Findings::value_type::second)->second);
            const QString kind = strokeKindNames.at(static_cast<std::size_t>((*strokes)[firstMiss_].stroke.kind));
            const QString others = found->size() > 1 ? QString(" %1 strokes are like that.").arg(found->size()) : "";
            misses_->setText(
                QString("Stroke %1 (%2) finds nothing to act on, and does nothing.").arg(firstMiss_ + 1).arg(kind) +
                others);
        } else if (found != nullptr || count == 0) {
            emit binding.results.outdated(qt(binding.step.operation().name) + ": stroke ");
        }
    }

private:
    void showMiss() {
        Document& document = binding.document();
        const Step step = binding.step;
        const Stroke stroke = document.inputOf(binding.index).argumentsOf(step).strokes()[firstMiss_].stroke;
        document.showStage(binding.index + 1);
        document.changeView([&](ViewState& view) { view.time = stroke.frame.time; });
        if (!stroke.points.empty()) {
            document.jumpTo(stroke.points[stroke.kind == Stroke::Kind::Split ? stroke.points.size() / 2 : 0]);
        }
    }

    void saveMarks() {
        saveFromCard(this, binding, {"Save the Marks", exportFilters(), "-marks.tif"},
                     [](Engine& engine, const Pipeline& input, const Step& step, const std::filesystem::path& path,
                        const Progress& progress) {
                         const Pipeline marks(step.operation().marks(input.result(), input.argumentsOf(step)));
                         writeImage(*engine.imageOf(marks), path, {.overwrite = true}, progress);
                     });
    }

    QLabel* count_;
    QToolButton* save_;
    QToolButton* clear_;
    QCheckBox* doubts_;
    QLabel* misses_;
    QPushButton* show_;
    QPushButton* drop_;
    QWidget* missRow_;
    QWidget* line_;
    std::size_t firstMiss_ = 0;
};

}  // namespace

ParameterControl* createStrokesControl(const ParameterControl::Binding& binding) {
    return new StrokesControl(binding);
}

}  // namespace voxlens::gui
