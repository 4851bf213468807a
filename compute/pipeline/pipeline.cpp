#include "compute/pipeline/pipeline.h"

#include "compute/pipeline/plan.h"
#include "compute/pipeline/stage.h"

namespace voxlens {

struct Pipeline::Graph {
    std::vector<Stage> stages;
    std::vector<std::string> names{""};  ///< Of each stage's step.
    Align align;
};

Pipeline::Pipeline(const ImagePtr& input, const Recipe& recipe, std::optional<StepError>& problem) {
    Graph graph{.stages = {{sourceNode(input)}}, .align = recipe.align};
    const Recipe plain = recipe.renumbered();
    problem.reset();
    for (const Step& step : plain.steps()) {
        try {
            graph.stages.push_back(stageAfter(graph.stages, step, recipe.align));
            graph.names.push_back(step.operation().name);
        } catch (const Error& error) {
            problem.emplace(lastStage_, step.operation().name + ": " + error.what());
            break;
        }
        ++lastStage_;
    }
    graph_ = std::make_shared<const Graph>(std::move(graph));
}

Pipeline::Pipeline(const ImagePtr& input, const Recipe& recipe) {
    std::optional<StepError> problem;
    *this = Pipeline(input, recipe, problem);
    if (problem) {
        throw StepError(*problem);
    }
}

Pipeline Pipeline::upTo(std::size_t stage) const {
    Pipeline shorter = *this;
    shorter.lastStage_ = std::min(stage, lastStage_);
    return shorter;
}

const NodePtr& Pipeline::result() const {
    return graph_->stages[lastStage_].node;
}

const ImageInfo& Pipeline::info() const {
    return result()->info;
}

const std::string& Pipeline::key() const {
    return result()->key;
}

ImagePtr Pipeline::unchangedInput() const {
    return result()->source;
}

const std::vector<std::string>& Pipeline::warningsAt(std::size_t stage) const {
    return graph_->stages.at(stage).warnings;
}

std::vector<std::string> Pipeline::warnings() const {
    std::vector<std::string> all;
    for (std::size_t stage = 1; stage <= lastStage_; ++stage) {
        for (const std::string& warning : warningsAt(stage)) {
            all.push_back(graph_->names[stage] + ": " + warning);
        }
    }
    return all;
}

SecondImage Pipeline::secondImage(const Operand& operand, Role role, std::optional<Align> align) const {
    if (!operand.image && operand.step >= std::ssize(graph_->stages)) {
        throw Error("there is no " + formatValue(operand));
    }
    return secondImageOn(graph_->stages, lastStage_, operand, role, align.value_or(graph_->align));
}

}  // namespace voxlens
