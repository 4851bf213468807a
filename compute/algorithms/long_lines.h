#pragma once

#include "compute/algorithms/arithmetic.h"
#include "compute/algorithms/sweep.h"

namespace voxlens {

/// Runs a sweep of sums a pass at a time, which is quicker once its lines outgrow the cache or the registers. Each
/// level of the first two passes must have a single source. The sums are those of runSweep, bit for bit.
void runLongLines(Device& device, const Sweep& sweep, const Arithmetic& arithmetic, const DeviceVolume& in,
                  const DeviceVolume& out, const Progress& progress);

}  // namespace voxlens
