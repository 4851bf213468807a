#include "gui/widgets/number_field.h"

#include <QKeyEvent>
#include <QLineEdit>
#include <QSignalBlocker>
#include <QToolTip>
#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "gui/display/wording.h"
#include "gui/widgets/controls.h"

namespace voxlens::gui {
namespace {

std::optional<double> typedNumber(QString text) {
    bool valid = false;
    const double number = text.replace(',', '.').toDouble(&valid);
    return valid && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

}  // namespace

NumberField::NumberField(const QString& name, int characters) : characters_(characters) {
    setAccessibleName(name);
    setDecimals(30);
    setRange(std::numeric_limits<double>::lowest(), std::numeric_limits<double>::max());
    setKeyboardTracking(false);
    setButtonSymbols(NoButtons);
    setAlignment(Qt::AlignRight);
    guardWheel(this);
}

void NumberField::showQuietly(double number) {
    const QSignalBlocker blocker(this);
    if (std::exchange(blank_, false) || number != value()) {
        setValue(number);
    }
}

void NumberField::showBlank() {
    const QSignalBlocker blocker(this);
    blank_ = true;
    setValue(value());
}

void NumberField::setIncrement(double increment) {
    if (text() == textFromValue(value())) {
        setSingleStep(increment);
    }
}

int NumberField::widthFor(double number) const {
    return fontMetrics().horizontalAdvance(numberText(number)) + 20;
}

QSize NumberField::sizeHint() const {
    return {56, 24};
}

QString NumberField::textFromValue(double number) const {
    return blank_ ? QString() : shortNumberText(number, characters_);
}

double NumberField::valueFromText(const QString& text) const {
    // Leaving the field must not round the value to the digits on show.
    return text == textFromValue(value()) ? value() : typedNumber(text).value_or(value());
}

QValidator::State NumberField::validate(QString& text, int& /*position*/) const {
    const double number = valueFromText(text);
    return typedNumber(text) && number >= minimum() && number <= maximum() ? QValidator::Acceptable
                                                                           : QValidator::Intermediate;
}

void NumberField::fixup(QString& text) const {
    text = QString::number(std::clamp(valueFromText(text), minimum(), maximum()), 'g', 15);
}

bool NumberField::event(QEvent* event) {
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    if (key == Qt::Key_Return || key == Qt::Key_Enter || event->type() == QEvent::FocusOut) {
        enterText();
    }
    return QDoubleSpinBox::event(event);
}

void NumberField::enterText() {
    const QString typed = text().trimmed();
    if (typed.isEmpty() || typedNumber(typed) || typed == textFromValue(value())) {
        return;
    }
    lineEdit()->setText(textFromValue(value()));
    if (!takeText_ || !takeText_(QString(typed).replace(',', '.'))) {
        QToolTip::showText(mapToGlobal(rect().bottomLeft()), plainTip("“" + typed + "” is not a number"), this);
    }
}

}  // namespace voxlens::gui
