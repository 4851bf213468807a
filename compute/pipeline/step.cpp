#include "compute/pipeline/step.h"

#include <set>

#include "compute/image/text.h"
#include "compute/ops/arguments.h"

namespace voxlens {
namespace {

/// A comma starts a new setting, unless it is part of a file's name.
Step::Settings splitSettings(const Operation& operation, std::string_view text) {
    using enum Parameter::Kind;
    Step::Settings settings;
    bool inPath = false;
    for (const std::string_view piece : split(text, ',')) {
        if (const std::size_t equals = piece.find('='); equals != std::string_view::npos) {
            const Parameter& parameter = operation.parameter(trimmed(piece.substr(0, equals)));
            settings.emplace_back(parameter.name, piece.substr(equals + 1));
            inPath = parameter.kind == Grid || parameter.kind == Operand || parameter.kind == Model;
        } else if (trimmed(piece).empty()) {
            continue;
        } else if (inPath) {
            settings.back().second.append(",").append(piece);
        } else {
            throw UsageError("'" + std::string(piece) + "' is not key=value" +
                             (settings.empty() ? "" : "; write " + settings.back().first + " without commas"));
        }
    }
    return settings;
}

/// Puts the operation's name before what `work` throws.
template <class Work>
auto namingStep(const Operation& operation, const Work& work) {
    try {
        return work();
    } catch (const UsageError& error) {
        throw UsageError(operation.name + ": " + error.what());
    } catch (const Error& error) {
        throw Error(operation.name + ": " + error.what());
    }
}

/// Refuses a setting that an optional one, such as an element of the user's own, would silently override.
void requireEffect(const Step& step, const Parameter& parameter) {
    for (const Parameter::Condition& condition : parameter.usedWhen) {
        if (condition.values != std::vector<std::string>{""}) {
            continue;
        }
        if (condition.negated && step.value(condition.name) == Value()) {
            throw UsageError(parameter.name + " has no effect without " + condition.name + "; give that too");
        }
        if (!condition.negated && step.value(condition.name) != Value()) {
            throw UsageError(parameter.name + " and " + condition.name + " exclude each other; give one");
        }
    }
}

}  // namespace

Step::Step(std::string_view operationName) : operation_(&operationNamed(operationName)) {
    for (const Parameter& parameter : operation_->parameters) {
        values_[parameter.name] = parameter.initial;
    }
}

Step Step::suggested(const Operation& operation, const ImageInfo& input) {
    Step step(operation.name);
    if (operation.suggest) {
        step.setEach(operation.suggest(input));
    }
    return step;
}

Step Step::parse(std::string_view text, const FileLoader& load) {
    const std::size_t colon = std::min(text.find(':'), text.size());
    const Operation& operation = operationNamed(trimmed(text.substr(0, colon)));
    const std::string_view rest = text.substr(std::min(colon + 1, text.size()));
    return parse(operation.name, namingStep(operation, [&] { return splitSettings(operation, rest); }), load);
}

Step Step::parse(std::string_view operationName, const Settings& settings, const FileLoader& load) {
    Step step(operationName);
    namingStep(step.operation(), [&] {
        std::set<const Parameter*> given;
        for (const auto& [name, text] : settings) {
            const Parameter& parameter = step.operation().parameter(name);
            if (!given.insert(&parameter).second) {
                throw UsageError(parameter.name + " is given twice");
            }
            step.values_[parameter.name] = parseValue(parameter, text, load);
        }
        for (const Parameter* parameter : given) {
            requireEffect(step, *parameter);
        }
    });
    return step;
}

const Value& Step::value(std::string_view name) const {
    return values_.at(operation_->parameter(name).name);
}

void Step::set(std::string_view name, Value value) {
    const Parameter& parameter = operation_->parameter(name);
    validateValue(parameter, value);
    values_[parameter.name] = std::move(value);
}

void Step::setEach(const NamedValues& values) {
    for (const auto& [name, value] : values) {
        set(name, value);
    }
}

bool Step::uses(const Parameter& parameter) const {
    return std::ranges::all_of(parameter.usedWhen, [this](const Parameter::Condition& condition) {
        const Value& other = value(condition.name);
        return !std::holds_alternative<Model>(other) &&
               (std::ranges::count(condition.values, formatValue(other)) != 0) != condition.negated;
    });
}

const Parameter* Step::modelParameter() const {
    const auto found = std::ranges::find(operation_->parameters, Parameter::Kind::Model, &Parameter::kind);
    return found != operation_->parameters.end() && value(found->name) != Value() ? &*found : nullptr;
}

const Strokes* Step::strokes() const {
    const auto found = values_.find(strokesName);
    return found == values_.end() ? nullptr : std::get_if<Strokes>(&found->second);
}

std::string Step::text() const {
    std::vector<std::string> settings;
    for (const Parameter& parameter : operation_->parameters) {
        if (value(parameter.name) != parameter.initial && uses(parameter)) {
            settings.push_back(parameter.name + "=" + formatValue(value(parameter.name)));
        }
    }
    return operation_->name + (settings.empty() ? "" : ":" + joined(settings, ","));
}

std::optional<Grid> stencilOf(const Step& step, const ImageInfo& input) {
    const Operation& operation = step.operation();
    if (!operation.stencil) {
        return std::nullopt;
    }
    return operation.stencil(input, Arguments(operation, step.values(), input));
}

Step withOwnStencil(Step step, const Parameter& parameter, const Grid& grid, const ImageInfo& input) {
    const Operation& operation = step.operation();
    if (operation.besideOwnStencil) {
        step.setEach(operation.besideOwnStencil(Arguments(operation, step.values(), input)));
    }
    step.set(parameter.name, grid);
    return step;
}

}  // namespace voxlens
