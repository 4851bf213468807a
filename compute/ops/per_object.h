#pragma once

#include "compute/ops/extreme.h"

namespace voxlens {

/// Numbers the connected sets of non-zero voxels.
NodePtr labelNode(const NodePtr& input, Connectivity connectivity);

/// Applies `plan`, which keeps labels apart, to the input's objects. Those of a mask are its face-connected parts, and
/// it stays a mask.
NodePtr forEachObject(const NodePtr& input, const Arguments& arguments,
                      const std::function<NodePtr(const NodePtr& labels)>& plan);

// Each does to every label what it would do to that label's mask. No label takes another's voxel, and background that
// several claim goes to the nearest, or of equally near ones to the least.
NodePtr erodedEach(const NodePtr& labels, const Probe& probe);
NodePtr dilatedEach(const NodePtr& labels, const Probe& probe);
NodePtr openedEach(const NodePtr& labels, const Probe& probe);
NodePtr closedEach(const NodePtr& labels, const Probe& probe);

}  // namespace voxlens
