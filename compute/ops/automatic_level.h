#pragma once

#include "compute/ops/node.h"

namespace voxlens {

/// In the order of the choices of `threshold`.
enum class LevelMethod { Otsu, Mean };

/// The level of a whole frame of the request's input. Only finite values count, and not the type that holds integers.
double automaticLevel(const Request& request, LevelMethod method);

}  // namespace voxlens
