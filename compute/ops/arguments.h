#pragma once

#include <limits>

#include "compute/algorithms/components.h"
#include "compute/ops/node.h"
#include "compute/ops/second_image.h"

namespace voxlens {

inline constexpr Range anyNumber{std::numeric_limits<double>::lowest(), std::numeric_limits<double>::max()};

// Parameters that many operations share, and short ways to declare others.
Parameter choiceParameter(std::string name, std::string help, std::vector<std::string> choices,
                          std::string_view initial = {});  ///< By default, the first choice.
Parameter flagParameter(std::string name, std::string help, bool initial);
Parameter captioned(std::string caption, Parameter parameter, std::vector<std::string> choiceCaptions = {});

/// A number from 0, with a slider up to `sliderEnd`.
Parameter amountParameter(std::string name, std::string help, Value initial, double sliderEnd, double increment);
Parameter sigmaParameter(const char* name, const char* caption, const char* help, double initial);

/// A radius in whole voxels, or as a length.
Parameter radiusParameter(const char* name, const char* caption, const char* help, double initial, double sliderEnd,
                          double limit);

/// A second image that may be left unset.
Parameter optionalImage(std::string name, std::string caption, std::string help);

Parameter asAdvanced(Parameter parameter);

/// The parameter, with an effect only while `conditions` hold.
Parameter usedWhen(std::vector<Parameter::Condition> conditions, Parameter parameter);

Parameter axesParameter();
Parameter typeParameter();
Parameter deltaParameter();
Parameter connectivityParameter(const char* initial);
Parameter perObjectParameter();
Parameter secondImageParameter(std::string help);
Parameter alignParameter();

/// `own`, then border, value and axes. With `canIgnore`, ignore is a border and the default.
std::vector<Parameter> withBorderParameters(std::vector<Parameter> own, bool canIgnore = false);

/// Where a step stands in its pipeline.
struct Setting {
    std::span<const Stage> stages{};  ///< The pipeline's input, and the results of the steps before.
    std::size_t main = 0;             ///< The one that is this step's input.
    Align align = Align::Auto;        ///< For a step that does not say.
    bool carries = false;             ///< The step is applied to an earlier stage, to bring that onto its grid.
    std::vector<std::string>* warnings = nullptr;
    std::optional<StepId> intensity{};  ///< The stage in which the user wants objects measured.
};

/// A step's values as an operation reads them: typed, and measured against the step's input.
class Arguments {
public:
    Arguments(const Operation& operation, const NamedValues& values, const ImageInfo& input,
              const Setting& setting = {})
        : operation_(operation), values_(values), input_(input), setting_(setting) {}

    /// Null when the parameter is unset or holds another kind of value.
    template <class T>
    const T* find(const std::string& name) const {
        return std::get_if<T>(&values_.at(name));
    }

    bool flag(const std::string& name) const { return std::get<bool>(values_.at(name)); }
    double number(const std::string& name) const { return std::get<double>(values_.at(name)); }
    std::optional<double> numberIfSet(const std::string& name) const {
        return find<double>(name) != nullptr ? std::optional(number(name)) : std::nullopt;
    }

    const std::string& word(const std::string& name) const { return std::get<std::string>(values_.at(name)); }

    /// A choice as the enumerator in the same place.
    template <class Enum>
    Enum choice(const std::string& name) const {
        const std::vector<std::string>& choices = operation_.parameter(name).choices;
        return static_cast<Enum>(std::ranges::find(choices, word(name)) - choices.begin());
    }

    /// Whether the step works along each axis: not along one of length 1, nor along z with axes=xy.
    std::array<bool, 3> axes() const;

    /// A length in voxels, and 0 along an axis that the step leaves alone. Throws Error past the parameter's limit.
    Vector3 voxels(const std::string& name) const;

    /// The same for the reach of a neighbourhood, which a shear distorts if it is given as a physical length.
    Vector3 reach(const std::string& name) const;

    Border border() const;

    /// The `type` parameter, where auto means float32, or float64 from float64.
    VoxelType resultType() const;

    Connectivity connectivity() const { return {word("connectivity") == "full", axes()[2]}; }

    /// The image that an Operand parameter names, on the input's grid, with a frame for each of the input's.
    /// Throws Error when the two cannot meet.
    NodePtr secondImage(const std::string& name, Role role) const;

    /// The same with the channels and time points that it has.
    NodePtr linedUp(const std::string& name, Role role) const;

    /// The image in which `measure` would take the intensities of the input's objects, on their grid. Null if there is
    /// none.
    NodePtr usualIntensity() const;

    /// The step's strokes on the input's voxels, wherever they were drawn.
    Strokes strokes() const;

    /// That image on its own grid.
    const ImageInfo& infoOf(const std::string& name) const;

    bool carries() const { return setting_.carries; }
    void warn(const std::string& message) const;

    /// Warns that lengths along the axes of a sheared input are taken as if those were at right angles.
    void warnIfSheared() const;

private:
    const Operation& operation_;
    const NamedValues& values_;
    const ImageInfo& input_;
    Setting setting_;
};

}  // namespace voxlens
