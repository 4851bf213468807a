#pragma once

#include "compute/algorithms/arithmetic.h"

namespace voxlens {

/// The median of the box within `reach`. The border starts where `in` ends.
void runMedian(Device& device, const Index3& reach, const Border& border, const DeviceVolume& in,
               const DeviceVolume& out, const Progress& progress);

}  // namespace voxlens
