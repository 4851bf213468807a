#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QSlider>
#include <QString>
#include <QToolButton>
#include <QWidget>
#include <array>
#include <functional>
#include <optional>

#include "gui/panels/parameter_control.h"
#include "gui/widgets/number_field.h"

namespace voxlens::gui {

/// A slider with a number field. The field takes values beyond the slider's span. A drag is one edit.
class SliderField : public QWidget {
public:
    SliderField(const QString& name, Document& document, const std::function<void(double)>& commit);

    void setScale(const Range& span, double increment);

    /// Without a value the field is blank.
    void showValue(std::optional<double> value);
    NumberField* field() const { return field_; }

private:
    QSlider* slider_;
    NumberField* field_;
    Range span_;
    double increment_ = 1;
};

/// An integer or a number, which may be optional or take a word such as "auto".
class NumberControl final : public ParameterControl {
public:
    explicit NumberControl(const Binding& bound);

    void sync() override;

private:
    void rescale();

    QCheckBox* given_;
    QComboBox* word_;
    SliderField* number_;
    std::optional<double> lastNumber_;
    double start_ = 0;  ///< What a parameter that has never had a number starts with.
};

/// A length: the same on every axis or one for each, in voxels or in the image's unit.
class LengthControl final : public ParameterControl {
public:
    explicit LengthControl(const Binding& bound);

    void sync() override;

private:
    Length length() const;
    void setAxis(int axis, double value);
    bool setTyped(int axis, const QString& text);
    Length inUnit(Unit unit) const;
    void setLinked(bool linked);

    std::array<SliderField*, 3> sliders_{};
    std::array<QLabel*, 3> letters_{};
    std::array<QWidget*, 3> rows_{};
    QComboBox* unit_;
    QToolButton* link_;
    bool linked_ = true;
};

}  // namespace voxlens::gui
