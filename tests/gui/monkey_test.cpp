#include <QComboBox>
#include <QCoreApplication>
#include <QEvent>
#include <QFile>
#include <QRegularExpression>
#include <QSlider>
#include <algorithm>
#include <functional>
#include <iostream>
#include <random>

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
        Session& session = window().session();
        if (session.current() == nullptr || (below(30) == 0 && session.documents().size() < 3)) {
            drop({inputs_[below(inputs_.size())]});
            waitUntil([&] { return session.tasks().running().empty(); }, "the file");
            return;
        }
        const std::vector<std::pair<int, std::function<void()>>> habits{
            {10, [this] { addAnyStep(); }},
            {25, [this] { dragAnySlider(); }},
            {12, [this] { clickAnyStepButton(); }},
            {8, [this] { chooseInAnyList(); }},
            {16, [this] { dragInAnyView(); }},
            {22, [this] { pressAnyKey(); }},
            {3, [this] { settle(); }},
            {2, [this] { exportAndPerhapsCancel(); }},
            {1, [this] { pressKeys(QString("Ctrl+W")); }},
            {1, [this, &session] { session.useDevice(std::to_string(below(std::ssize(listDevices())))); }}};
        int luck = below(100);
        std::ranges::find_if(habits, [&](const auto& habit) { return (luck -= habit.first) < 0; })->second();
    }

    int below(qsizetype count) { return static_cast<int>(random_() % count); }

private:
    template <class Widget>
    Widget* any(const QString& namePattern) {
        QList<Widget*> found = window().findChildren<Widget*>();
        found.removeIf([pattern = QRegularExpression(namePattern)](const Widget* widget) {
            return !widget->isVisible() || !widget->isEnabled() || !widget->accessibleName().contains(pattern);
        });
        return found.isEmpty() ? nullptr : found[below(found.size())];
    }

    QPointF somewhereIn(const QWidget* widget) { return QPoint(below(widget->width()), below(widget->height())); }

    void addAnyStep() {
        // Each operation compiles programs for each voxel type, so only a long run tries them all.
        const QStringList few{"erode", "dilate", "gaussian", "laplacian"};
        const bool all = qEnvironmentVariableIsSet("MONKEY_ACTIONS");
        if (document().steps().size() < 4) {
            addStep(all ? qt(operations()[below(std::ssize(operations()))].name) : few[below(few.size())]);
        }
    }

    void dragAnySlider() {
        if (auto* slider = any<QSlider>(".")) {
            const int reach =
                slider->accessibleName().startsWith("Step") ? std::min(8, slider->maximum()) : slider->maximum();
            dragSlider(slider->accessibleName(), below(reach + 1));
        }
    }

    void clickAnyStepButton() {
        if (const auto* button = any<QWidget>("^Input$|^Step \\d (on|title|move up|move down|remove|more|.* "
                                              "linked|take region)$|^Use |^Maximise|^Dismiss$|^Cancel or")) {
            click(button->accessibleName());
        }
    }

    void chooseInAnyList() {
        if (const auto* combo = any<QComboBox>("^Step \\d (shape|axes|.* unit)$|^Channel$|^Colour map$|^CT")) {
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

    void pressAnyKey() {
        const QStringList keys =
            QString("Ctrl+Z Ctrl+Z Ctrl+Z Ctrl+Y Ctrl+Y Ctrl+Tab Ctrl+0 Ctrl+Shift+A S D A C V B E R O").split(' ');
        pressKeys(keys[below(keys.size())]);
    }

    void exportAndPerhapsCancel() {
        if (!document().problem()) {
            QFile::remove(file("result.npy"));
            click("Export");
            answerFileDialog(file("result.npy"));
            if (QWidget* cancel = lookFor("Cancel or resume"); cancel != nullptr && below(2) == 0) {
                click(cancel, cancel->rect().center());
            }
            waitUntil([this] { return window().session().tasks().running().empty(); }, "the export");
        }
    }

    std::mt19937 random_;
    QStringList inputs_;
};

TEST_F(Monkey, LeavesTheWindowShowingWhatAFreshComputationGives) {
    const int actions = numberFromEnvironment("MONKEY_ACTIONS", 250);
    for (int action = 1; action <= actions; ++action) {
        act();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        if (action % 125 == 0 && window().session().current() != nullptr) {
            results().setPaused(false);
            document().changeView([](ViewState& view) {
                view.maximised = -1;
                view.slab = 1;
                view.magnification = 0;
                view.composite = false;
            });
            SCOPED_TRACE("after action " + std::to_string(action) + ", with " + stepsText().toStdString());
            expectSlicesExact();
        }
        if (action % 1000 == 0) {
            std::cout << action << " actions, " << residentMiB() << " MiB resident" << std::endl;
        }
    }
}

}  // namespace voxlens::gui
