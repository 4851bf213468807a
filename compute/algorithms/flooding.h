#pragma once

#include "compute/algorithms/components.h"
#include "compute/image/geometry.h"

namespace voxlens {

// Both work on whole images.

/// Lets the values of `marker` spread, never beyond `limit`: upwards with `rises`, else downwards.
void reconstruct(Device& device, const DeviceVolume& marker, const DeviceVolume& limit, bool rises,
                 Connectivity connectivity, const DeviceVolume& out, const Progress& progress);

/// Labels each voxel whose distance is positive by the summit of `heights` that it climbs to. Both are float32.
void watershed(Device& device, const DeviceVolume& heights, const DeviceVolume& distances, const Geometry& geometry,
               Connectivity connectivity, const DeviceVolume& labels, const Progress& progress);

}  // namespace voxlens
