#pragma once

#include "compute/device/device.h"

namespace voxlens {

// A hole is what no path of faces along `axes` joins to the border. Both work on whole images.

/// Fills `out`, of uint8, with 1 for the non-zero voxels and their holes.
void fillHoles(Device& device, const DeviceVolume& in, const std::array<bool, 3>& axes, const DeviceVolume& out,
               const Progress& progress);

/// Gives the background in the holes of each label to that label, or to the innermost of several.
void fillHolesOfEach(Device& device, const DeviceVolume& labels, const std::array<bool, 3>& axes,
                     const DeviceVolume& out, const Progress& progress);

}  // namespace voxlens
