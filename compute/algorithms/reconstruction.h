#pragma once

#include "compute/algorithms/components.h"

namespace voxlens {

/// Lets the values of `marker`, a whole image, spread, never beyond `limit`: upwards with `rises`, else downwards.
/// It works in what the memory budget has to spare, and is slower where that is under 9 bytes and two voxels
/// for each voxel.
void reconstruct(Device& device, const DeviceVolume& marker, const DeviceVolume& limit, bool rises,
                 Connectivity connectivity, const DeviceVolume& out, const Progress& progress);

}  // namespace voxlens
