#pragma once

#include "compute/algorithms/arithmetic.h"

namespace voxlens {

/// The median of a flat box of bytes on a CPU, by sliding histograms. `in` covers the reach.
void runHistogramMedian(Device& device, const Arithmetic& keys, const Index3& reach, const DeviceVolume& in,
                        const DeviceVolume& out, const Progress& progress);

}  // namespace voxlens
