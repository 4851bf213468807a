#include "compute/pipeline/tiling.h"

#include <map>
#include <set>

namespace voxlens {
namespace {

struct Footprint {
    double peak = 0;
    double largest = 0;
    double voxels = 0;                  ///< That all the nodes together compute or decode.
    std::vector<SourceRegion> sources;  ///< Those that can be read ahead.
};

void appendInputsFirst(const Node& node, std::set<const Node*>& seen, std::vector<const Node*>& order) {
    if (seen.insert(&node).second) {
        for (const NodePtr& input : node.inputs) {
            appendInputsFirst(*input, seen, order);
        }
        order.push_back(&node);
    }
}

Region boundsOf(const Region& a, const Region& b) {
    Region both;
    for (int axis = 0; axis < 3; ++axis) {
        const std::int64_t start = std::min(a.start[axis], b.start[axis]);
        both = both.slab(axis, start, std::max(a.end(axis), b.end(axis)) - start);
    }
    return both;
}

double bytesFor(const Node& node, const Region& region, const MemoryLimits& limits) {
    if (node.source && limits.usesHostMemory && !node.source->resident({}).empty()) {
        return 0;
    }
    const std::int64_t padding = limits.usesHostMemory ? 0 : 2 * gpuRowAlignment;
    return static_cast<double>((region.size[0] + padding) * region.size[1] * region.size[2] * bytesOf(node.info.type));
}

/// On average over the places where the region could lie among the chunks.
double decodedVoxels(const ImageInfo& info, const Region& region) {
    double voxels = 1;
    for (int axis = 0; axis < 3; ++axis) {
        voxels *= static_cast<double>(
            std::min(region.size[axis] + info.chunk[axis] - 1, std::max(info.size[axis], region.size[axis])));
    }
    return voxels;
}

/// A node that needs whole frames is computed once, apart from the tiles, and only its result stays.
Footprint footprintOf(const std::vector<const Node*>& order, const Region& region, const MemoryLimits& limits) {
    std::map<const Node*, Region> regions{{order.front(), region}};
    Footprint footprint;
    double kept = 0;
    double branch = 0;
    for (const Node* node : order) {
        const auto wanted = regions.find(node);
        if (wanted == regions.end()) {
            continue;
        }
        const bool streams = mustStream(*node, limits);
        const Region own = node->wholeFrames && !streams ? node->info.region() : wanted->second;
        const double bytes = bytesFor(*node, own, limits);
        footprint.largest = std::max(footprint.largest, bytes);
        if (node->wholeFrames) {
            kept += bytes + static_cast<double>(streams ? limits.streamingBytes() : 0);
            continue;
        }
        const Region needed = node->needs(own);
        double live = bytes + node->scratchPerVoxel * static_cast<double>(needed.voxelCount());
        for (const NodePtr& input : node->inputs) {
            live += bytesFor(*input, needed, limits);
            Region& known = regions.try_emplace(input.get(), needed).first->second;
            known = boundsOf(known, needed);
        }
        branch = std::max(branch, node->inputs.size() > 1 ? live - bytes : 0);
        footprint.peak = std::max(footprint.peak, live);
        footprint.voxels += node->source ? decodedVoxels(node->info, own) : static_cast<double>(own.voxelCount());
        if (node->source && node->source->readsConcurrently() && bytes > 0) {
            footprint.sources.push_back({node, own.intersected(node->info.region())});
        }
    }
    footprint.peak += kept + branch;
    return footprint;
}

[[noreturn]] void refuseForMemory(const std::string& what, const Footprint& needed, const MemoryLimits& limits) {
    const auto mebibytes = [](double bytes) {
        return std::to_string(divideUp(static_cast<std::int64_t>(bytes), 1 << 20)) + " MiB";
    };
    if (needed.peak > static_cast<double>(limits.budget)) {
        throw Error(what + " needs " + mebibytes(needed.peak) + " of memory, but the budget is " +
                    mebibytes(static_cast<double>(limits.budget)) + "; raise --memory, or crop or bin the image first");
    }
    throw Error(what + " needs " + mebibytes(needed.largest) + " in one piece, but the device gives at most " +
                mebibytes(static_cast<double>(limits.largestAllocation)) + "; crop or bin the image first");
}

bool fits(const Footprint& footprint, const MemoryLimits& limits) {
    // The pool rounds sizes up a little.
    return footprint.peak <= static_cast<double>(limits.budget) &&
           footprint.largest * 1.07 <= static_cast<double>(limits.largestAllocation);
}

Footprint wholeFrameFootprint(const Node& node, const MemoryLimits& limits) {
    Node asTile = node;
    asTile.wholeFrames = false;
    return footprintOf(consumersFirst(asTile), node.info.region(), limits);
}

void requireRoomForWholeFrames(const std::vector<const Node*>& order, const MemoryLimits& limits) {
    for (const Node* node : order) {
        const Footprint needed =
            node->wholeFrames && !node->runStreamed ? wholeFrameFootprint(*node, limits) : Footprint();
        if (!fits(needed, limits)) {
            refuseForMemory("a step that works on the whole volume at once", needed, limits);
        }
    }
}

}  // namespace

std::vector<const Node*> consumersFirst(const Node& result) {
    std::set<const Node*> seen;
    std::vector<const Node*> order;
    appendInputsFirst(result, seen, order);
    std::ranges::reverse(order);
    return order;
}

bool mustStream(const Node& node, const MemoryLimits& limits) {
    if (!node.wholeFrames || !node.runStreamed) {
        return false;
    }
    return !fits(wholeFrameFootprint(node, limits), limits) || node.info.region().voxelCount() >= std::int64_t{1} << 32;
}

std::vector<SourceRegion> regionsToReadAhead(const Node& result, const Region& tile, const MemoryLimits& limits) {
    return footprintOf(consumersFirst(result), tile, limits).sources;
}

Tiling chooseTiling(const Node& result, const Region& region, const MemoryLimits& limits, bool followed) {
    const std::vector<const Node*> order = consumersFirst(result);
    requireRoomForWholeFrames(order, limits);
    // A tile from the middle has all of its halo.
    const auto footprintFor = [&](const Index3& size) {
        Region tile{region.start, size};
        for (int axis = 0; axis < 3; ++axis) {
            tile.start[axis] += (region.size[axis] - size[axis]) / 2;
        }
        Footprint footprint = footprintOf(order, tile, limits);
        for (const SourceRegion& source : footprint.sources) {
            footprint.peak += followed || size != region.size ? bytesFor(*source.node, source.region, limits) : 0;
        }
        return footprint;
    };
    Index3 size = region.size;
    Footprint footprint = footprintFor(size);
    while (!fits(footprint, limits)) {
        // Halve the axis that adds the least work. Cutting x counts for more, as it makes rows short.
        std::optional<std::pair<double, int>> best;
        for (int axis = 2; axis >= 0; --axis) {
            Index3 half = size;
            half[axis] = divideUp(size[axis], 2);
            const double work =
                footprintFor(half).voxels / static_cast<double>(productOf(half)) * (axis == 0 ? 1.5 : 1);
            if (size[axis] > (axis == 2 ? 1 : 16) && (!best || work < best->first)) {
                best = {work, axis};
            }
        }
        if (!best) {
            refuseForMemory("even a small tile of this pipeline", footprint, limits);
        }
        size[best->second] = divideUp(size[best->second], 2);
        footprint = footprintFor(size);
    }
    return {size, static_cast<std::int64_t>(footprint.peak)};
}

}  // namespace voxlens
