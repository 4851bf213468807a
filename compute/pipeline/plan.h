#pragma once

#include <unordered_map>

#include "compute/ops/node.h"

namespace voxlens {

struct MemoryLimits {
    std::int64_t budget;
    std::int64_t largestAllocation;
    bool usesHostMemory;  ///< An image that is in memory already then costs nothing.

    std::int64_t streamingBytes() const { return std::min(budget / 3, largestAllocation); }
};

/// `result` and every node that it depends on, one for each key, and each after its inputs.
std::vector<const Node*> inputsFirst(const Node& result);

/// The parts of an image of `size` that make up `region`, where the image repeats. Each comes with its copy's corner.
std::vector<std::pair<Region, Index3>> repeatedParts(const Region& region, const Index3& size);

/// A block that is wanted of a node, once for all the consumers that share it.
struct Demand {
    Block block;
    int uses = 1;
    bool traced = false;  ///< What it needs of the node's inputs is among the demands too.
};

/// By a node's place in its plan.
using Demands = std::vector<std::vector<Demand>>;

struct Footprint {
    double peak = 0;
    double largest = 0;
    double voxels = 0;                                     ///< That all the nodes together compute or decode.
    int wholeFrames = 0;                                   ///< How many results of whole frames it reads.
    std::vector<std::pair<const Node*, Block>> sources{};  ///< What another thread could bring to the device meanwhile.

    bool fits(const MemoryLimits& limits) const;
};

/// The graph behind one request, walked once.
class Plan {
public:
    struct Entry {
        const Node* node;
        std::vector<std::size_t> inputs{};
        bool kept = false;
        bool streams = false;  ///< It needs whole frames, which do not fit, so it computes by its runStreamed.
        int depth = 0;         ///< The most computations on a path from an image to here.
    };

    /// Gives the region to compute for a demand, or nothing if the voxels are there already.
    using Foresight = std::function<std::optional<Region>(const Entry&, const Block&)>;

    /// The nodes must outlive the plan.
    Plan(const Node& result, const MemoryLimits& limits);

    const std::vector<Entry>& entries() const { return entries_; }
    const MemoryLimits& limits() const { return limits_; }
    std::size_t resultIndex() const { return entries_.size() - 1; }
    std::size_t indexOf(const Node& node) const { return indices_.at(node.key); }

    /// What computing a block of the node at `root` asks of each node. A node that needs whole frames is computed once,
    /// apart from any tile, so the demands end there.
    Demands demandsOf(std::size_t root, const Block& block, const Foresight& foresight = {}) const;

    /// What a tile of the result holds.
    Footprint footprintOfTile(const Block& tile) const;

    /// What computing the whole of a frame of the node at `index` holds.
    Footprint footprintOfFrame(std::size_t index) const;

    double bytesFor(const Node& node, const Region& region) const;

private:
    Footprint footprintOf(const Demands& demands) const;

    MemoryLimits limits_;
    std::vector<Entry> entries_;  ///< Inputs first.
    std::unordered_map<std::string_view, std::size_t> indices_;
};

}  // namespace voxlens
