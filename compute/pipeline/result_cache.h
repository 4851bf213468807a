#pragma once

#include <chrono>
#include <list>
#include <optional>

#include "compute/ops/node.h"

namespace voxlens {

/// Recent results of steps, on the device. Those used longest ago go first.
class ResultCache {
public:
    using Clock = std::chrono::steady_clock;

    /// A view of any result that contains `region`.
    std::optional<DeviceVolume> find(const std::string& key, Frame frame, const Region& region);

    /// The region of a result that falls short of `region` by at most `slack` voxels on any side.
    std::optional<Region> justWithin(const std::string& key, Frame frame, const Region& region,
                                     std::int64_t slack) const;

    /// A `wholeFrame` is a result that every tile needs, and that only a pass over all the input can bring back.
    void insert(const std::string& key, Frame frame, const DeviceVolume& volume, bool wholeFrame);

    /// The latest result, and the latest `wholeFrames` of those or at least two, are kept whatever the limit.
    void setLimit(std::int64_t bytes, int wholeFrames = 0);

    /// Forgets everything but the results of `key`.
    void keepOnly(const std::string& key);
    void forgetSince(Clock::time_point start);

private:
    struct Entry {
        std::string key;
        Frame frame;
        DeviceVolume volume;
        bool wholeFrame;
        Clock::time_point made;
    };

    void trim();

    std::list<Entry> entries_;  ///< Latest first.
    std::int64_t limit_ = 0;
    int spared_ = 0;
};

}  // namespace voxlens
