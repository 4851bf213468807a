#include "gui/widgets/controls.h"

#include <QBoxLayout>
#include <QEvent>
#include <QFrame>
#include <QLayout>
#include <QRegularExpression>
#include <QSignalBlocker>
#include <QSizePolicy>
#include <QStyle>
#include <QStyledItemDelegate>
#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "gui/display/wording.h"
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

void collectFocusable(QLayout* layout, QList<QWidget*>& found) {
    for (int index = 0; layout != nullptr && index < layout->count(); ++index) {
        QWidget* widget = layout->itemAt(index)->widget();
        if (const auto* area = qobject_cast<QScrollArea*>(widget)) {
            collectFocusable(area->widget()->layout(), found);
        } else if (widget != nullptr && (widget->focusPolicy() & Qt::TabFocus) != 0) {
            found << widget;
        } else {
            collectFocusable(widget != nullptr ? widget->layout() : layout->itemAt(index)->layout(), found);
        }
    }
}

std::optional<double> typedNumber(QString text) {
    bool valid = false;
    const double number = text.replace(',', '.').toDouble(&valid);
    return valid && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

}  // namespace

QLabel* plainLabel(const QString& text, const char* role) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setProperty("role", role);
    return label;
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

QComboBox* compactCombo(const QString& name) {
    auto* combo = named(new QComboBox, name);
    combo->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    combo->setMinimumContentsLength(3);
    combo->setItemDelegate(new QStyledItemDelegate(combo));
    combo->setMaxVisibleItems(16);
    new WheelGuard(combo);
    return combo;
}

QSlider* compactSlider(const QString& name) {
    auto* slider = named(new QSlider(Qt::Horizontal), name);
    new WheelGuard(slider);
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

QGridLayout* formLayout(QWidget* parent) {
    auto* form = new QGridLayout(parent);
    form->setContentsMargins(0, 0, 0, 0);
    form->setHorizontalSpacing(8);
    form->setVerticalSpacing(6);
    form->setColumnMinimumWidth(0, 62);
    form->setColumnStretch(1, 1);
    return form;
}

QLabel* addRow(QGridLayout* form, const QString& caption, QWidget* control) {
    QLabel* label = plainLabel(caption, "muted");
    label->setFixedHeight(24);
    const int row = form->rowCount();
    form->addWidget(label, row, 0, Qt::AlignTop);
    form->addWidget(control, row, 1);
    return label;
}

QWidget* inRow(const QList<QWidget*>& controls, int stretched) {
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(6);
    for (QWidget* control : controls) {
        layout->addWidget(control, control == controls[stretched] ? 1 : 0);
    }
    return row;
}

QScrollArea* scrolling(QWidget* content) {
    auto* area = new QScrollArea;
    area->setWidget(content);
    area->setWidgetResizable(true);
    area->setFrameShape(QFrame::NoFrame);
    area->setFocusPolicy(Qt::NoFocus);
    return area;
}

NumberField::NumberField(const QString& name) {
    setAccessibleName(name);
    setDecimals(30);
    setRange(std::numeric_limits<double>::lowest(), std::numeric_limits<double>::max());
    setKeyboardTracking(false);
    setButtonSymbols(NoButtons);
    setAlignment(Qt::AlignRight);
    new WheelGuard(this);
}

void NumberField::showQuietly(double number) {
    const QSignalBlocker blocker(this);
    if (number != value()) {
        setValue(number);
    }
}

QSize NumberField::sizeHint() const {
    return {56, 24};
}

QString NumberField::textFromValue(double number) const {
    return numberText(number);
}

double NumberField::valueFromText(const QString& text) const {
    // Leaving the field must not round the value to the digits on show.
    return text == textFromValue(value()) ? value() : typedNumber(text).value_or(value());
}

QValidator::State NumberField::validate(QString& text, int& /*position*/) const {
    static const QRegularExpression partial("^[-+]?\\d*[.,]?\\d*([eE][-+]?\\d*)?$");
    if (!partial.match(text).hasMatch()) {
        return QValidator::Invalid;
    }
    const double number = valueFromText(text);
    return typedNumber(text) && number >= minimum() && number <= maximum() ? QValidator::Acceptable
                                                                           : QValidator::Intermediate;
}

void NumberField::fixup(QString& text) const {
    text = QString::number(std::clamp(valueFromText(text), minimum(), maximum()), 'g', 15);
}

void makeDragOneGesture(QSlider* slider, const std::function<void(bool)>& held) {
    new PressWatcher(slider, held);
}

QWidget* orderTabsByLayout(QWidget* container) {
    QList<QWidget*> controls;
    collectFocusable(container->layout(), controls);
    for (qsizetype index = 1; index < controls.size(); ++index) {
        QWidget::setTabOrder(controls[index - 1], controls[index]);
    }
    return controls.value(0);
}

QWidget* inEqualRow(const QList<QWidget*>& controls) {
    QWidget* row = inRow(controls);
    for (int index = 0; index < controls.size(); ++index) {
        controls[index]->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        static_cast<QBoxLayout*>(row->layout())->setStretch(index, 1);
    }
    return row;
}

}  // namespace voxlens::gui
