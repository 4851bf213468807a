#pragma once

#include "compute/algorithms/arithmetic.h"

namespace voxlens {

/// The minimum over a diamond of `reach`, which is the same on each axis where it is not 0, in `region` of `in`.
/// A diamond of radius a, moved by b either way along each axis, covers that of radius a + b as long as 2 b ≤ a + 1.
/// So a large one is a small one, then a few passes of seven taps.
struct DiamondPasses {
    DiamondPasses(const Index3& reach, const Border& border, const Region& region, const Region& in);

    /// Fills `out` from `core`, the minimum over the small diamond.
    void widen(Device& device, Extreme which, DeviceVolume core, const DeviceVolume& out,
               const Progress& progress) const;

    Index3 coreReach;
    Region coreRegion;

    /// The reach and the region of each later pass, from the last to the first. None if one sweep is less work.
    std::vector<std::pair<Index3, Region>> steps;
    Border stepBorder;
};

}  // namespace voxlens
