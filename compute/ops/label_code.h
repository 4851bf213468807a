#pragma once

#include <cmath>
#include <cstdint>

namespace voxlens {

/// Any label in 32 bits, as views know it, and 0 for the background. Negative ones wrap around.
inline std::uint32_t labelCode(double value) {
    return std::abs(value) < 0x1p63 ? static_cast<std::uint32_t>(static_cast<std::int64_t>(value)) : 0;
}

}  // namespace voxlens
