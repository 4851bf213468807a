#pragma once

#include <cstdint>

namespace voxlens {

/// The first five are twins of the constants in layout.cl.
enum class BorderMode { Constant, Replicate, Reflect, Reflect101, Wrap, Ignore };

/// What lies beyond an image.
struct Border {
    BorderMode mode = BorderMode::Reflect101;
    double value = 0;  ///< Of a constant border.

    std::int32_t kernelCode() const {
        return static_cast<std::int32_t>(mode == BorderMode::Ignore ? BorderMode::Constant : mode);
    }
};

}  // namespace voxlens
