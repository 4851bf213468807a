#pragma once

#include "compute/device/device.h"

namespace voxlens {

struct Connectivity {
    bool full = false;  ///< Voxels that share only an edge or a corner touch too.
    bool acrossPlanes = true;

    /// The offsets of the voxels that one touches, with x fastest.
    std::vector<Index3> neighbours() const;
};

/// The bytes that labelComponents works in, for each voxel.
inline constexpr double labellingScratch = 2.5;

/// How many layers across `axis`, which is y or z, of an image of `size` labelComponents can take.
std::int64_t mostLabelledLayers(Index3 size, int axis);

/// Throws Error unless labelComponents can take an image of `size`.
void requireLabellable(const Index3& size);

/// The runs of `bits`, a whole image, joined into connected sets as label.cl describes them.
struct RunSets {
    RunSets(Device& device, const DeviceVolume& bits, Connectivity connectivity, const Progress& progress);

    BufferPtr parents;
    BufferPtr roots;
};

/// Numbers the connected sets of `bits`, a whole image, from 1 by first voxel. Returns how many there are.
std::int64_t labelComponents(Device& device, const DeviceVolume& bits, Connectivity connectivity,
                             const DeviceVolume& labels, const Progress& progress);

/// What is known of each label, from 0.
struct ObjectTally {
    std::vector<std::int64_t> sizes;
    std::vector<std::uint32_t> touchesBorder;
};

/// Only faces across `axes` count as the border.
ObjectTally tallyObjects(Device& device, const DeviceVolume& labels, std::int64_t greatestLabel,
                         const std::array<bool, 3>& axes, const Progress& progress);

/// Where `keeps` holds for a voxel's label, `out` gets that voxel of `values`; elsewhere 0.
void keepObjects(Device& device, const DeviceVolume& labels, const std::vector<std::uint8_t>& keeps,
                 const DeviceVolume& values, const DeviceVolume& out, const Progress& progress);

}  // namespace voxlens
