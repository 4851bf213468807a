#pragma once

#include "compute/pipeline/read_ahead.h"

namespace voxlens {

/// Runs nodes on a device: pulls the regions that they need, caches the results of steps, and keeps within the budget.
class Evaluator final : public Upstream {
public:
    /// A `budget` of 0 takes a share of the device's memory.
    Evaluator(const DeviceInfo& info, const DeviceOverrides& overrides, std::int64_t budget);

    Device& device() override { return device_; }
    DeviceVolume pull(const Node& node, Frame frame, const Region& region, const Progress& progress) override;
    void forEachTile(const Node& node, Frame frame, const Region& region, const Progress& progress,
                     const TileVisitor& visit) override;
    std::any remember(const Node& node, Frame frame, const std::string& fact,
                      const std::function<std::any()>& find) override;

    /// While it computes the last tile, this reads ahead for `sequel`, the block that will be asked for next.
    void forEachTile(const Node& node, Frame frame, const Region& region, const std::optional<Block>& sequel,
                     const Progress& progress, const TileVisitor& visit);

    /// Forgets every result but those of `key`.
    void keepOnly(const std::string& key = {});

    /// Frees what can be freed and halves the budget, after the device ran out of memory. False when it is tiny
    /// already.
    bool shrink();

private:
    MemoryLimits limits() const { return {budget_, device_.info().largestAllocation, device_.usesHostMemory()}; }

    Region withRoomToGrow(const Node& node, Frame frame, const Region& region) const;
    DeviceVolume pullRepeated(const Node& node, Frame frame, const Region& region, const Progress& progress);
    DeviceVolume load(const ImageSource& image, Frame frame, const Region& region, const Progress& progress);
    bool uploadsWhole(const ImageSource& image, Frame frame) const;
    void readAhead(const Node& node, Frame frame, const Region& tile);

    Device device_;
    std::int64_t budget_;
    ResultCache cache_;
    std::map<std::string, std::any> facts_;
    std::unique_ptr<ReadAhead> ahead_;
};

}  // namespace voxlens
