#pragma once

#include "compute/image/region.h"

namespace voxlens {

/// A program without branches that finds the medians of a few neighbouring boxes by minima and maxima. The boxes form a
/// tile across y and z, and what they have in common is sorted once (Adams 2021, Sugy 2025).
struct SelectionNetwork {
    enum class Action { Load, Store, Minimum, Maximum, Exchange };

    /// Values are kept in numbered slots.
    struct Instruction {
        Action action;
        int to = 0;      ///< Of a load, a minimum, a maximum, or the lesser of an exchange.
        int higher = 0;  ///< Where the greater of an exchange goes.
        int first = 0;   ///< Also what a store takes.
        int second = 0;
        std::array<int, 3> at{};  ///< Of a load or a store, from the tile's first voxel.
    };

    Index3 tile;
    std::vector<Instruction> instructions{};
    int slots = 0;
};

/// For the box within `reach`. The tile is one voxel wide, and no larger than the box.
SelectionNetwork medianNetwork(const Index3& reach, const Index3& tile);

}  // namespace voxlens
