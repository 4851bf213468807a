#pragma once

#include "compute/ops/operation.h"

namespace voxlens {

/// An operation with a value for each of its parameters.
class Step {
public:
    /// The operation with its defaults. Throws UsageError for an unknown name.
    explicit Step(std::string_view operationName);

    /// The operation with the values that it suggests for such an input.
    static Step suggested(const Operation& operation, const ImageInfo& input);

    /// Reads `name` or `name:key=value,key=value`. Throws UsageError naming what is wrong.
    static Step parse(std::string_view text, const FileLoader& load = {});

    /// The same from each key and its value's text.
    using Settings = std::vector<std::pair<std::string, std::string>>;
    static Step parse(std::string_view operationName, const Settings& settings, const FileLoader& load);

    const Operation& operation() const { return *operation_; }
    const Value& value(std::string_view name) const;

    /// Throws UsageError, and changes nothing, unless the parameter can take `value`.
    void set(std::string_view name, Value value);

    /// Stops at the first that `set` refuses.
    void setEach(const NamedValues& values);

    /// Whether the parameter has an effect, given the other values.
    bool uses(const Parameter& parameter) const;

    /// The text that parse reads back, without the defaults and the parameters that have no effect.
    std::string text() const;

    const NamedValues& values() const { return values_; }

    /// Null unless the step has been drawn on.
    const Strokes* strokes() const;

    /// The parameter that takes a trained model; null unless there is one and it is set.
    const Parameter* modelParameter() const;

    bool operator==(const Step&) const = default;

    bool enabled = true;

private:
    const Operation* operation_;
    NamedValues values_;
};

/// The element or stencil that `step` uses on such an input, if it has one. Throws Error when it is too large to list.
std::optional<Grid> stencilOf(const Step& step, const ImageInfo& input);

/// The step with `grid` as its element or kernel, and its other values such that its own stencil would change nothing.
Step withOwnStencil(Step step, const Parameter& parameter, const Grid& grid, const ImageInfo& input);

}  // namespace voxlens
