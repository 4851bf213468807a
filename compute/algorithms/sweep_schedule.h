#pragma once

#include "compute/algorithms/arithmetic.h"
#include "compute/algorithms/sweep.h"

namespace voxlens {

/// Fills `out` by the schedule that suits the device, taking the border to start where `in` ends.
void runSweep(Device& device, const Sweep& sweep, const Arithmetic& arithmetic, const DeviceVolume& in,
              const DeviceVolume& out, const Progress& progress);

}  // namespace voxlens
