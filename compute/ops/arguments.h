#pragma once

#include <limits>

#include "compute/ops/node.h"

namespace voxlens {

inline constexpr Range anyNumber{std::numeric_limits<double>::lowest(), std::numeric_limits<double>::max()};

// Parameters that many operations share, and short ways to declare others.
Parameter choiceParameter(std::string name, std::string help, std::vector<std::string> choices,
                          std::string_view initial = {});  ///< By default, the first choice.
Parameter flagParameter(std::string name, std::string help, bool initial);
Parameter captioned(std::string caption, Parameter parameter);
Parameter axesParameter();
Parameter typeParameter();
Parameter deltaParameter();

/// `own`, then border, value and axes. With `canIgnore`, ignore is a border and the default.
std::vector<Parameter> withBorderParameters(std::vector<Parameter> own, bool canIgnore = false);

/// The narrower float type that holds every value of `type`.
VoxelType floatHolding(VoxelType type);

/// A step's values as an operation reads them: typed, and measured against the step's input.
class Arguments {
public:
    using Values = std::map<std::string, Value, std::less<>>;

    /// `stages` are the pipeline's input and the results of the steps before.
    Arguments(const Operation& operation, const Values& values, const ImageInfo& input,
              std::span<const NodePtr> stages = {})
        : operation_(operation), values_(values), input_(input), stages_(stages) {}

    /// Null when the parameter is unset or holds another kind of value.
    template <class T>
    const T* find(const std::string& name) const {
        return std::get_if<T>(&values_.at(name));
    }

    bool flag(const std::string& name) const { return std::get<bool>(values_.at(name)); }
    double number(const std::string& name) const { return std::get<double>(values_.at(name)); }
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

    Border border() const;

    /// The `type` parameter, where auto means float32, or float64 from float64.
    VoxelType resultType() const;

    /// The image that an Operand parameter names. Throws Error unless it matches the input.
    NodePtr operand(const std::string& name) const;

private:
    const Operation& operation_;
    const Values& values_;
    const ImageInfo& input_;
    std::span<const NodePtr> stages_;
};

}  // namespace voxlens
