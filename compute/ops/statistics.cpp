#include "compute/ops/statistics.h"

#include <cmath>
#include <numeric>

namespace voxlens {

double Histogram::quantile(double fraction) const {
    double wanted = fraction * static_cast<double>(std::accumulate(counts.begin(), counts.end(), std::int64_t{0}));
    for (std::size_t bin = 0; bin < counts.size(); ++bin) {
        const auto count = static_cast<double>(counts[bin]);
        if (count > 0 && wanted <= count) {
            return std::lerp(low, high,
                             (static_cast<double>(bin) + wanted / count) / static_cast<double>(counts.size()));
        }
        wanted -= count;
    }
    return high;
}

}  // namespace voxlens
