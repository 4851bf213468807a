#pragma once

#include "compute/device/device.h"

namespace voxlens {

// Binary volumes as bits.cl describes them.

/// A bit for each voxel that is zero, or with `inverted` for each that is not.
DeviceVolume zeroBits(Device& device, const DeviceVolume& volume, bool inverted, const Progress& progress);

/// A bit for each voxel that is `match`; nothing if some voxel is neither that nor `other`.
std::optional<DeviceVolume> twoValuedBits(Device& device, const DeviceVolume& volume, double match, double other,
                                          const Progress& progress);

}  // namespace voxlens
