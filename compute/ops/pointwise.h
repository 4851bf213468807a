#pragma once

#include "compute/ops/node.h"

namespace voxlens {

/// Twin of the constants in combine.cl.
enum class Combination {
    Add,
    Subtract,
    Multiply,
    Divide,
    Distance,
    Lesser,
    Greater,
    Hypotenuse,
    KeepWhere,
    KeepUnless
};

struct Combining {
    Combination how;
    VoxelType type;
    double firstWeight = 1;
    double secondWeight = 1;
    double constant = 0;  ///< What masking leaves, and what stands for a second image where there is none.
};

/// Combines two images voxel by voxel. `second` may be null.
Node combinationNode(const NodePtr& first, const NodePtr& second, const Combining& combining);

/// The narrower float type that holds every one of `types`.
VoxelType workTypeFor(std::initializer_list<VoxelType> types);

/// `file` with the macros of rounding.cl.
ProgramSource roundingProgram(std::string_view file, VoxelType work, VoxelType result);

}  // namespace voxlens
