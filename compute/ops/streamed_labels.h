#pragma once

#include "compute/algorithms/components.h"
#include "compute/ops/node.h"

namespace voxlens {

/// A region of the labels of a frame that does not fit in memory: the same as labelling it whole would give.
/// One pass labels the frame slab by slab and joins the objects that cross between slabs. Each slab that a region
/// meets is then labelled again and renumbered.
DeviceVolume streamedLabels(const Request& request, Connectivity connectivity, std::int64_t workingBytes);

}  // namespace voxlens
