#include "gui/widgets/controls.h"

#include <QAbstractItemView>
#include <QCoreApplication>
#include <QEvent>
#include <QMouseEvent>
#include <QPainter>
#include <QRegularExpression>
#include <QSignalBlocker>
#include <QStyle>
#include <QStyledItemDelegate>

#include "gui/widgets/theme.h"

namespace voxlens::gui {
namespace {

class WheelGuard final : public QObject {
public:
    explicit WheelGuard(QWidget* control) : QObject(control) {
        control->setFocusPolicy(Qt::StrongFocus);
        control->installEventFilter(this);
    }

    bool eventFilter(QObject* control, QEvent* event) override {
        const bool passOn = event->type() == QEvent::Wheel && !static_cast<QWidget*>(control)->hasFocus();
        if (passOn) {
            event->ignore();
        }
        return passOn;
    }
};

class DragGuard final : public QObject {
public:
    explicit DragGuard(QWidget* widget) : QObject(widget) { widget->installEventFilter(this); }

    bool eventFilter(QObject* widget, QEvent* event) override {
        const QEvent::Type type = event->type();
        bool lost = type == QEvent::WindowBlocked || type == QEvent::WindowDeactivate;
        if (type == QEvent::MouseButtonPress || type == QEvent::MouseButtonDblClick ||
            type == QEvent::MouseButtonRelease || type == QEvent::MouseMove) {
            const auto& mouse = static_cast<QMouseEvent&>(*event);
            lost = type == QEvent::MouseMove && mouse.buttons() == Qt::NoButton;
            if (!lost) {
                position_ = mouse.position();
                held_ = type == QEvent::MouseMove         ? held_
                        : mouse.buttons() == Qt::NoButton ? Qt::NoButton
                                                          : mouse.button();
            }
        }
        if (lost && held_ != Qt::NoButton) {
            QMouseEvent release(QEvent::MouseButtonRelease, position_, position_,
                                static_cast<QWidget*>(widget)->mapToGlobal(position_), held_, {}, {},
                                Qt::MouseEventSynthesizedByApplication);
            QCoreApplication::sendEvent(widget, &release);
        }
        return false;
    }

private:
    Qt::MouseButton held_ = Qt::NoButton;
    QPointF position_;
};

class ElidedLabel final : public QLabel {
public:
    QSize minimumSizeHint() const override { return {0, QLabel::minimumSizeHint().height()}; }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        static const QRegularExpression cutNumber("[-\\d.]+(?=…$)");  // 3… must not stand for 30.
        QPainter painter(this);
        style()->drawItemText(&painter, rect(), static_cast<int>(alignment()), palette(), isEnabled(),
                              fontMetrics().elidedText(text(), Qt::ElideRight, width() + 1).remove(cutNumber),
                              foregroundRole());
    }
};

QLabel* dressed(QLabel* label, const QString& text, const char* role) {
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setProperty("role", role);
    return label;
}

/// Unlike sliderPressed, this comes before the jump that a click in the groove makes.
class PressWatcher final : public QObject {
public:
    PressWatcher(QSlider* slider, std::function<void(bool)> held) : QObject(slider), held_(std::move(held)) {
        slider->installEventFilter(this);
    }

    bool eventFilter(QObject* /*slider*/, QEvent* event) override {
        const bool pressed = event->type() == QEvent::MouseButtonPress || event->type() == QEvent::MouseButtonDblClick;
        if (pressed || event->type() == QEvent::MouseButtonRelease) {
            held_(pressed);
        }
        return false;
    }

private:
    std::function<void(bool)> held_;
};

}  // namespace

QLabel* plainLabel(const QString& text, const char* role) {
    return dressed(new QLabel, text, role);
}

QLabel* elidedLabel(const QString& text, const char* role) {
    return dressed(new ElidedLabel, text, role);
}

QString plainTip(const QString& text) {
    return Qt::convertFromPlainText(text, Qt::WhiteSpaceNormal);
}

QString withoutMnemonics(QString text) {
    return text.replace('&', "&&");
}

QString plainTitle(QString text) {
    return text.replace("[*]", "[*][*]");
}

QToolButton* iconButton(const QString& icon, const QString& name) {
    auto* button = named(new QToolButton, name);
    button->setIcon(themedIcon(icon));
    button->setIconSize({16, 16});
    button->setToolTip(name);
    return button;
}

void guardWheel(QWidget* control) {
    new WheelGuard(control);
}

void guardDrag(QWidget* widget) {
    new DragGuard(widget);
}

namespace {

/// Its list is as wide as the entries need, however narrow the box is.
class WideListCombo final : public QComboBox {
public:
    void showPopup() override {
        view()->setMinimumWidth(std::min(view()->sizeHintForColumn(0) + 36, 600));
        QComboBox::showPopup();
    }
};

}  // namespace

QComboBox* compactCombo(const QString& name) {
    auto* combo = named(new WideListCombo, name);
    combo->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    combo->setMinimumContentsLength(3);
    combo->setItemDelegate(new QStyledItemDelegate(combo));
    combo->setMaxVisibleItems(16);
    guardWheel(combo);
    return combo;
}

QSpinBox* wholeNumberField(const QString& name, int least, int most, int value, const QString& suffix) {
    auto* field = named(new QSpinBox, name);
    field->setRange(least, most);
    field->setValue(value);
    field->setSuffix(suffix);
    return field;
}

QSlider* compactSlider(const QString& name) {
    auto* slider = named(new QSlider(Qt::Horizontal), name);
    guardWheel(slider);
    guardDrag(slider);
    return slider;
}

void showQuietly(QAbstractSlider* slider, int value) {
    const QSignalBlocker blocker(slider);
    if (slider->value() != value) {
        slider->setValue(value);
    }
}

void showQuietly(QAbstractButton* button, bool checked) {
    const QSignalBlocker blocker(button);
    button->setChecked(checked);
}

void setLook(QWidget* widget, const char* property, const QVariant& value) {
    if (widget->property(property) != value) {
        widget->setProperty(property, value);
        widget->style()->unpolish(widget);
        widget->style()->polish(widget);
        widget->update();
    }
}

void makeDragOneGesture(QSlider* slider, const std::function<void(bool)>& held) {
    new PressWatcher(slider, held);
}

}  // namespace voxlens::gui
