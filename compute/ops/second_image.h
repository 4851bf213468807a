#pragma once

#include <span>

#include "compute/image/line_up.h"
#include "compute/ops/operation.h"

namespace voxlens {

struct SecondImage;

/// Puts an image through one step that changes the grid. Its warnings continue a sentence about the image.
using Regridding = std::function<void(SecondImage&)>;

/// The input of a pipeline, or the result of one of its steps.
struct Stage {
    NodePtr node;
    std::vector<std::shared_ptr<const Regridding>> regriddings{};  ///< That lead from the input's grid to its own.
    std::vector<std::string> warnings{};
};

/// What a second image is wanted for.
enum class Role {
    Values,
    Mask,     ///< Only whether a voxel is zero counts, so it is never interpolated.
    Operand,  ///< Values, but a stage of the same size goes by index. That is how a flip maps asymmetry.
};

struct SecondImage {
    NodePtr node;
    std::vector<std::string> warnings{};

    /// As Pipeline::key; empty without a node.
    std::string key() const;
};

/// The stage that an operand names. Throws Error, after `prefix`, unless it is one of `stages`.
const Stage& stageOf(std::span<const Stage> stages, const Operand& operand, const std::string& prefix);

/// The operand's image, or its chosen channel, on the grid of stage `first`. A file is lined up. Another stage goes
/// through the steps that changed the grid since, or from another branch is lined up in space.
/// Messages name the operand after `prefix`. Throws Error when the two cannot meet.
SecondImage secondImageOn(std::span<const Stage> stages, std::size_t first, const Operand& operand, Role role,
                          Align align, const std::string& prefix = {});

}  // namespace voxlens
