#pragma once

#include "compute/algorithms/arithmetic.h"
#include "compute/algorithms/sweep.h"

namespace voxlens {

/// Runs a sweep with its taps as data.
void runTabledSweep(Device& device, const Sweep& sweep, const Arithmetic& arithmetic, const DeviceVolume& in,
                    const DeviceVolume& out, const Progress& progress);

}  // namespace voxlens
