#pragma once

#include "compute/algorithms/reduction.h"
#include "compute/ops/node.h"

namespace voxlens {

/// A mask of the voxels that lie within a range, its ends included. The ends must be values of the input's type.
NodePtr windowNode(const NodePtr& input, const std::function<ValueRange(const Request&)>& window,
                   bool surveysInput = false);

/// The finite range of a whole frame of the request's input.
ValueRange rangeOfInput(const Request& request);

}  // namespace voxlens
