#pragma once

#include "compute/image/error.h"
#include "compute/pipeline/step.h"

namespace voxlens {

/// An input and its steps, planned but not computed. Cheap to build and copy, immutable, and usable on any thread.
///
/// Stage 0 is the input and stage n the result of the first n steps; a step that is switched off changes nothing.
class Pipeline {
public:
    /// Throws StepError when a step does not suit its input.
    Pipeline(const ImagePtr& input, const std::vector<Step>& steps);

    /// The same pipeline, ending at `stage`.
    Pipeline upTo(std::size_t stage) const;

    /// The same pipeline with one more step.
    Pipeline then(const Step& step) const;

    std::size_t lastStage() const { return stages_.size() - 1; }

    /// Describes the result.
    const ImageInfo& info() const;

    /// Equal for two pipelines that give the same voxels by the same steps.
    const std::string& key() const;

    /// Whether even a small region of the result waits for a pass over a whole frame.
    bool needsWholeInput() const;

    /// The input, if the steps leave it as it is; else null.
    ImagePtr unchangedInput() const;

    const NodePtr& result() const { return stages_.back(); }

private:
    void append(const Step& step);

    std::vector<NodePtr> stages_;
};

/// Says which step failed, counted from 0.
class StepError : public Error {
public:
    StepError(std::size_t index, const std::string& message) : Error(message), index_(index) {}

    std::size_t index() const { return index_; }

private:
    std::size_t index_;
};

}  // namespace voxlens
