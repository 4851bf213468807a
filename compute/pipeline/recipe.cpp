#include "compute/pipeline/recipe.h"

#include <numeric>

namespace voxlens {
namespace {

void changeOperandsOf(Step& step, const std::function<void(Operand&)>& change) {
    for (const Parameter& parameter : step.operation().parameters) {
        if (const auto* operand = std::get_if<Operand>(&step.value(parameter.name))) {
            Operand changed = *operand;
            change(changed);
            step.set(parameter.name, std::move(changed));
        }
    }
}

}  // namespace

Recipe::Recipe(std::vector<Step> steps) : steps_(std::move(steps)), ids_(steps_.size()) {
    std::iota(ids_.begin(), ids_.end(), 1);
}

std::optional<std::size_t> Recipe::stageOf(StepId id) const {
    const auto found = std::ranges::find(ids_, id);
    return id == 0 ? 0 : found == ids_.end() ? std::nullopt : std::optional<std::size_t>(found - ids_.begin() + 1);
}

std::size_t Recipe::inputStageOf(std::size_t index) const {
    const auto* from = std::get_if<Operand>(&steps_.at(index).value(mainInputName));
    return from == nullptr ? index : std::min(stageOf(from->step).value_or(index), index);
}

void Recipe::add(Step step) {
    steps_.push_back(std::move(step));
    ids_.push_back(ids_.empty() ? 1 : std::ranges::max(ids_) + 1);
}

void Recipe::append(const Recipe& sequel) {
    *this = renumbered();
    const auto offset = static_cast<StepId>(steps_.size());
    Recipe shifted = sequel.renumbered();
    shifted.changeOperands([&](Operand& operand) { operand.step += operand.image ? 0 : offset; });
    for (const Step& step : shifted.steps_) {
        add(step);
    }
    content = content || offset > 0 ? content : sequel.content;
    alignFrom(offset, sequel.align);
    intensity = shifted.intensity ? std::optional(*shifted.intensity + offset) : intensity;
}

void Recipe::alignFrom(std::size_t index, Align how) {
    for (Step& step : std::span(steps_).subspan(index)) {
        if (step.operation().has("align") && step.value("align") == Value(std::string(nameOf(Align::Auto)))) {
            step.set("align", std::string(nameOf(how)));
        }
    }
}

void Recipe::move(std::size_t from, std::size_t to) {
    to = std::min(to, steps_.size() - 1);
    const auto shift = [&](auto& list) {
        const auto at = [&](std::size_t index) { return list.begin() + static_cast<std::ptrdiff_t>(index); };
        from < to ? std::rotate(at(from), at(from + 1), at(to + 1)) : std::rotate(at(to), at(from), at(from + 1));
    };
    shift(steps_);
    shift(ids_);
}

void Recipe::remove(std::size_t index) {
    const StepId gone = ids_.at(index);
    const std::size_t heirStage = inputStageOf(index);
    const StepId heir = idOf(heirStage);
    if (heir != idOf(index) && index + 1 < steps_.size() && steps_[index + 1].value(mainInputName) == Value()) {
        steps_[index + 1].set(mainInputName, Operand{heir});  // The branch now starts there.
    }
    for (std::size_t user = 0; user < steps_.size(); ++user) {
        const StepId before =
            idOf(std::min(heirStage, user));  // A step that was moved ahead of the heir cannot use it.
        changeOperandsOf(steps_[user],
                         [&](Operand& operand) { operand.step = operand.step == gone ? before : operand.step; });
    }
    intensity = intensity == gone ? heir : intensity;
    steps_.erase(steps_.begin() + static_cast<std::ptrdiff_t>(index));
    ids_.erase(ids_.begin() + static_cast<std::ptrdiff_t>(index));
}

void Recipe::clear() {
    steps_.clear();
    ids_.clear();
    intensity.reset();
}

Recipe Recipe::renumbered() const {
    // An identity that no step has stays beyond the last stage.
    const auto numberOf = [&](StepId id) {
        return static_cast<StepId>(stageOf(id).value_or(std::max<std::size_t>(id, steps_.size() + 1)));
    };
    Recipe plain = *this;
    plain.changeOperands([&](Operand& operand) { operand.step = numberOf(operand.step); });
    plain.intensity = intensity ? std::optional(numberOf(*intensity)) : std::nullopt;
    std::iota(plain.ids_.begin(), plain.ids_.end(), 1);
    return plain;
}

Recipe Recipe::inEffect() const {
    Recipe active = *this;
    for (std::size_t index = steps_.size(); index-- > 0;) {
        if (!steps_[index].enabled) {
            active.remove(index);
        }
    }
    return active.renumbered();
}

void Recipe::signStrokes(const std::string& from, const std::string& to) {
    for (Step& step : steps_) {
        if (step.strokes() != nullptr && step.strokes()->drawnOn() == from) {
            step.set(strokesName, step.strokes()->signedAs(to));
        }
    }
}

bool Recipe::hasStrokes() const {
    return std::ranges::any_of(steps_, &Step::strokes);
}

void Recipe::changeOperands(const std::function<void(Operand&)>& change) {
    for (Step& step : steps_) {
        changeOperandsOf(step, change);
    }
}

}  // namespace voxlens
