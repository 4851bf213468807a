#pragma once

#include "compute/device/device.h"

namespace voxlens {

/// A slice across x has one voxel in each of a CPU's vectors, unless it is turned first.
inline bool prefersTransposed(const Device& device, const Index3& reach, const Region& region) {
    return !device.gpuSchedule() && region.size[0] <= 2 && region.size[1] >= 8 && reach[0] >= 2;
}

/// Fills `out` by `filter(in, out, progress)`, which gets both with x and y exchanged.
template <class Filter>
void runTransposed(Device& device, const DeviceVolume& in, const DeviceVolume& out, const Progress& progress,
                   Filter filter) {
    const auto turned = [&](const DeviceVolume& volume) {
        const Region& box = volume.region;
        return device.allocate(volume.type, box.slab(0, box.start[1], box.size[1]).slab(1, box.start[0], box.size[0]));
    };
    const DeviceVolume source = turned(in);
    const DeviceVolume target = turned(out);
    device.transpose(in, source, progress.part(0, 0.3));
    filter(source, target, progress.part(0.3, 0.9));
    device.transpose(target, out, progress.part(0.9, 1));
}

}  // namespace voxlens
