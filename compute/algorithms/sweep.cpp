#include "compute/algorithms/sweep.h"

namespace voxlens {

Index3 Sweep::reach() const {
    Index3 farthest{};
    for (int pass = 0; pass < 3; ++pass) {
        for (const Level& level : passes[pass]) {
            for (const Tap& tap : level.taps) {
                farthest[2 - pass] = std::max<std::int64_t>(farthest[2 - pass], std::abs(tap.offset));
            }
        }
    }
    return farthest;
}

std::int64_t Sweep::tapCount() const {
    std::int64_t count = 0;
    for (const std::vector<Level>& pass : passes) {
        for (const Level& level : pass) {
            count += std::ssize(level.taps);
        }
    }
    return count;
}

}  // namespace voxlens
