#include "compute/pipeline/evaluation.h"

namespace voxlens {

DeviceVolume Evaluation::of(Evaluator& evaluator, const Plan& plan, const Block& block, const Progress& progress) {
    return Evaluation(evaluator, plan, true).pullWithin(plan.resultIndex(), block, progress);
}

DeviceVolume Evaluation::pull(const Node& node, Frame frame, const Region& region, const Progress& progress) {
    const std::size_t index = plan_->indexOf(node);
    if (node.info.region().contains(region)) {
        return pullWithin(index, {frame, region}, progress);
    }
    DeviceVolume whole = device().allocate(node.info.type, region);
    for (const auto& [part, corner] : repeatedParts(region, node.info.size)) {
        const Index3 back{-corner[0], -corner[1], -corner[2]};
        device().copy(pullWithin(index, {frame, part}, progress), whole.view(part.relativeTo(back)), back);
    }
    return whole;
}

DeviceVolume Evaluation::pullWithin(std::size_t index, const Block& block, const Progress& progress) {
    const Plan::Entry& entry = plan_->entries()[index];
    const Node& node = *entry.node;
    if (node.source && device().usesHostMemory()) {
        if (const Volume whole = node.source->resident(block.frame); !whole.empty()) {
            return device().upload(whole, {}, block.region);
        }
    }
    Demand* demand = nullptr;
    for (Demand& known : index < demands_.size() ? std::span(demands_[index]) : std::span<Demand>()) {
        demand = known.block.frame == block.frame && known.block.region.contains(block.region) ? &known : demand;
    }
    const bool wantedAgain = demand != nullptr && --demand->uses > 0;
    if (const auto held = held_.find(demand); held != held_.end()) {
        DeviceVolume voxels = held->second.view(block.region);
        if (!wantedAgain) {
            held_.erase(held);
        }
        return voxels;
    }
    const Block wanted = demand != nullptr ? demand->block : block;
    std::optional<DeviceVolume> result = evaluator_.cache().find(node.key, wanted.frame, wanted.region);
    if (!result) {
        result = demand != nullptr && demand->traced ? compute(index, wanted, progress)
                                                     : computeApart(index, wanted, progress);
        if (entry.kept) {
            evaluator_.cache().insert(node.key, block.frame, *result, forTiles_ && node.wholeFrames && !entry.streams);
        }
    }
    if (wantedAgain) {
        held_.emplace(demand, *result);
    }
    return result->view(block.region);
}

/// For the result, for a node that needs whole frames, and for one that has left the cache since it was found there.
DeviceVolume Evaluation::computeApart(std::size_t index, const Block& block, const Progress& progress) {
    const Plan::Entry& entry = plan_->entries()[index];
    if (entry.streams) {
        const Request request{
            *this, device(), *entry.node, block.frame, block.region, progress.part(0, 0.5), progress.part(0.5, 1)};
        return entry.node->runStreamed(request, plan_->limits().streamingBytes());
    }
    const bool whole = entry.node->wholeFrames;
    Evaluation apart(evaluator_, *plan_, forTiles_ && !whole);
    apart.demands_ = plan_->demandsOf(
        index, whole ? Block{block.frame, entry.node->info.region()} : block,
        [this](const Plan::Entry& other, const Block& wanted) { return regionToCompute(other, wanted); });
    return apart.compute(index, apart.demands_[index].front().block, progress);
}

DeviceVolume Evaluation::compute(std::size_t index, const Block& block, const Progress& progress) {
    const Plan::Entry& entry = plan_->entries()[index];
    if (entry.node->source) {
        return evaluator_.load(*entry.node->source, block, progress);
    }
    const double split = 1 - 1.0 / entry.depth;
    return entry.node->run(
        {*this, device(), *entry.node, block.frame, block.region, progress.part(0, split), progress.part(split, 1)});
}

/// A result that is asked for again with a slightly wider halo feeds a step whose size is on a slider. It then gets a
/// margin, or every notch of that slider would rerun all the steps before it.
std::optional<Region> Evaluation::regionToCompute(const Plan::Entry& entry, const Block& block) const {
    constexpr std::int64_t notch = 4;
    constexpr std::int64_t margin = 8;
    const Node& node = *entry.node;
    if (evaluator_.cache().find(node.key, block.frame, block.region)) {
        return std::nullopt;
    }
    const std::optional<Region> outgrown =
        node.source ? std::nullopt : evaluator_.cache().justWithin(node.key, block.frame, block.region, notch);
    if (!outgrown) {
        return block.region;
    }
    Index3 reach{};
    for (int axis = 0; axis < 3; ++axis) {
        reach[axis] = outgrown->size[axis] < block.region.size[axis] ? margin : 0;
    }
    const Region roomy = block.region.grown(reach).intersected(node.info.region());
    return roomy.voxelCount() * bytesOf(node.info.type) <= plan_->limits().budget / 64 ? roomy : block.region;
}

}  // namespace voxlens
