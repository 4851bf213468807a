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

/// The axis that should take the place of x in a volume of `size`: y or z if it has rows of one voxel, else x itself.
inline int axisForRows(const Index3& size) {
    return size[0] > 1 || size[1] * size[2] < 64 ? 0 : size[1] > 1 ? 1 : 2;
}

/// The same as runTransposed for x and `axis`, which axisForRows has chosen.
template <class Filter>
void runAlong(int axis, Device& device, const DeviceVolume& in, const DeviceVolume& out, const Progress& progress,
              Filter filter) {
    if (axis == 0) {
        filter(in, out, progress);
    } else {
        runTransposed(device, axis == 1 ? in : in.swappedYZ(), axis == 1 ? out : out.swappedYZ(), progress, filter);
    }
}

/// What `values` for x, y and z become for the filter of runAlong.
template <class Values>
Values turnedAlong(int axis, const Values& values) {
    return axis == 0   ? values
           : axis == 1 ? Values{values[1], values[0], values[2]}
                       : Values{values[2], values[0], values[1]};
}

}  // namespace voxlens
