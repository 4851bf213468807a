#include "compute/pipeline/evaluator.h"

#include <utility>

#include "compute/image/host_memory.h"
#include "compute/pipeline/evaluation.h"

namespace voxlens {

Evaluator::Evaluator(const DeviceInfo& info, const DeviceOverrides& overrides, std::int64_t budget,
                     std::function<void(const std::string&)> warn)
    : device_(info, overrides), warn_(std::move(warn)) {
    wholeBudget_ = budget > 0              ? budget
                   : info.sharesHostMemory ? std::min(info.memoryBytes, usableHostBytes()) / 2
                                           : info.memoryBytes / 8 * 6;
    restoreBudget();
    cache_.setLimit(budget_ / 2);
}

DeviceVolume Evaluator::load(const ImageSource& image, const Block& block, const Progress& progress) {
    const Volume whole = image.resident(block.frame);
    if (whole.empty()) {
        return device_.adopt(image.read(block.frame, block.region, progress), block.region);
    }
    return device_.upload(whole, {}, uploadsWhole(image, block.frame) ? image.info().region() : block.region);
}

/// Whoever asks for a slice asks for others next, and then for everything.
bool Evaluator::uploadsWhole(const ImageSource& image, Frame frame) const {
    const Volume whole = image.resident(frame);
    return !whole.empty() && whole.byteCount() <= std::min(budget_ / 8, device_.info().largestAllocation / 2);
}

void Evaluator::readAhead(const Plan& plan, const Block& tile) {
    ahead_ = std::make_unique<ReadAhead>(*plan.entries().back().node, tile);
    for (const auto& [source, block] : plan.footprintOfTile(tile).sources) {
        if (!uploadsWhole(*source->source, block.frame) && !cache_.find(source->key, block.frame, block.region)) {
            ahead_->add(device_, *source, block);
        }
    }
}

void Evaluator::forEachTile(const Node& node, Frame frame, const Region& region, const Progress& progress,
                            const TileVisitor& visit) {
    forEachTile(Plan(node, limits()), {frame, region}, std::nullopt, progress, visit);
}

void Evaluator::forEachTile(const Plan& plan, const Block& block, const std::optional<Block>& sequel,
                            const Progress& progress, const TileVisitor& visit) {
    const Tiling tiling = chooseTiling(plan, block, sequel.has_value());
    const std::vector<Region> tiles = tilesOf(block.region, tiling.tileSize);
    for (std::size_t index = 0; index < tiles.size(); ++index) {
        const Progress part = progress.share(index, tiles.size());
        const Block tile{block.frame, tiles[index]};
        cache_.setLimit(budget_ - static_cast<std::int64_t>(tiling.footprint.peak), tiling.footprint.wholeFrames);
        if (ahead_ && ahead_->isFor(*plan.entries().back().node, tile)) {
            // Taken out first, as more urgent work may come here during the wait.
            std::exchange(ahead_, nullptr)->deliverTo(cache_, part);
        }
        if (index + 1 < tiles.size()) {
            readAhead(plan, {block.frame, tiles[index + 1]});
        } else if (sequel) {
            readAhead(plan, {sequel->frame, {sequel->region.start, chooseTiling(plan, *sequel, true).tileSize}});
        }
        visit(Evaluation::of(*this, plan, tile, part.part(0, 0.8)), part.part(0.8, 1));
    }
}

std::any Evaluator::remember(const Node& node, Frame frame, const Signature& fact,
                             const std::function<std::any()>& find) {
    const std::string name = Signature(fact).add(node.key, frame.channel, frame.time).digest();
    if (const auto known = facts_.find(name); known != facts_.end()) {
        return known->second;
    }
    std::any found = find();
    if (facts_.size() >= 256) {
        facts_.clear();
    }
    return facts_[name] = std::move(found);
}

void Evaluator::warn(const Node& node, const std::string& message) {
    remember(node, {}, Signature("warning", message), [&] {
        warn_(message);
        return true;
    });
}

void Evaluator::keepOnly(const std::string& key) {
    ahead_.reset();
    cache_.keepOnly(key);
    facts_.clear();
}

void Evaluator::setBudget(std::int64_t bytes) {
    budget_ = bytes;
    device_.setMemoryBudget(bytes);
}

bool Evaluator::shrink() {
    keepOnly();
    device_.setMemoryBudget(0);
    const bool possible = budget_ >= 32 << 20;
    setBudget(possible ? budget_ / 2 : wholeBudget_);
    return possible;
}

}  // namespace voxlens
