#include "gui/panels/slider_controls.h"

#include <QBoxLayout>
#include <QChar>
#include <QSignalBlocker>
#include <algorithm>
#include <cmath>

#include "gui/display/wording.h"
#include "gui/document/step_wording.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/layouts.h"

namespace voxlens::gui {

SliderField::SliderField(const QString& name, Document& document, const std::function<void(double)>& commit)
    : slider_(compactSlider(name)), field_(new NumberField(name + " value")), line_(new QHBoxLayout) {
    line_->setSpacing(4);
    line_->addWidget(field_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(1);
    column->addLayout(line_);
    column->addWidget(slider_);
    slider_->setRange(0, 0);  // One notch for each stop, also while the scale waits for the input's statistics.
    makeDragOneGesture(slider_, [&document](bool down) { down ? document.beginGesture() : document.endGesture(); });
    connect(slider_, &QSlider::valueChanged, this, [this, commit](int notch) { commit(valueAt(notch)); });
    connect(field_, &NumberField::valueChanged, this, commit);
}

void SliderField::prepend(QWidget* widget, bool caption) {
    line_->insertWidget(0, widget, caption ? 1 : 0);
}

void SliderField::setScale(const Stops& stops, double increment) {
    const QSignalBlocker blocker(slider_);
    stops_ = stops;
    slider_->setRange(0, static_cast<int>(stops.size()) - 1);
    slider_->setPageStep(std::max(1, slider_->maximum() / 10));
    field_->setIncrement(increment);
}

int SliderField::notchOf(double value) const {
    const auto distance = [value](double stop) { return std::abs(stop - value); };
    return static_cast<int>(std::ranges::min_element(stops_, {}, distance) - stops_.begin());
}

void SliderField::setAdjustable(bool adjustable) {
    slider_->setEnabled(adjustable);
    field_->setEnabled(adjustable);
}

void SliderField::showValue(std::optional<double> value) {
    const double number = value.value_or(stops_.front());
    showQuietly(slider_, notchOf(number));
    value ? field_->showQuietly(number) : field_->showBlank();
    const int width = std::max({52, field_->widthFor(number), field_->widthFor(stops_.back())});
    field_->setFixedWidth(slider_->isSliderDown() ? std::max(width, field_->width()) : width);
}

NumberControl::NumberControl(const Binding& bound)
    : ParameterControl(bound),
      given_(named(new QCheckBox, "Use " + binding.name())),
      word_(compactCombo(binding.name() + " mode")),
      number_(new SliderField(binding.name(), binding.document(), [this](double number) { binding.commit(number); })) {
    word_->addItem("a number");
    for (const std::string& word : binding.parameter.choices) {
        word_->addItem(captionOf(binding.parameter, word), qt(word));
    }
    word_->setFixedWidth(128);
    number_->prepend(word_);
    stack({number_});
    word_->setVisible(!binding.parameter.choices.empty());
    connect(given_, &QCheckBox::toggled, this,
            [this](bool on) { binding.commit(on ? Value(lastNumber_.value_or(start_)) : Value()); });
    connect(word_, &QComboBox::activated, this, [this](int entry) {
        binding.commit(entry == 0 ? Value(lastNumber_.value_or(start_))
                                  : Value(word_->currentData().toString().toStdString()));
    });
}

bool NumberControl::takeCaption(QLabel* caption) {
    number_->prepend(caption, true);
    number_->prepend(given_);
    given_->setVisible(binding.isOptional());
    return true;
}

void NumberControl::rescale() {
    using Scale = Parameter::Scale;
    const Parameter& parameter = binding.parameter;
    const Pipeline input = binding.document().inputOf(binding.index);
    const ImageInfo& info = input.info();
    double increment = parameter.increment;
    Stops stops;
    if (parameter.scale == Scale::Intensity || parameter.scale == Scale::Contrast) {
        const Statistics* statistics = binding.inputStatistics();
        if (statistics == nullptr || std::ranges::none_of(statistics->histogram.counts, std::identity())) {
            return;  // The earlier span stays until the input has been measured.
        }
        stops = intensityStops(*statistics, !isFloat(info.type));
        const double width = stops.back() - stops.front();
        increment = isFloat(info.type) ? roundStepBelow(width / 1000) : 1;
        const double most = roundedToDigits(width, 2);
        stops = parameter.scale == Scale::Contrast
                    ? growingStops({parameter.limits.low < 0 ? -most : 0, most}, increment)
                    : stops;
    } else if (parameter.scale == Scale::Found) {
        const Findings* found = binding.results.wholeFrame().findings(binding.index);
        if (found == nullptr || !found->contains("least") || !found->contains("greatest")) {
            return;
        }
        const Levels span = finiteSpanOf({found->at("least"), found->at("greatest")});
        increment = roundStepBelow(span.width() / 200);
        const auto notch = [&](double notches) { return roundedToDigits(notches * increment, 12); };
        stops = evenStops({notch(std::ceil(span.low / increment) - 1), notch(std::floor(span.high / increment) + 1)},
                          increment);
    } else if (parameter.scale != Scale::Fixed) {
        const int axis = static_cast<int>(parameter.scale) - static_cast<int>(Scale::PositionX);
        const double count = parameter.scale == Scale::Channel ? info.channels : info.size.at(axis);
        const double first = std::max(0.0, parameter.limits.low);
        stops = evenStops({first, first + count - 1}, increment);
    } else {
        stops = (parameter.evenSlider ? evenStops : growingStops)(parameter.slider, increment);
    }
    number_->setScale(stops, increment);
    const bool counts = parameter.kind == Parameter::Kind::Integer && parameter.scale == Scale::Fixed;
    const bool grows = parameter.scale == Scale::Fixed && parameter.slider.low >= 0;
    const bool keepsAll = parameter.scale == Scale::Found;
    start_ = counts || (keepsAll && parameter.name == "above") ? stops.front()
             : keepsAll                                        ? stops.back()
                        : stops[grows ? number_->notchOf(stops.back() / 2) : stops.size() / 2];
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
    word_->setCurrentIndex(word != nullptr ? word_->findData(qt(*word)) : 0);
    number_->setAdjustable(number != nullptr);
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
        letters_[axis]->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        sliders_[axis]->prepend(letters_[axis], axis > 0);
    }
    link_->setCheckable(true);
    link_->setToolTip("The same on every axis");
    unit_->setFixedWidth(74);
    sliders_[0]->prepend(link_);
    sliders_[0]->prepend(unit_);
    stack({sliders_[0], sliders_[1], sliders_[2]});
    connect(unit_, &QComboBox::activated, this,
            [this] { binding.commit(inUnit(static_cast<Unit>(unit_->currentData().toInt()))); });
    connect(link_, &QToolButton::toggled, this, &LengthControl::setLinked);
}

bool LengthControl::takeCaption(QLabel* caption) {
    sliders_[0]->prepend(caption, true);
    return true;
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
    const double increment = now.unit == Unit::None ? parameter.increment : roundStepBelow(parameter.increment * voxel);
    const double low = roundedToDigits(std::ceil(parameter.slider.low * voxel / increment - 1e-9) * increment, 12);
    const Stops stops = growingStops({low, roundedToDigits(parameter.slider.high * voxel, 2)}, increment);
    for (int axis = 0; axis < 3; ++axis) {
        sliders_[axis]->setScale(stops, increment);
        sliders_[axis]->showValue(binding.value() == Value() ? std::nullopt : std::optional(now.values[axis]));
        letters_[axis]->setVisible(!linked_);
        sliders_[axis]->setVisible(axis == 0 || (!linked_ && input.size[axis] > 1));
    }
}

}  // namespace voxlens::gui
