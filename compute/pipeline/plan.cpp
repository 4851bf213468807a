#include "compute/pipeline/plan.h"

#include <unordered_set>

namespace voxlens {
namespace {

void appendInputsFirst(const Node& node, std::unordered_set<std::string_view>& seen, std::vector<const Node*>& order) {
    if (seen.insert(node.key).second) {
        for (const Input& input : node.inputs) {
            appendInputsFirst(*input.node, seen, order);
        }
        order.push_back(&node);
    }
}

/// Blocks that overlap become one. Those far apart, such as a slice and its mirror image, stay apart.
void addDemand(std::vector<Demand>& demands, Demand added) {
    constexpr std::size_t mostApart = 32;
    const auto near = std::ranges::find_if(demands, [&](const Demand& known) {
        const Region& a = known.block.region;
        const Region& b = added.block.region;
        return known.block.frame == added.block.frame &&
               (demands.size() >= mostApart || a.joined(b).voxelCount() <= a.voxelCount() + b.voxelCount());
    });
    if (near == demands.end()) {
        demands.push_back(added);
        return;
    }
    added = {{added.block.frame, added.block.region.joined(near->block.region)}, added.uses + near->uses};
    demands.erase(near);
    addDemand(demands, added);
}

/// On average over the places where the region could lie among the chunks.
double decodedVoxels(const ImageInfo& info, const Region& region) {
    double voxels = 1;
    for (int axis = 0; axis < 3; ++axis) {
        voxels *= static_cast<double>(std::min(region.size[axis] + info.chunk[axis] - 1, info.size[axis]));
    }
    return voxels;
}

}  // namespace

std::vector<const Node*> inputsFirst(const Node& result) {
    std::unordered_set<std::string_view> seen;
    std::vector<const Node*> order;
    appendInputsFirst(result, seen, order);
    return order;
}

std::vector<std::pair<Region, Index3>> repeatedParts(const Region& region, const Index3& size) {
    if (Region::whole(size).contains(region)) {
        return {{region, {}}};
    }
    std::vector<std::pair<Region, Index3>> parts;
    for (const Region& copy : tilesOf(Region::whole(size).grown(size), size)) {
        if (const Region piece = copy.intersected(region); !piece.empty()) {
            parts.emplace_back(piece.relativeTo(copy.start), copy.start);
        }
    }
    return parts;
}

bool Footprint::fits(const MemoryLimits& limits) const {
    // The pool rounds sizes up a little.
    return peak <= static_cast<double>(limits.budget) &&
           largest * 1.07 <= static_cast<double>(limits.largestAllocation);
}

Plan::Plan(const Node& result, const MemoryLimits& limits) : limits_(limits) {
    for (const Node* node : inputsFirst(result)) {
        const std::size_t index = indices_[node->key] = entries_.size();
        Entry& entry = entries_.emplace_back(Entry{.node = node, .kept = node->kept || node->wholeFrames});
        for (const Input& input : node->inputs) {
            Entry& before = entries_[entry.inputs.emplace_back(indexOf(*input.node))];
            before.kept |= input.node->kept;
            entry.depth = std::max(entry.depth, before.depth + 1);
        }
        entry.streams =
            node->wholeFrames && node->runStreamed &&
            (!footprintOfFrame(index).fits(limits) || node->info.region().voxelCount() >= std::int64_t{1} << 32);
    }
    for (Entry& entry : entries_) {
        const Node& node = *entry.node;
        entry.kept &= !result.fleeting || node.wholeFrames || (node.source && !node.source->resident({}).empty());
    }
}

Demands Plan::demandsOf(std::size_t root, const Block& block, const Foresight& foresight) const {
    Demands demands(root + 1);
    demands[root] = {{block}};
    for (std::size_t index = root + 1; index-- > 0;) {
        const Entry& entry = entries_[index];
        if (entry.node->wholeFrames && index != root) {
            continue;
        }
        for (Demand& demand : demands[index]) {
            const std::optional<Region> region = foresight ? foresight(entry, demand.block) : demand.block.region;
            demand.block.region = region.value_or(demand.block.region);
            demand.traced = region.has_value();
            for (std::size_t place = 0; demand.traced && place < entry.inputs.size(); ++place) {
                const Input& input = entry.node->inputs[place];
                const Block needed = input.blockFor(demand.block);
                for (const auto& [part, corner] : repeatedParts(needed.region, input.node->info.size)) {
                    addDemand(demands[entry.inputs[place]], {{needed.frame, part}});
                }
            }
        }
    }
    return demands;
}

double Plan::bytesFor(const Node& node, const Region& region) const {
    if (node.source && limits_.usesHostMemory && !node.source->resident({}).empty()) {
        return 0;
    }
    const std::int64_t padding = limits_.usesHostMemory ? 0 : 2 * gpuRowAlignment;
    return static_cast<double>((region.size[0] + padding) * region.size[1] * region.size[2] * bytesOf(node.info.type));
}

Footprint Plan::footprintOfTile(const Block& tile) const {
    if (!entries_.back().node->wholeFrames) {
        return footprintOf(demandsOf(resultIndex(), tile));
    }
    Demands alone(entries_.size());
    alone.back() = {{tile}};
    return footprintOf(alone);
}

Footprint Plan::footprintOfFrame(std::size_t index) const {
    return footprintOf(demandsOf(index, {{}, entries_[index].node->info.region()}));
}

Footprint Plan::footprintOf(const Demands& demands) const {
    Footprint footprint;
    double kept = 0;
    double branch = 0;
    std::vector<std::size_t> lastConsumer(demands.size(), demands.size());
    std::vector<double> held(demands.size());  // While each node runs, for the consumers that are still to come.
    for (std::size_t index = demands.size(); index-- > 0;) {
        const Entry& entry = entries_[index];
        const Node& node = *entry.node;
        for (const Demand& demand : demands[index]) {
            const Region own = node.wholeFrames && !entry.streams ? node.info.region() : demand.block.region;
            const double bytes = bytesFor(node, own);
            footprint.largest = std::max(footprint.largest, bytes);
            if (!demand.traced) {
                kept += bytes + static_cast<double>(entry.streams ? limits_.streamingBytes() : 0);
                ++footprint.wholeFrames;
                if (!entry.streams) {
                    break;
                }
                continue;
            }
            double live = bytes;
            for (std::size_t place = 0; place < node.inputs.size(); ++place) {
                const Input& input = node.inputs[place];
                const Region needed = input.needs(own);
                live += bytesFor(*input.node, needed) +
                        (place == 0 ? node.scratchPerVoxel * static_cast<double>(needed.voxelCount()) : 0);
                std::size_t& last = lastConsumer[entry.inputs[place]];
                last = last == demands.size() ? index : last;
            }
            for (std::size_t between = index + 1; demand.uses > 1 && between < lastConsumer[index]; ++between) {
                held[between] += bytes;
            }
            branch = std::max(branch, node.inputs.size() > 1 ? live - bytes : 0);
            footprint.peak = std::max(footprint.peak, live);
            footprint.voxels += node.source ? decodedVoxels(node.info, own) : static_cast<double>(own.voxelCount());
            if (node.source && node.source->readsConcurrently() && bytes > 0) {
                footprint.sources.emplace_back(&node, demand.block);
            }
        }
    }
    footprint.peak += kept + std::max(branch, std::ranges::max(held));
    return footprint;
}

}  // namespace voxlens
