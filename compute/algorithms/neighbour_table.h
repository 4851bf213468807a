#pragma once

#include "compute/device/device.h"
#include "compute/image/geometry.h"

namespace voxlens {

/// `offsets` as an array of the struct Neighbour of neighbours.cl, for volumes that are laid out as `volume` is.
inline BufferPtr neighbourTable(Device& device, const std::vector<Index3>& offsets, const DeviceVolume& volume,
                                const Geometry& geometry = {}) {
    struct Neighbour {
        std::int64_t apart;
        std::int32_t leaves;
        float nearness;  ///< The reciprocal of its distance.
    };

    std::vector<Neighbour> rows;
    for (const Index3& offset : offsets) {
        std::int32_t leaves = 0;
        for (int axis = 0; axis < 3; ++axis) {
            leaves |= (offset[axis] < 0 ? 1 : offset[axis] > 0 ? 2 : 0) << 2 * axis;
        }
        rows.push_back({volume.indexOf(offset) - volume.origin, leaves,
                        static_cast<float>(1 / geometry.lengthOf(pointOf(offset)))});
    }
    return device.table(rows);
}

}  // namespace voxlens
