#pragma once

#include "compute/algorithms/reduction.h"
#include "compute/ops/node.h"
#include "compute/ops/statistics.h"

namespace voxlens {

// Each goes through the selected voxels tile by tile, so the frame need not fit in memory.

ValueRange rangeOfFrame(Upstream& upstream, const NodePtr& node, Frame frame, const Selection& selection,
                        const Progress& progress);

StatisticsPass passOverFrame(Upstream& upstream, const NodePtr& node, Frame frame, const Selection& selection,
                             const ValueRange& range, const Binning& binning, const Progress& progress);

Statistics statisticsOfFrame(Upstream& upstream, const NodePtr& node, Frame frame, const Selection& selection,
                             const Progress& progress);

}  // namespace voxlens
