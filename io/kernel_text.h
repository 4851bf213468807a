#pragma once

#include <string>
#include <string_view>

#include "compute/image/volume.h"

namespace voxlens {

/// Reads a kernel or element as float64: a row a line, an empty line between planes. Throws Error naming the line.
Volume parseKernelText(std::string_view text);

std::string formatKernelText(const Volume& kernel);

}  // namespace voxlens
