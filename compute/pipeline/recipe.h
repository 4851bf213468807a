#pragma once

#include "compute/image/line_up.h"
#include "compute/pipeline/step.h"

namespace voxlens {

/// Steps in the order in which they are shown, and what else a replay needs.
///
/// Stage 0 is the input, and stage n the result of the step at index n - 1. Steps name each other by identity, so a
/// reference follows its step when that moves. Until a step is moved or removed, its identity is its stage.
class Recipe {
public:
    Recipe() = default;
    Recipe(std::vector<Step> steps);
    Recipe(std::initializer_list<Step> steps) : Recipe(std::vector(steps)) {}

    const std::vector<Step>& steps() const { return steps_; }
    Step& step(std::size_t index) { return steps_.at(index); }

    StepId idOf(std::size_t stage) const { return stage == 0 ? 0 : ids_.at(stage - 1); }
    std::optional<std::size_t> stageOf(StepId id) const;

    /// The stage that the step at `index` takes: the one that its `from` names, else the one before.
    std::size_t inputStageOf(std::size_t index) const;

    void add(Step step);
    void move(std::size_t from, std::size_t to);

    /// Adds the steps of `sequel`, for which the input is this recipe's result.
    void append(const Recipe& sequel);

    /// Makes the steps from `index` on line up their second images in this way, unless they say otherwise.
    void alignFrom(std::size_t index, Align how);

    /// Whatever took the step's result takes what the step was given.
    void remove(std::size_t index);

    /// Removes every step.
    void clear();

    /// The same recipe with each identity equal to its stage, as text has them.
    Recipe renumbered() const;

    /// Renumbered, and without the steps that are switched off.
    Recipe inEffect() const;

    /// Calls `change` on each second image and each `from` that is set.
    void changeOperands(const std::function<void(Operand&)>& change);

    /// Gives the strokes that belong to the image `from` to the image `to`, each as Strokes::drawnOn has it.
    void signStrokes(const std::string& from, const std::string& to);

    /// Whether any step has been drawn on.
    bool hasStrokes() const;

    bool operator==(const Recipe&) const = default;

    std::optional<Content> content{};   ///< What the user has declared the input to be.
    Align align = Align::Auto;          ///< For every second image whose step does not say.
    std::optional<StepId> intensity{};  ///< The stage in which the user wants objects measured.

private:
    std::vector<Step> steps_;
    std::vector<StepId> ids_;
};

}  // namespace voxlens
