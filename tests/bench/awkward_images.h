#pragma once

#include <functional>

#include "compute/image/volume.h"

namespace voxlens {

/// A kind of uint16 image that algorithms tend to stumble on. Its non-zero voxels are a mask, and its first voxel is
/// the only one of 65,535.
struct AwkwardImage {
    std::string name;
    int dimensions;  ///< 1 is a row, and -1 a column along z.
    std::function<std::uint16_t(const Index3& at, const Index3& size)> voxelAt;

    /// With about that many voxels.
    Volume make(std::int64_t voxels) const;
};

/// Grey lumps, sixteen voxels across, on a background of 0.
AwkwardImage lumpyImage(int dimensions);

std::vector<AwkwardImage> awkwardImages();

}  // namespace voxlens
