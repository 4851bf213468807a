#pragma once

#include "compute/device/device_volume.h"

namespace voxlens {

/// The bytes that a filter of `in` may work in. Its node declares as much as the input, and the floor, which keeps
/// every core busy on a small region, is within the margin that a memory budget leaves.
inline std::int64_t scratchRoom(const DeviceVolume& in) {
    return std::max<std::int64_t>(in.region.voxelCount() * bytesOf(in.type), 32 << 20);
}

}  // namespace voxlens
