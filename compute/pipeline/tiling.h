#pragma once

#include "compute/ops/node.h"

namespace voxlens {

/// `result` and every node that it depends on, each before its inputs.
std::vector<const Node*> consumersFirst(const Node& result);

struct MemoryLimits {
    std::int64_t budget;
    std::int64_t largestAllocation;
    bool usesHostMemory;  ///< An image that is in memory already then costs nothing.

    std::int64_t streamingBytes() const { return std::min(budget / 3, largestAllocation); }
};

/// Whether a node must compute by its runStreamed.
bool mustStream(const Node& node, const MemoryLimits& limits);

struct Tiling {
    Index3 tileSize;
    std::int64_t workingBytes;  ///< What computing one tile holds at its peak.
};

struct SourceRegion {
    const Node* node;
    Region region;
};

/// What a tile of `result` takes from images that another thread could bring to the device meanwhile.
std::vector<SourceRegion> regionsToReadAhead(const Node& result, const Region& tile, const MemoryLimits& limits);

/// The largest tiles in which `region` of a node's result can be computed within the limits, with room to read ahead
/// wherever another tile follows. `followed` says that one follows the region.
/// Throws Error, with the memory that is needed, when there are none.
Tiling chooseTiling(const Node& result, const Region& region, const MemoryLimits& limits, bool followed);

}  // namespace voxlens
