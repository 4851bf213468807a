#pragma once

#include "compute/algorithms/arithmetic.h"

namespace voxlens {

/// The median of any box, by sorting tiles. `in` covers the reach.
void runRankedMedian(Device& device, const Arithmetic& keys, const Index3& reach, const DeviceVolume& in,
                     const DeviceVolume& out, const Progress& progress);

}  // namespace voxlens
