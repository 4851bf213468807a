#include "gui/panels/slider_controls.h"

#include <QBoxLayout>
#include <QChar>
#include <QSignalBlocker>
#include <algorithm>
#include <cmath>

#include "gui/display/wording.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/layouts.h"

namespace voxlens::gui {
namespace {

/// The largest power of ten that is no more than `value`.
double decadeBelow(double value) {
    return value > 0 ? std::pow(10, std::floor(std::log10(value))) : 1;
}

}  // namespace

SliderField::SliderField(const QString& name, Document& document, const std::function<void(double)>& commit)
    : slider_(compactSlider(name)), field_(new NumberField(name + " value")) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(6);
    row->addWidget(slider_, 1);
    row->addWidget(field_);
    makeDragOneGesture(slider_, [&document](bool down) { down ? document.beginGesture() : document.endGesture(); });
    connect(slider_, &QSlider::valueChanged, this,
            [this, commit](int notch) { commit(roundedToDigits(span_.low + notch * increment_, 12)); });
    connect(field_, &NumberField::valueChanged, this, commit);
}

void SliderField::setScale(const Range& span, double increment) {
    const QSignalBlocker blocker(slider_);
    span_ = span;
    increment_ = increment;
    slider_->setRange(0, static_cast<int>(std::clamp(std::round((span.high - span.low) / increment), 0.0, 1e9)));
    slider_->setPageStep(std::max(1, slider_->maximum() / 10));
    field_->setIncrement(increment);
}

void SliderField::showValue(std::optional<double> value) {
    const double number = value.value_or(span_.low);
    showQuietly(slider_, static_cast<int>(std::clamp(std::round((number - span_.low) / increment_), 0.0, 1e9)));
    value ? field_->showQuietly(number) : field_->showBlank();
    if (!slider_->isSliderDown()) {  // The slider must not move under the pointer.
        const double widest = roundedToDigits(std::floor(span_.high / increment_ - 1) * increment_, 12);
        field_->setFixedWidth(std::max({52, field_->widthFor(number), field_->widthFor(widest)}));
    }
}

NumberControl::NumberControl(const Binding& bound)
    : ParameterControl(bound),
      given_(named(new QCheckBox, "Use " + binding.name())),
      word_(compactCombo(binding.name() + " mode")),
      number_(new SliderField(binding.name(), binding.document(), [this](double number) { binding.commit(number); })) {
    word_->addItem("a number");
    for (const std::string& word : binding.parameter.choices) {
        word_->addItem(qt(word));
    }
    stack({word_, inRow({given_, number_}, 1)});
    given_->setVisible(binding.isOptional());
    word_->setVisible(!binding.parameter.choices.empty());
    connect(given_, &QCheckBox::toggled, this,
            [this](bool on) { binding.commit(on ? Value(lastNumber_.value_or(start_)) : Value()); });
    connect(word_, &QComboBox::activated, this, [this](int entry) {
        binding.commit(entry == 0 ? Value(lastNumber_.value_or(start_)) : Value(word_->currentText().toStdString()));
    });
}

void NumberControl::rescale() {
    using enum Parameter::Scale;
    const Parameter& parameter = binding.parameter;
    Range span = parameter.slider;
    double increment = parameter.increment;
    if (parameter.scale == Intensity) {
        const Statistics* statistics = binding.inputStatistics();
        if (statistics == nullptr || std::ranges::none_of(statistics->histogram.counts, std::identity())) {
            return;  // The earlier span stays until the input has been measured.
        }
        span = {std::max(statistics->min, statistics->histogram.low),
                std::min(statistics->max, statistics->histogram.high)};
        increment = isFloat(binding.document().inputOf(binding.index).info().type)
                        ? decadeBelow((span.high - span.low) / 200)
                        : 1;
        span.low = std::floor(span.low / increment) * increment;
    } else if (parameter.scale != Fixed) {
        const ImageInfo input = binding.document().inputOf(binding.index).info();
        const int axis = static_cast<int>(parameter.scale) - static_cast<int>(PositionX);
        const double count = parameter.scale == Channel ? input.channels : input.size.at(axis);
        const double first = std::max(0.0, parameter.limits.low);
        span = {first, first + count - 1};
    }
    number_->setScale(span, increment);
    const bool counts = parameter.kind == Parameter::Kind::Integer && parameter.scale == Fixed;
    start_ =
        roundedToDigits(span.low + (counts ? 0 : std::round((span.high - span.low) / 2 / increment) * increment), 12);
}

void NumberControl::sync() {
    rescale();
    const Value& value = binding.value();
    const auto* number = std::get_if<double>(&value);
    const auto* word = std::get_if<std::string>(&value);
    const std::optional<double> inEffect = binding.numberInEffect();
    if (inEffect) {
        lastNumber_ = inEffect;
    }
    showQuietly(given_, number != nullptr || word != nullptr);
    word_->setCurrentIndex(word != nullptr ? word_->findText(qt(*word)) : 0);
    number_->setEnabled(number != nullptr);
    number_->showValue(inEffect);
}

LengthControl::LengthControl(const Binding& bound)
    : ParameterControl(bound),
      unit_(compactCombo(binding.name() + " unit")),
      link_(iconButton("link", binding.name() + " linked")) {
    for (int axis = 0; axis < 3; ++axis) {
        const QString letter(QChar('x' + axis));
        sliders_[axis] = new SliderField(axis == 0 ? binding.name() : binding.name() + ' ' + letter, binding.document(),
                                         [this, axis](double value) { setAxis(axis, value); });
        sliders_[axis]->field()->takeText([this, axis](const QString& text) { return setTyped(axis, text); });
        letters_[axis] = plainLabel(letter, "muted");
        letters_[axis]->setFixedWidth(8);
        rows_[axis] = inRow({letters_[axis], sliders_[axis]}, 1);
    }
    link_->setCheckable(true);
    link_->setToolTip("The same on every axis");
    stack({rows_[0], rows_[1], rows_[2], inRow({unit_, link_})});
    connect(unit_, &QComboBox::activated, this,
            [this] { binding.commit(inUnit(static_cast<Unit>(unit_->currentData().toInt()))); });
    connect(link_, &QToolButton::toggled, this, &LengthControl::setLinked);
}

Length LengthControl::length() const {
    const auto* value = std::get_if<Length>(&binding.value());
    return value != nullptr ? *value : Length();
}

void LengthControl::setAxis(int axis, double value) {
    Length changed = length();
    changed.values[axis] = value;
    if (linked_) {
        changed.values.fill(value);
    }
    binding.commit(changed);
}

bool LengthControl::setTyped(int axis, const QString& text) {
    const std::optional<Length> typed = parseLength(text.toStdString());
    if (!typed) {
        return false;
    }
    // One of several axes takes the number, and all take the unit.
    Length changed = *typed;
    if (!linked_ && std::ranges::count(typed->values, typed->values[0]) == 3) {
        changed = inUnit(typed->unit);
        changed.values[axis] = typed->values[axis];
    } else if (text.back().isDigit()) {
        changed.unit = length().unit;
    }
    binding.commit(changed);
    return true;
}

Length LengthControl::inUnit(Unit unit) const {
    const Geometry geometry = binding.document().inputOf(binding.index).info().geometry;
    Length changed = length();
    for (int axis = 0; axis < 3; ++axis) {
        const int along = linked_ ? 0 : axis;
        const auto voxelIn = [&](Unit measure) {
            return measure == Unit::None ? 1 : geometry.inUnit(measure).spacing[along];
        };
        changed.values[axis] = roundedToDigits(changed.values[axis] / voxelIn(changed.unit) * voxelIn(unit), 8);
    }
    changed.unit = unit;
    return changed;
}

void LengthControl::setLinked(bool linked) {
    linked_ = linked;
    setAxis(0, length().values[0]);
    sync();
}

void LengthControl::sync() {
    const ImageInfo input = binding.document().inputOf(binding.index).info();
    const Length now = length();
    linked_ = linked_ && now.values[0] == now.values[1] && now.values[0] == now.values[2];
    showQuietly(link_, linked_);

    std::vector units{Unit::None, input.geometry.unit, now.unit};
    std::ranges::sort(units);
    units.erase(std::unique(units.begin(), units.end()), units.end());
    if (unit_->count() != std::ssize(units) || unit_->itemData(unit_->count() - 1) != static_cast<int>(units.back())) {
        unit_->clear();
        for (const Unit unit : units) {
            unit_->addItem(unit == Unit::None ? (input.size[2] > 1 ? "voxels" : "pixels") : unitText(unit),
                           static_cast<int>(unit));
        }
    }
    unit_->setCurrentIndex(unit_->findData(static_cast<int>(now.unit)));
    unit_->setEnabled(units.size() > 1);

    const Parameter& parameter = binding.parameter;
    const double voxel = now.unit == Unit::None ? 1 : input.geometry.inUnit(now.unit).spacing[0];
    const double increment = now.unit == Unit::None ? parameter.increment : decadeBelow(parameter.increment * voxel);
    for (int axis = 0; axis < 3; ++axis) {
        const double low = std::ceil(parameter.slider.low * voxel / increment - 1e-9) * increment;
        sliders_[axis]->setScale({low, parameter.slider.high * voxel}, increment);
        sliders_[axis]->showValue(now.values[axis]);
        letters_[axis]->setVisible(!linked_);
        rows_[axis]->setVisible(axis == 0 || (!linked_ && input.size[axis] > 1));
    }
}

}  // namespace voxlens::gui
