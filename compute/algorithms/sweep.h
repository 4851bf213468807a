#pragma once

#include <vector>

#include "compute/image/region.h"

namespace voxlens {

/// A neighbourhood filter as three passes, one along each axis. A pass makes some levels (rows of partial results),
/// each by folding taps on the levels of the pass before. The fold is a minimum or a weighted sum.
///
/// A separable kernel has one level in each pass. A dense kernel has a level for each of its planes, then for each of
/// its columns. A ball has a level for each length of chord, then nested discs, each of which continues the one before.
struct Sweep {
    struct Tap {
        /// A level of the pass before. In pass 0: `input`, or, for minima only, an earlier level of that pass.
        int source = input;
        int offset = 0;  ///< Along the pass's axis.
        double weight = 1;
    };

    struct Level {
        std::vector<Tap> taps;   ///< In pass 1, sums take them by rising offset, the order in which rows arrive.
        bool continues = false;  ///< Starts from the level before. For minima only.
    };

    static constexpr int input = -1;

    /// The axes of the three passes. Only the unrolled schedule takes ZXY, and only for minima.
    enum class Order { ZYX, YZX, ZXY };

    /// The last has a single level, the result.
    std::array<std::vector<Level>, 3> passes;
    Order order = Order::ZYX;

    /// Of the last pass, the second and the first: along x, y and z in the usual order.
    Index3 reach() const;
    std::int64_t tapCount() const;
};

}  // namespace voxlens
