#pragma once

#include <QBoxLayout>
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
#include "gui/panels/slider_stops.h"
#include "gui/widgets/number_field.h"

namespace voxlens::gui {

/// A number field above a slider of the full width. The field takes any value, also beyond the slider's span. A drag is
/// one edit.
class SliderField : public QWidget {
public:
    SliderField(const QString& name, Document& document, const std::function<void(double)>& commit);

    /// Puts a widget into the field's line, to the left of those that are there. A caption takes the spare room.
    void prepend(QWidget* widget, bool caption = false);

    /// `increment` is the step of the field's arrow keys.
    void setScale(const Stops& stops, double increment);

    /// The slider's position that is nearest to a value, and the value at a position.
    int notchOf(double value) const;
    double valueAt(int notch) const { return stops_.at(notch); }

    /// Leaves what was prepended as it is.
    void setAdjustable(bool adjustable);

    /// Without a value the field is blank.
    void showValue(std::optional<double> value);
    NumberField* field() const { return field_; }

private:
    QSlider* slider_;
    NumberField* field_;
    QHBoxLayout* line_;
    Stops stops_{0.0};
};

/// An integer or a number, which may be optional or take a word such as "auto".
class NumberControl final : public ParameterControl {
public:
    explicit NumberControl(const Binding& bound);

    void sync() override;
    bool takeCaption(QLabel* caption) override;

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
    bool takeCaption(QLabel* caption) override;

private:
    Length length() const;
    void setAxis(int axis, double value);
    bool setTyped(int axis, const QString& text);
    Length inUnit(Unit unit) const;
    void setLinked(bool linked);

    std::array<SliderField*, 3> sliders_{};
    std::array<QLabel*, 3> letters_{};
    QComboBox* unit_;
    QToolButton* link_;
    bool linked_ = true;
};

}  // namespace voxlens::gui
