#pragma once

#include "compute/algorithms/arithmetic.h"
#include "compute/algorithms/sweep.h"

namespace voxlens {

/// Runs a sweep with a program made for it, if it fits a GPU's registers and that program is ready. Says whether it
/// did.
bool tryUnrolledSweep(Device& device, const Sweep& sweep, const Arithmetic& arithmetic, const DeviceVolume& source,
                      const DeviceVolume& target, const Progress& progress);

}  // namespace voxlens
