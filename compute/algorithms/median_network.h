#pragma once

#include "compute/algorithms/arithmetic.h"

namespace voxlens {

/// The median of a small box, by a selection network. `in` covers the reach. Says whether `out` is done, which it is
/// not if sorting tiles would be quicker, if a GPU's program is still being built, or if there is NaN.
bool tryMedianNetwork(Device& device, const Arithmetic& keys, const Index3& reach, const DeviceVolume& in,
                      const DeviceVolume& out, const Progress& progress);

}  // namespace voxlens
