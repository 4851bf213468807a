#include "compute/pipeline/evaluator.h"

#include <utility>

namespace voxlens {

Evaluator::Evaluator(const DeviceInfo& info, const DeviceOverrides& overrides, std::int64_t budget)
    : device_(info, overrides), budget_(budget > 0 ? budget : info.memoryBytes / 8 * (info.sharesHostMemory ? 4 : 6)) {
    device_.setMemoryBudget(budget_);
    cache_.setLimit(budget_ / 2);
}

DeviceVolume Evaluator::pull(const Node& node, Frame frame, const Region& region, const Progress& progress) {
    if (!node.info.region().contains(region)) {
        return pullRepeated(node, frame, region, progress);
    }
    if (node.source && device_.usesHostMemory()) {
        if (const Volume whole = node.source->resident(frame); !whole.empty()) {
            return device_.upload(whole, {}, region);
        }
    }
    if (const std::optional<DeviceVolume> known = cache_.find(node.key, frame, region)) {
        return *known;
    }
    const bool streams = mustStream(node, limits());
    const bool whole = node.wholeFrames && !streams;
    DeviceVolume result;
    if (node.source) {
        result = load(*node.source, frame, region, progress);
    } else {
        const auto nodes = static_cast<double>(consumersFirst(node).size());
        const double split = streams ? 0.5 : (nodes - 2) / (nodes - 1);  // The source at the end takes no time.
        const Request request{*this,
                              device_,
                              node,
                              frame,
                              whole ? node.info.region() : withRoomToGrow(node, frame, region),
                              progress.part(0, split),
                              progress.part(split, 1)};
        result = streams ? node.runStreamed(request, limits().streamingBytes()) : node.run(request);
    }
    if (!node.key.empty()) {
        cache_.insert(node.key, frame, result, whole);
    }
    return result.view(region);
}

/// A result that is asked for again with a slightly wider halo feeds a step whose size is on a slider. It then gets a
/// margin, or every notch of that slider would rerun all the steps before it.
Region Evaluator::withRoomToGrow(const Node& node, Frame frame, const Region& region) const {
    constexpr std::int64_t notch = 4;
    constexpr std::int64_t margin = 8;
    const std::optional<Region> outgrown = cache_.justWithin(node.key, frame, region, notch);
    if (!outgrown) {
        return region;
    }
    Index3 reach{};
    for (int axis = 0; axis < 3; ++axis) {
        reach[axis] = outgrown->size[axis] < region.size[axis] ? margin : 0;
    }
    const Region roomy = region.grown(reach).intersected(node.info.region());
    return roomy.voxelCount() * bytesOf(node.info.type) <= budget_ / 64 ? roomy : region;
}

DeviceVolume Evaluator::pullRepeated(const Node& node, Frame frame, const Region& region, const Progress& progress) {
    const Index3& period = node.info.size;
    DeviceVolume whole = device_.allocate(node.info.type, region);
    for (const Region& copy : tilesOf(node.info.region().grown(period), period)) {
        const Region piece = copy.intersected(region);
        if (!piece.empty()) {
            device_.copy(pull(node, frame, piece.relativeTo(copy.start), progress), whole.view(piece),
                         {-copy.start[0], -copy.start[1], -copy.start[2]});
        }
    }
    return whole;
}

DeviceVolume Evaluator::load(const ImageSource& image, Frame frame, const Region& region, const Progress& progress) {
    const Volume whole = image.resident(frame);
    if (whole.empty()) {
        return device_.adopt(image.read(frame, region, progress), region);
    }
    return device_.upload(whole, {}, uploadsWhole(image, frame) ? image.info().region() : region);
}

/// Whoever asks for a slice asks for others next, and then for everything.
bool Evaluator::uploadsWhole(const ImageSource& image, Frame frame) const {
    const Volume whole = image.resident(frame);
    return !whole.empty() && whole.byteCount() <= std::min(budget_ / 8, device_.info().largestAllocation / 2);
}

void Evaluator::readAhead(const Node& node, Frame frame, const Region& tile) {
    ahead_ = std::make_unique<ReadAhead>(node, Block{frame, tile});
    for (const auto& [source, region] : regionsToReadAhead(node, tile, limits())) {
        // A step may take another frame of an image than the one that it gives.
        if (frame.channel < source->info.channels && frame.time < source->info.times && !region.empty() &&
            !uploadsWhole(*source->source, frame) && !cache_.find(source->key, frame, region)) {
            ahead_->add(device_, *source, region);
        }
    }
}

void Evaluator::forEachTile(const Node& node, Frame frame, const Region& region, const Progress& progress,
                            const TileVisitor& visit) {
    forEachTile(node, frame, region, std::nullopt, progress, visit);
}

void Evaluator::forEachTile(const Node& node, Frame frame, const Region& region, const std::optional<Block>& sequel,
                            const Progress& progress, const TileVisitor& visit) {
    const Tiling tiling = chooseTiling(node, region, limits(), sequel.has_value());
    const std::vector<Region> tiles = tilesOf(region, tiling.tileSize);
    for (std::size_t index = 0; index < tiles.size(); ++index) {
        const Progress part = progress.share(index, tiles.size());
        cache_.setLimit(budget_ - tiling.workingBytes);
        if (ahead_ && ahead_->isFor(node, {frame, tiles[index]})) {
            // Taken out first, as more urgent work may come here during the wait.
            std::exchange(ahead_, nullptr)->deliverTo(cache_, part);
        }
        if (index + 1 < tiles.size()) {
            readAhead(node, frame, tiles[index + 1]);
        } else if (sequel) {
            const Index3 size = chooseTiling(node, sequel->region, limits(), true).tileSize;
            readAhead(node, sequel->frame, {sequel->region.start, size});
        }
        visit(pull(node, frame, tiles[index], part.part(0, 0.8)), part.part(0.8, 1));
    }
}

std::any Evaluator::remember(const Node& node, Frame frame, const std::string& fact,
                             const std::function<std::any()>& find) {
    if (node.key.empty()) {
        return find();
    }
    const std::string name =
        node.key + ' ' + std::to_string(frame.channel) + ' ' + std::to_string(frame.time) + ' ' + fact;
    if (const auto known = facts_.find(name); known != facts_.end()) {
        return known->second;
    }
    std::any found = find();
    if (facts_.size() >= 256) {
        facts_.clear();
    }
    return facts_[name] = std::move(found);
}

void Evaluator::keepOnly(const std::string& key) {
    ahead_.reset();
    cache_.keepOnly(key);
    facts_.clear();
}

bool Evaluator::shrink() {
    keepOnly();
    device_.setMemoryBudget(0);
    budget_ /= 2;
    device_.setMemoryBudget(budget_);
    return budget_ >= 16 << 20;
}

}  // namespace voxlens
