#include "compute/pipeline/pipeline.h"

#include "compute/ops/arguments.h"
#include "compute/ops/correlation.h"
#include "compute/pipeline/tiling.h"

namespace voxlens {
namespace {

/// Names a step's result by everything that it depends on.
std::string chainedKey(const Step& step, const std::vector<NodePtr>& stages) {
    std::string history = stages.back()->key + '\n' + step.text();
    for (const auto& [name, value] : step.values()) {
        const auto* operand = std::get_if<Operand>(&value);
        if (operand != nullptr && step.uses(step.operation().parameter(name))) {
            history += '\n' + (operand->image                       ? std::to_string(operand->image->serial())
                               : operand->step < std::ssize(stages) ? stages[operand->step]->key
                                                                    : "");
        }
    }
    const std::hash<std::string> hash;
    return std::to_string(hash(history)) + '-' + std::to_string(hash(std::string(history.rbegin(), history.rend())));
}

/// Alpha takes the result's type and is otherwise left alone.
NodePtr withAlphaPassed(const NodePtr& result, const NodePtr& input, const std::string& key) {
    const ImageInfo& info = input->info;
    if (result->treatsAlpha || !info.isAlpha(info.channels - 1)) {
        return result;
    }
    return share({.info = result->info,
                  .inputs = {result->wholeFrames ? cachedAs(result, key + " without alpha") : result,
                             conversionNode(input, result->info.type)},
                  .run = [](const Request& request) {
                      return request.input(request.node.info.isAlpha(request.frame.channel));
                  }});
}

}  // namespace

Pipeline::Pipeline(const ImagePtr& input, const std::vector<Step>& steps) : stages_{sourceNode(input)} {
    for (const Step& step : steps) {
        append(step);
    }
}

void Pipeline::append(const Step& step) {
    NodePtr stage = stages_.back();
    try {
        if (step.enabled) {
            const Arguments arguments(step.operation(), step.values(), stage->info, stages_);
            const std::string name = chainedKey(step, stages_);
            const NodePtr planned = step.operation().plan(stage, arguments);
            stage = planned == stage ? stage : cachedAs(withAlphaPassed(planned, stage, name), name);
        }
    } catch (const Error& error) {
        throw StepError(lastStage(), step.operation().name + ": " + error.what());
    }
    stages_.push_back(std::move(stage));
}

Pipeline Pipeline::then(const Step& step) const {
    Pipeline longer = *this;
    longer.append(step);
    return longer;
}

Pipeline Pipeline::upTo(std::size_t stage) const {
    Pipeline shorter = *this;
    shorter.stages_.resize(std::min(stage, lastStage()) + 1);
    return shorter;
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

bool Pipeline::needsWholeInput() const {
    return std::ranges::any_of(consumersFirst(*result()),
                               [](const Node* node) { return node->wholeFrames || node->surveysInput; });
}

}  // namespace voxlens
