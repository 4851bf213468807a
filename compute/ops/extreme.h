#pragma once

#include "compute/algorithms/arithmetic.h"
#include "compute/ops/probe.h"

namespace voxlens {

/// The minimum or the maximum of f(p + b), or with `mirrored` of f(p - b).
NodePtr extremeNode(const NodePtr& input, const Probe& probe, Extreme which, bool mirrored);

}  // namespace voxlens
