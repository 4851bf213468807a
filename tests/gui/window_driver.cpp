#include "tests/gui/window_driver.h"

#include <QAbstractItemView>  // The list of a combo box.
#include <QAbstractSpinBox>
#include <QAction>
#include <QApplication>
#include <QByteArray>
#include <QComboBox>
#include <QCoreApplication>
#include <QCursor>
#include <QDeadlineTimer>
#include <QDialog>
#include <QDragEnterEvent>
#include <QDropEvent>
#include <QEvent>
#include <QEventLoop>
#include <QFile>
#include <QFileDialog>
#include <QFrame>
#include <QIODevice>
#include <QLineEdit>
#include <QMenu>
#include <QMenuBar>
#include <QMimeData>
#include <QRegularExpression>
#include <QScreen>
#include <QScrollArea>
#include <QStyle>
#include <QStyleOptionSlider>
#include <QTest>
#include <QTimer>
#include <QUrl>
#include <QWheelEvent>
#include <QWidgetList>
#include <algorithm>

namespace voxlens::gui {
namespace {

QPoint inWindow(const QWidget* widget, const QPointF& at) {
    return widget->mapTo(widget->window(), at.toPoint());
}

/// Lets layouts catch up and scrolls the widget into sight, as a user would before reaching for it.
void reveal(QWidget* widget) {
    for (int pass = 0; pass < 8; ++pass) {
        QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    }
    for (QWidget* parent = widget->parentWidget(); parent != nullptr && !widget->isWindow();
         parent = parent->parentWidget()) {
        if (auto* area = qobject_cast<QScrollArea*>(parent); area != nullptr && area->window() == widget->window()) {
            area->ensureWidgetVisible(widget, 0, 0);
        }
    }
}

QAction* actionNamed(const QList<QAction*>& actions, const QString& text) {
    const auto found = std::ranges::find_if(
        actions, [&](const QAction* action) { return action->text().remove('&').startsWith(text); });
    if (found == actions.end() || !(*found)->isEnabled()) {
        throw std::runtime_error("there is no enabled menu item " + text.toStdString());
    }
    return *found;
}

}  // namespace

WindowDriver::WindowDriver(const QString& stateFolder, const QSize& size, const EngineOptions& engine)
    : window_(engine, stateFolder) {
    window_.resize(size);
    window_.show();
    waitUntil([this] { return window_.windowHandle()->isExposed(); }, "the window");
    // The real pointer stays out of the way, where it sends no events of its own.
    QCursor::setPos(window_.screen()->geometry().bottomRight());
}

Document& WindowDriver::document() {
    return results().document();
}

Results& WindowDriver::results() {
    if (window_.session().results() == nullptr) {
        throw std::runtime_error("no image is open. " + notices().toStdString());
    }
    return *window_.session().results();
}

QWidget* WindowDriver::lookFor(const QString& name) {
    const QWidgetList widgets = QApplication::allWidgets();
    const auto found = std::ranges::find_if(
        widgets, [&](const QWidget* widget) { return widget->accessibleName() == name && widget->isVisible(); });
    return found == widgets.end() ? nullptr : *found;
}

void WindowDriver::waitUntil(const std::function<bool()>& condition, const QString& what) {
    const QDeadlineTimer deadline(180'000);
    QTimer tick;
    tick.start(20);
    QCoreApplication::processEvents();
    while (!condition()) {
        if (deadline.hasExpired()) {
            throw std::runtime_error("waited in vain for " + what.toStdString());
        }
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }
}

void WindowDriver::settle() {
    int calm = 0;  // One pass of the event loop may post the layout that starts more work in the next.
    waitUntil([&] { return (calm = window_.settled() ? calm + 1 : 0) > 3; }, "the window to settle");
}

void WindowDriver::drop(const QStringList& paths, const QWidget* target, const QString& answer) {
    QMimeData files;
    QList<QUrl> urls;
    std::ranges::transform(paths, std::back_inserter(urls), &QUrl::fromLocalFile);
    files.setUrls(urls);
    const QPoint at = target != nullptr ? inWindow(target, target->rect().center()) : window_.rect().center();
    QDragEnterEvent enter(at, Qt::CopyAction, &files, Qt::LeftButton, {});
    QDropEvent letGo(at, Qt::CopyAction, &files, Qt::LeftButton, {});
    QCoreApplication::sendEvent(window_.windowHandle(), &enter);
    QCoreApplication::sendEvent(window_.windowHandle(), &letGo);
    if (auto* button = qobject_cast<QAbstractButton*>(lookFor(answer))) {
        button->click();
    }
}

void WindowDriver::open(const QString& input) {
    if (input.startsWith("sample:")) {
        window_.opening().openFiles({input});
    } else {
        drop({input});
    }
    settle();
}

void WindowDriver::addStep(const QString& search) {
    QWidget* button = find("Add step");
    press(button, button->rect().center());
    reveal(button);  // A warning that arrives in a card while the button is down moves it.
    release(button, button->rect().center());
    type("Search steps", search);
    QCoreApplication::processEvents();
}

void WindowDriver::press(QWidget* widget, const QPointF& at, Qt::MouseButton button) {
    reveal(widget);
    QTest::mousePress(widget->window()->windowHandle(), button, {}, inWindow(widget, at));
}

void WindowDriver::moveTo(QWidget* widget, const QPointF& at) {
    QTest::mouseMove(widget->window()->windowHandle(), inWindow(widget, at));
}

void WindowDriver::release(QWidget* widget, const QPointF& at, Qt::MouseButton button) {
    QTest::mouseRelease(widget->window()->windowHandle(), button, {}, inWindow(widget, at));
}

void WindowDriver::click(QWidget* widget, const QPointF& at, Qt::MouseButton button) {
    reveal(widget);
    QTest::mouseClick(widget->window()->windowHandle(), button, {}, inWindow(widget, at));
}

void WindowDriver::click(const QString& name) {
    QWidget* widget = find(name);
    reveal(widget);
    click(widget, QPointF(std::min(8, widget->width() / 2), widget->height() / 2.0));
}

void WindowDriver::drag(QWidget* widget, const QPointF& from, const QPointF& to, Qt::MouseButton button) {
    constexpr int moves = 4;
    press(widget, from, button);
    for (int move = 1; move <= moves; ++move) {
        moveTo(widget, from + (to - from) * move / moves);
    }
    release(widget, to, button);
}

void WindowDriver::turnWheel(QWidget* widget, const QPointF& at, int notches, Qt::KeyboardModifiers modifiers) {
    QWheelEvent event(inWindow(widget, at), widget->mapToGlobal(at), {}, {0, 120 * notches}, {}, modifiers,
                      Qt::NoScrollPhase, false);
    QCoreApplication::sendEvent(widget->window()->windowHandle(), &event);
}

QPointF WindowDriver::handleAt(const QSlider* slider, int value) {
    QStyleOptionSlider option;
    option.initFrom(slider);
    option.orientation = Qt::Horizontal;
    option.minimum = slider->minimum();
    option.maximum = slider->maximum();
    option.sliderPosition = value;
    return slider->style()->subControlRect(QStyle::CC_Slider, &option, QStyle::SC_SliderHandle, slider).center();
}

void WindowDriver::dragSlider(const QString& name, int to) {
    auto* slider = find<QSlider>(name);
    reveal(slider);
    drag(slider, handleAt(slider, slider->value()), handleAt(slider, to));
}

void WindowDriver::type(const QString& name, const QString& text) {
    QWidget* field = find(name);
    field->setFocus();
    QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(field, text);
    const bool wouldAccept = qobject_cast<QDialog*>(field->window()) != nullptr;
    if (auto* box = qobject_cast<QAbstractSpinBox*>(field); wouldAccept && box != nullptr) {
        QFocusEvent leaving(QEvent::FocusOut);
        QCoreApplication::sendEvent(box, &leaving);
    } else if (!wouldAccept) {
        QTest::keyClick(field, Qt::Key_Return);
    }
}

void WindowDriver::choose(const QString& comboName, const QString& entry) {
    auto* combo = find<QComboBox>(comboName);
    const int row = combo->findText(entry, Qt::MatchStartsWith);
    if (row < 0) {
        throw std::runtime_error((comboName + " does not offer " + entry).toStdString());
    }
    QTest::keyClick(combo, Qt::Key_F4);
    QTest::keyClick(combo->view(), Qt::Key_Home);
    for (int step = 0; step < row; ++step) {
        QTest::keyClick(combo->view(), Qt::Key_Down);
    }
    QTest::keyClick(combo->view(), Qt::Key_Return);
}

QFileDialog* WindowDriver::fileDialog() {
    const auto dialog = [] { return qobject_cast<QFileDialog*>(QApplication::activeModalWidget()); };
    waitUntil([&] { return dialog() != nullptr; }, "a file dialog");
    return dialog();
}

void WindowDriver::answerFileDialog(const QString& path) {
    auto* name = fileDialog()->findChild<QLineEdit*>("fileNameEdit");
    name->setText(path);
    QTest::keyClick(name, Qt::Key_Return);
}

void WindowDriver::pressKeys(const QKeySequence& keys) {
    waitUntil(
        [this] {
            window_.activateWindow();  // There is no window manager to do it.
            return QApplication::activeWindow() == &window_;
        },
        "the keyboard focus");
    QTest::keySequence(window_.windowHandle(), keys);
}

void WindowDriver::pickMenu(const QStringList& path) {
    QMenuBar* bar = window_.menuBar();
    QAction* action = actionNamed(bar->actions(), path.front());
    QTest::mouseClick(bar, Qt::LeftButton, {}, bar->actionGeometry(action).center());
    for (const QString& text : path.mid(1)) {
        QMenu* menu = action->menu();
        waitUntil([menu] { return menu->isVisible(); }, "a menu");
        action = actionNamed(menu->actions(), text);
        QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(action).center());
    }
}

QString WindowDriver::notices() const {
    QStringList texts;
    for (const QFrame* card : window_.findChildren<QFrame*>("notice")) {
        if (card->isVisible()) {
            texts << card->accessibleDescription();
        }
    }
    return texts.join('\n');
}

double residentMiB() {
    QFile status("/proc/self/status");
    const QString text = status.open(QIODevice::ReadOnly) ? status.readAll() : QByteArray();
    return QRegularExpression("VmRSS:\\s*(\\d+)").match(text).captured(1).toDouble() / 1024;
}

}  // namespace voxlens::gui
