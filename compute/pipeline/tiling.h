#pragma once

#include "compute/pipeline/plan.h"

namespace voxlens {

struct Tiling {
    Index3 tileSize;
    Footprint footprint;  ///< Of one tile.
};

/// The largest tiles in which a block of the plan's result can be computed within its limits, with room to read ahead
/// wherever another tile follows. `followed` says that one follows the block.
/// Throws Error, with the memory that is needed, when there are none.
Tiling chooseTiling(const Plan& plan, const Block& block, bool followed);

}  // namespace voxlens
