#pragma once

#include "compute/image/region.h"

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

    /// The part of `whole` that a filter of that reach reads for `region`. The border may be applied to that part.
    Region needed(const Region& region, const Index3& reach, const Region& whole) const {
        const Region grown = region.grown(reach);
        Region part = grown.intersected(whole);
        for (int axis = 0; axis < 3; ++axis) {
            if (mode == BorderMode::Wrap && part.size[axis] < grown.size[axis]) {
                part = part.slab(axis, whole.start[axis], whole.size[axis]);
            }
        }
        return part;
    }
};

}  // namespace voxlens
