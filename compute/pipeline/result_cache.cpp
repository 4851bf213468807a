#include "compute/pipeline/result_cache.h"

namespace voxlens {

std::optional<DeviceVolume> ResultCache::find(const std::string& key, Frame frame, const Region& region) {
    const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
        return entry.frame == frame && entry.key == key && entry.volume.region.contains(region);
    });
    if (found == entries_.end()) {
        return std::nullopt;
    }
    entries_.splice(entries_.begin(), entries_, found);
    return found->volume.view(region);
}

std::optional<Region> ResultCache::justWithin(const std::string& key, Frame frame, const Region& region,
                                              std::int64_t slack) const {
    const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
        const Region& held = entry.volume.region;
        return entry.frame == frame && entry.key == key && region.contains(held) &&
               held.grown({slack, slack, slack}).contains(region);
    });
    return found == entries_.end() ? std::nullopt : std::optional(found->volume.region);
}

void ResultCache::insert(const std::string& key, Frame frame, const DeviceVolume& volume, bool wholeFrame) {
    entries_.remove_if([&](const Entry& entry) {
        return entry.frame == frame && entry.key == key && volume.region.contains(entry.volume.region);
    });
    entries_.push_front({key, frame, volume, wholeFrame, Clock::now()});
    trim();
}

void ResultCache::setLimit(std::int64_t bytes, int wholeFrames) {
    limit_ = bytes;
    spared_ = std::max(wholeFrames, 2);
    trim();
}

void ResultCache::keepOnly(const std::string& key) {
    entries_.remove_if([&](const Entry& entry) { return entry.key != key; });
}

void ResultCache::forgetSince(Clock::time_point start) {
    entries_.remove_if([&](const Entry& entry) { return entry.made >= start; });
}

void ResultCache::trim() {
    // However large the budget, a slider that visits a thousand values should not fill it.
    constexpr int mostEntries = 160;
    std::int64_t largest = 0;
    for (const Entry& entry : entries_) {
        largest = std::max(largest, Device::bytesHeldBy(entry.volume));
    }
    std::int64_t room = std::min(limit_, 6 * largest + (128 << 20));
    int count = 0;
    int wholeFrameCount = 0;
    entries_.remove_if([&](const Entry& entry) {
        const std::int64_t bytes = Device::bytesHeldBy(entry.volume);
        const bool spared = (entry.wholeFrame && ++wholeFrameCount <= spared_) || count == 0;
        if (!spared && (bytes > room || count >= mostEntries)) {
            return true;
        }
        room -= bytes;
        ++count;
        return false;
    });
}

}  // namespace voxlens
