#include <QAbstractButton>
#include <QAbstractSpinBox>
#include <QComboBox>
#include <QCoreApplication>
#include <QEvent>
#include <QFile>
#include <QKeySequence>
#include <QLabel>
#include <QRegularExpression>
#include <QSlider>
#include <QTabBar>
#include <QTest>
#include <algorithm>
#include <functional>
#include <iostream>
#include <random>
#include <set>

#include "gui/document/layer_images.h"
#include "tests/gui/window_fixture.h"

namespace voxlens::gui {
namespace {

int numberFromEnvironment(const char* name, int usual) {
    return qEnvironmentVariableIsSet(name) ? qEnvironmentVariableIntValue(name) : usual;
}

}  // namespace

/// Uses the window at random, and seldom waits for it. MONKEY_SEED and MONKEY_ACTIONS set another or a longer run.
class Monkey : public Window {
protected:
    Monkey() : random_(numberFromEnvironment("MONKEY_SEED", 1)) {
        inputs_ = {
            writeBall(), writeRamp(), writeText("bad.nii", "no image"),
            write("series.npy", {.size = {12, 10, 6}, .channels = 2, .times = 2}, [](const Index3& at, Frame frame) {
                return at[0] * at[1] + at[2] + 40.0 * frame.channel + frame.time;
            })};
    }

    void act() {
        // Dragging a notice's selected text would start an event loop that waits for a real mouse.
        for (QLabel* label : window().findChildren<QLabel*>()) {
            if (label->hasSelectedText()) {
                label->setSelection(0, 0);
            }
        }
        const Session& session = window().session();
        if (session.current() == nullptr || (below(30) == 0 && session.documents().size() < 3)) {
            dropAnyFile();
        } else {
            const std::vector<std::pair<int, std::function<void(Monkey*)>>> habits{
                {10, &Monkey::addAnyStep},         {14, &Monkey::dragAnySlider},
                {8, &Monkey::drawAnything},        {5, &Monkey::changeAnyLayer},
                {10, &Monkey::clickAnyStepButton}, {3, &Monkey::dragAnyStep},
                {3, &Monkey::halfTypeAnyNumber},   {8, &Monkey::chooseInAnyList},
                {12, &Monkey::dragInAnyView},      {6, &Monkey::undo},
                {12, &Monkey::pressAnyKey},        {3, &Monkey::rest},
                {1, &Monkey::exportAndCompare},    {2, &Monkey::exportAndCancel},
                {2, &Monkey::closeInMidCompute},   {1, &Monkey::switchDevice}};
            int luck = below(100);
            std::ranges::find_if(habits, [&](const auto& habit) { return (luck -= habit.first) < 0; })->second(this);
        }
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }

    /// The kinds of action that have taken effect.
    const std::set<std::string>& deeds() const { return deeds_; }

    /// Compares the painted slices and the 3D view's voxels with those of a new engine that has seen only the outcome.
    void expectFreshViews() {
        while (window().session().current() == nullptr) {
            dropAnyFile();
        }
        SCOPED_TRACE(stepsText().toStdString());
        results().setPaused(false);
        document().changeView([](ViewState& view) { view.tool = Tool::Navigate; });  // Tools draw at the pointer.
        settle();
        const DocumentState state = document().state();
        Document copy(state);
        Worker worker({.device = std::to_string(window().session().device().value_or(DeviceInfo()).index)});
        Results fresh(copy, worker, window().session().byteLimit());
        for (int plane = 0; plane < planeCount; ++plane) {
            if (QWidget* used = lookFor(QString("Slice view %1").arg(plane + 1))) {
                SliceView view(fresh, plane);
                view.setAttribute(Qt::WA_DontShowOnScreen);
                view.resize(used->size());
                view.show();
                waitUntil([&] { return fresh.preview().slice(plane).result && fresh.settled(); }, "the fresh slice");
                for (const auto& contrast : state.contrasts) {  // Levels depend on what was shown earlier, by design.
                    copy.changeContrast(contrast.first, [&](ContrastMemory& memory) { memory = contrast.second; });
                }
                EXPECT_TRUE(view.grab().toImage() == used->grab().toImage()) << "plane " << plane;
            }
        }
        if (const auto* view = qobject_cast<VolumeView*>(lookFor("3D view"))) {
            ASSERT_TRUE(view->shownScene().subject());
            const DisplayVolume& drawn = *view->shownScene().subject();
            fresh.wholeFrame().setVolumeLimits({.still = 1 << 24, .live = 1 << 20});
            waitUntil([&] { return fresh.settled(); }, "the fresh volume");
            const DisplayVolumePtr expected = Scene{.volumes = fresh.wholeFrame().volumes()}.subject();
            EXPECT_TRUE(!drawn.estimate && expected && sameVoxels(expected->codes, drawn.codes));
        }
    }

    /// Closes every image and notice, and counts the widgets that the window still holds.
    qsizetype widgetsOnceEmptied() {
        while (window().session().current() != nullptr) {
            pressKeys(QString("Ctrl+W"));
        }
        settle();
        while (lookFor("Dismiss") != nullptr) {
            click("Dismiss");
        }
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        qsizetype count = window().findChildren<QWidget*>().size();
        for (const QTabBar* spare : window().findChildren<QTabBar*>(Qt::FindDirectChildrenOnly)) {
            count -= 1 + spare->findChildren<QWidget*>().size();  // Qt keeps the docks' tab bars for later.
        }
        return count;
    }

private:
    int below(qsizetype count) { return static_cast<int>(random_() % count); }

    template <class Widget>
    Widget* any(const QString& namePattern) {
        QList<Widget*> found = window().findChildren<Widget*>();
        found.removeIf([pattern = QRegularExpression(namePattern)](const Widget* widget) {
            return !widget->isVisible() || !widget->isEnabled() || !widget->accessibleName().contains(pattern);
        });
        return found.isEmpty() ? nullptr : found[below(found.size())];
    }

    QPointF somewhereIn(const QWidget* widget) { return QPoint(below(widget->width()), below(widget->height())); }

    void note(const std::string& deed, bool done = true) {
        if (done) {
            deeds_.insert(deed);
        }
    }

    void rest() { settle(); }

    void waitForTasks() {
        waitUntil([this] { return window().session().tasks().running().empty(); }, "a file");
    }

    void dropAnyFile() {
        drop({inputs_[below(inputs_.size())]});
        waitForTasks();
        note("drop", window().session().current() != nullptr);
    }

    void addAnyStep() {
        // Each operation compiles programs for each voxel type, so only a long run tries them all.
        const QStringList few{"erode", "dilate", "gaussian", "laplacian", "classify", "threshold"};
        const bool all = qEnvironmentVariableIsSet("MONKEY_ACTIONS");
        if (document().steps().size() < 4) {
            addStep(all ? qt(operations()[below(std::ssize(operations()))].name) : few[below(few.size())]);
        }
    }

    void dragAnySlider() {
        if (auto* slider = any<QSlider>(".")) {
            const int reach =
                slider->accessibleName().startsWith("Step") ? std::min(8, slider->maximum()) : slider->maximum();
            const QString earlier = stepsText();
            dragSlider(slider->accessibleName(), below(reach + 1));
            note("drag", stepsText() != earlier);
        }
    }

    void dragAnyStep() {
        if (QWidget* card = any<QWidget>("^Step \\d$")) {
            const QString earlier = stepsText();
            const QPoint end(60, below(2) == 0 ? 0 : window().height() - 1);
            press(card, {60, 14});
            moveTo(&window(), end);
            release(&window(), end);
            note("reorder", stepsText() != earlier);
        }
    }

    void halfTypeAnyNumber() {
        if (auto* field = any<QAbstractSpinBox>("^Step ")) {
            field->setFocus();
            field->selectAll();
            QTest::keyClicks(field, QString::number(below(4)));
        }
    }

    void undo() {
        const int earlier = document().history().index();
        pressKeys(QKeySequence::Undo);
        note("undo", document().history().index() < earlier);
    }

    void clickAnyStepButton() {
        if (const auto* button = any<QWidget>("^Input$|^Step \\d (on|title|move up|move down|remove|more|.* "
                                              "linked|take region)$|^Use |^Maximise|^Dismiss$|^Cancel or")) {
            click(button->accessibleName());
        }
    }

    void chooseInAnyList() {
        if (const auto* combo =
                any<QComboBox>("^Step \\d (shape|axes|.* unit)$|^Channel$|^Colour map$|^CT|^Layer |^Paint with")) {
            choose(combo->accessibleName(), combo->itemText(below(combo->count())));
        }
    }

    void dragInAnyView() {
        if (auto* view = any<QWidget>("^Slice view|^3D view$|[Hh]istogram$")) {
            turnWheel(view, somewhereIn(view), below(5) - 2, below(2) == 0 ? Qt::ControlModifier : Qt::NoModifier);
            const QPointF from = somewhereIn(view);
            drag(view, from, somewhereIn(view), below(6) == 0 ? Qt::RightButton : Qt::LeftButton);
        }
    }

    void drawAnything() {
        const Tool tool =
            static_cast<Tool>(below(2) == 0 ? static_cast<int>(Tool::Brush) : below(static_cast<int>(Tool::Split) + 1));
        if (auto* view = any<QWidget>("^Slice view"); view != nullptr && document().steps().size() < 6) {
            document().changeView([tool](ViewState& state) { state.tool = tool; });
            const Recipe earlier = document().recipe();
            const QPointF from = somewhereIn(view);
            drag(view, from, somewhereIn(view));
            note("edit", document().recipe() != earlier);
            if (const auto* option = any<QWidget>(
                    "^Brush in 3D$|^Only within|^Interpolate$|strokes (doubts|remove miss)$|classes \\d$")) {
                click(option->accessibleName());
            }
        }
    }

    void changeAnyLayer() {
        const std::size_t earlier = document().layers().size();
        if (earlier < 5 && below(3) == 0) {
            drop({inputs_[below(inputs_.size())]}, nullptr, "As a Layer");
            waitForTasks();
        } else if (earlier < 5 && below(2) == 0) {
            window().session().attempt([this] {
                addLayer(document(), {document().recipe().idOf(below(static_cast<qsizetype>(document().stage()) + 1))});
            });
        } else if (const auto* button = any<QAbstractButton>(" the layer|layer's|^Oblique")) {
            click(button->accessibleName());
        }
        note("layer", document().layers().size() > earlier);
        const Layer& layer = document().layers()[below(std::ssize(document().layers()))];
        changeLayer(document(), layer.id, [this](Layer& changed) { changed.visible = below(4) > 0; });
    }

    void pressAnyKey() {
        const QStringList keys = QString("Ctrl+Y Ctrl+Y Ctrl+Tab Ctrl+0 Ctrl+Shift+A S D Y A C V V B E R O").split(' ');
        pressKeys(keys[below(keys.size())]);
    }

    bool startExport() {
        pressKeys(Qt::Key_Tab);  // Enters a half-typed number, which may be what spoils a step.
        if (document().problem()) {
            return false;
        }
        QFile::remove(file("result.npy"));
        click("Export");
        answerFileDialog(file("result.npy"));
        return true;
    }

    void exportAndCompare() {
        if (startExport()) {
            waitForTasks();
            const Pipeline& all = document().pipeline();
            EXPECT_TRUE(sameVoxels(voxelsOf(file("result.npy")), Engine().compute(all, {}, all.info().region())))
                << stepsText().toStdString();
            note("export");
        }
    }

    void exportAndCancel() {
        if (startExport()) {
            if (auto* cancel = qobject_cast<QAbstractButton*>(lookFor("Cancel or resume"))) {
                cancel->click();  // A real click would give so small an export the time to finish.
            }
            waitForTasks();
            note("cancel", !QFile::exists(file("result.npy")));
        }
    }

    void closeInMidCompute() {
        document().addStep(Step("dilate"));
        note("close in mid-compute", results().preview().lane().busy());
        window().session().close(window().session().currentIndex());
    }

    void switchDevice() {
        const DeviceInfo device = listDevices().at(below(std::ssize(listDevices())));
        pickMenu({"Tools", "Device", (device.gpu ? "GPU · " : "CPU · ") + qt(device.name)});
        note("switch device");
    }

    std::set<std::string> deeds_;
    std::mt19937 random_;
    QStringList inputs_;
};

TEST_F(Monkey, LeavesTheWindowShowingWhatAFreshComputationGives_AndLeaksNothing) {
    constexpr double growthLimitMiB = 200;  // Most of it is room for the programs that are still being compiled.
    const int actions = numberFromEnvironment("MONKEY_ACTIONS", 300);
    const qsizetype widgets = widgetsOnceEmptied();
    double halfwayMiB = 0;
    for (int action = 1; action <= actions; ++action) {
        SCOPED_TRACE("action " + std::to_string(action));
        act();
        if (action % 100 == 0) {
            expectFreshViews();
        }
        if (action == (actions + 1) / 2) {
            halfwayMiB = residentMiB();
        }
        if (action % 1000 == 0) {
            std::cout << action << " actions, " << residentMiB() << " MiB resident" << std::endl;
        }
    }
    const std::set<std::string> wanted{"drop",          "drag",   "reorder", "undo",
                                       "switch device", "cancel", "export",  "close in mid-compute",
                                       "edit",          "layer"};
    for (int extra = 0; extra < 1000 && deeds() != wanted; ++extra) {  // A short run may miss a rare one by chance.
        act();
    }
    EXPECT_EQ(deeds(), wanted);
    expectFreshViews();
    EXPECT_EQ(widgetsOnceEmptied(), widgets);
    const double growthMiB = residentMiB() - halfwayMiB;
    std::cout << "The second half added " << growthMiB << " MiB" << std::endl;
    EXPECT_LT(growthMiB, growthLimitMiB);
}

}  // namespace voxlens::gui
