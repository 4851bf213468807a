#pragma once

#include "compute/pipeline/evaluator.h"

namespace voxlens {

/// Computes one block of one node of a plan. What several nodes need of another is computed once, over all that they
/// need, and held until the last has had it.
class Evaluation final : public Upstream {
public:
    /// Serves work that only visits tiles, each visit with a plan of its own.
    explicit Evaluation(Evaluator& evaluator) : evaluator_(evaluator) {}

    /// A block of the plan's result.
    static DeviceVolume of(Evaluator& evaluator, const Plan& plan, const Block& block, const Progress& progress);

    Device& device() override { return evaluator_.device(); }
    DeviceVolume pull(const Node& node, Frame frame, const Region& region, const Progress& progress) override;

    void forEachTile(const Node& node, Frame frame, const Region& region, const Progress& progress,
                     const TileVisitor& visit) override {
        evaluator_.forEachTile(node, frame, region, progress, visit);
    }

    std::any remember(const Node& node, Frame frame, const Signature& fact,
                      const std::function<std::any()>& find) override {
        return evaluator_.remember(node, frame, fact, find);
    }

    void warn(const Node& node, const std::string& message) override { evaluator_.warn(node, message); }

private:
    /// Without demands yet. `forTiles` says that other tiles will want the whole frames that this one does.
    Evaluation(Evaluator& evaluator, const Plan& plan, bool forTiles)
        : evaluator_(evaluator), plan_(&plan), forTiles_(forTiles) {}

    DeviceVolume pullWithin(std::size_t index, const Block& block, const Progress& progress);
    DeviceVolume computeApart(std::size_t index, const Block& block, const Progress& progress);
    DeviceVolume compute(std::size_t index, const Block& block, const Progress& progress);
    std::optional<Region> regionToCompute(const Plan::Entry& entry, const Block& block) const;

    Evaluator& evaluator_;
    const Plan* plan_ = nullptr;
    bool forTiles_ = false;
    Demands demands_;
    std::map<const Demand*, DeviceVolume> held_;
};

}  // namespace voxlens
