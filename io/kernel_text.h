#pragma once

#include <string>
#include <string_view>

#include "compute/image/volume.h"

namespace voxlens {

inline constexpr std::int64_t kernelTextLimit = std::int64_t{64} << 20;  ///< In bytes.

/// Reads a kernel or element as float64: a row a line, an empty line between planes. Throws Error naming the line.
Volume parseKernelText(std::string_view text);

std::string formatKernelText(const Volume& kernel);

}  // namespace voxlens
