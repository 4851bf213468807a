#pragma once

#include "compute/algorithms/linear_kernel.h"
#include "compute/ops/node.h"

namespace voxlens {

/// The node behind every linear filter.
NodePtr correlationNode(const NodePtr& input, const LinearKernel& kernel, const Finish& finish, const Border& border);

/// voxel · scale + delta as `type`, rounded and saturated.
NodePtr conversionNode(const NodePtr& input, VoxelType type, double scale = 1, double delta = 0);

/// What that node does, for a scale that is only known once the voxels are.
void convert(Device& device, const DeviceVolume& in, double scale, double delta, const DeviceVolume& out,
             const Progress& progress);

/// A kernel's weights, for showing.
Grid gridOf(const LinearKernel& kernel);

}  // namespace voxlens
