#pragma once

#include "compute/pipeline/read_ahead.h"

namespace voxlens {

/// Runs nodes on a device, tile by tile within a budget, and keeps what later requests can use.
class Evaluator {
public:
    using TileVisitor = Upstream::TileVisitor;

    /// A `budget` of 0 takes a share of the device's memory. `warn` hears what Upstream::warn is told, once for each
    /// node.
    Evaluator(const DeviceInfo& info, const DeviceOverrides& overrides, std::int64_t budget,
              std::function<void(const std::string&)> warn);

    Device& device() { return device_; }
    ResultCache& cache() { return cache_; }

    // As Upstream's.
    void forEachTile(const Node& node, Frame frame, const Region& region, const Progress& progress,
                     const TileVisitor& visit);
    std::any remember(const Node& node, Frame frame, const Signature& fact, const std::function<std::any()>& find);
    void warn(const Node& node, const std::string& message);

    /// While it computes the last tile, this reads ahead for `sequel`, the block that will be asked for next.
    void forEachTile(const Plan& plan, const Block& block, const std::optional<Block>& sequel, const Progress& progress,
                     const TileVisitor& visit);

    /// Brings a block of an image to the device, or more of it.
    DeviceVolume load(const ImageSource& image, const Block& block, const Progress& progress);

    /// Forgets every result but those of `key`.
    void keepOnly(const std::string& key = {});

    MemoryLimits limits() const { return {budget_, device_.info().largestAllocation, device_.usesHostMemory()}; }

    /// Frees what can be freed and halves the budget, after the device ran out of memory. False when it is tiny
    /// already.
    bool shrink();
    void restoreBudget() { setBudget(wholeBudget_); }

private:
    void setBudget(std::int64_t bytes);
    bool uploadsWhole(const ImageSource& image, Frame frame) const;
    void readAhead(const Plan& plan, const Block& tile);

    Device device_;
    std::int64_t wholeBudget_ = 0;
    std::int64_t budget_ = 0;
    ResultCache cache_;
    std::map<std::string, std::any> facts_;
    std::unique_ptr<ReadAhead> ahead_;
    std::function<void(const std::string&)> warn_;
};

}  // namespace voxlens
