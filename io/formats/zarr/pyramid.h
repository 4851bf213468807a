#pragma once

#include "compute/image/image.h"

namespace voxlens {

/// By how much the next level of a pyramid shrinks each axis: 2 for the finest axes, so that voxels tend to cubes.
/// All ones once the image is small enough to show whole.
Index3 nextReduction(const ImageInfo& info);

ImageInfo reducedInfo(const ImageInfo& info, const Index3& factors);

/// The mean of each group of voxels, or its first voxel for masks and labels, whose values must not mix.
Volume reducedVolume(const Volume& volume, const Index3& factors, Content content);

}  // namespace voxlens
