#pragma once

#include "compute/algorithms/arithmetic.h"

namespace voxlens {

/// The minimum or maximum over `radius` voxels either way along one axis, at a cost that hardly depends on the radius.
/// The border starts where `in` ends.
void runningExtreme(Device& device, const Arithmetic& arithmetic, int axis, std::int64_t radius, const DeviceVolume& in,
                    const DeviceVolume& out, const Progress& progress);

}  // namespace voxlens
