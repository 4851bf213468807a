#pragma once

#include <limits>
#include <optional>

#include "compute/device/device.h"

namespace voxlens {

/// The least and greatest finite voxel.
struct ValueRange {
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();

    bool empty() const { return low > high; }
    void include(const ValueRange& other) { *this = {std::min(low, other.low), std::max(high, other.high)}; }
};

/// A mask is uint8, 0 or 1, and covers the volume's region.
ValueRange findRange(Device& device, const DeviceVolume& volume, const std::optional<DeviceVolume>& mask = {},
                     const Progress& progress = {});

/// Equal bins that cover a range.
struct Binning {
    double low = 0;
    double high = 1;
    std::int64_t count = 1;

    /// If given, the first edge of each bin, which then decides cases that rounding blurs.
    std::vector<double> edges{};
};

/// What one pass over some voxels finds. It can be given further volumes.
class StatisticsPass {
public:
    /// `range` is that of all the voxels to come.
    StatisticsPass(const ValueRange& range, Binning binning);

    void add(Device& device, const DeviceVolume& volume, const std::optional<DeviceVolume>& mask,
             const Progress& progress);

    double mean() const;
    double deviation() const;

    struct Extremum {
        double value;
        Index3 at;
    };

    std::int64_t count = 0;
    std::int64_t nanCount = 0;
    std::optional<Extremum> least;
    std::optional<Extremum> greatest;
    std::vector<std::int64_t> histogram;

private:
    template <class Real, class Voxel>
    void addSlab(Device& device, const DeviceVolume& slab, const std::optional<DeviceVolume>& mask);

    Binning binning_;
    bool beyondFloats_ = false;  ///< As whole numbers, the voxels or their differences have more digits than float32.
    double centre_ = 0;
    double shrink_ = 1;
    long double sum_ = 0;
    long double squares_ = 0;
};

}  // namespace voxlens
