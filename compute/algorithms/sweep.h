#pragma once

#include <vector>

#include "compute/algorithms/arithmetic.h"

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

    /// Along z, y and x. The last has a single level, the result.
    std::array<std::vector<Level>, 3> passes;

    /// The first pass runs along y and the second along z.
    bool swapsYZ = false;

    /// In the order of the passes' axes, reversed: x first.
    Index3 reach() const;
    std::int64_t tapCount() const;
};

/// Fills `out`, taking the border to start where `in` ends.
void runSweep(Device& device, const Sweep& sweep, const Arithmetic& arithmetic, const DeviceVolume& in,
              const DeviceVolume& out, const Progress& progress);

}  // namespace voxlens
