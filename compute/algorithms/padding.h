#pragma once

#include "compute/algorithms/border.h"
#include "compute/device/device.h"

namespace voxlens {

/// A copy of `region`, which may reach beyond `in` into its border.
inline DeviceVolume padded(Device& device, const DeviceVolume& in, const Region& region, const Border& border,
                           const Progress& progress) {
    DeviceVolume out = device.allocate(in.type, region);
    device.launchOverRows({copyProgram(in.type), "padBox"}, out, progress, in, border.kernelCode(),
                          voxelArgument(in.type, border.value));
    return out;
}

}  // namespace voxlens
