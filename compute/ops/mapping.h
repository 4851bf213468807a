#pragma once

#include "compute/ops/node.h"

namespace voxlens {

// The nodes that put an image on another grid. Each throws Error when that grid is too large.

/// The first three are twins of the constants in pool.cl.
enum class Pooling { Maximum, Minimum, Mean, Commonest };

/// Keeps a box of voxels.
NodePtr croppedNode(const NodePtr& input, const Region& box);

/// Takes each voxel of `grid` from where `map` puts it in the input: the nearest, or with `linear` interpolated.
/// Places beyond the input give `outside`.
NodePtr resampledNode(const NodePtr& input, const VoxelGrid& grid, const Affine& map, bool linear = false,
                      double outside = 0);

/// The same on a grid of `size` that keeps every voxel where it is in space.
NodePtr movedNode(const NodePtr& input, const Index3& size, const Affine& map, bool linear = false, double outside = 0);

/// Reduces each whole block of `factors` voxels to one of `type`.
NodePtr pooledNode(const NodePtr& input, const Index3& factors, Pooling pooling, VoxelType type);

}  // namespace voxlens
