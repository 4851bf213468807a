#include "compute/pipeline/tiling.h"

namespace voxlens {
namespace {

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

void requireRoomForWholeFrames(const Plan& plan) {
    for (std::size_t index = 0; index < plan.entries().size(); ++index) {
        const Node& node = *plan.entries()[index].node;
        const Footprint needed = node.wholeFrames && !node.runStreamed ? plan.footprintOfFrame(index) : Footprint();
        if (!needed.fits(plan.limits())) {
            refuseForMemory("a step that works on the whole volume at once", needed, plan.limits());
        }
    }
}

}  // namespace

Tiling chooseTiling(const Plan& plan, const Block& block, bool followed) {
    const Region& region = block.region;
    const MemoryLimits& limits = plan.limits();
    requireRoomForWholeFrames(plan);
    // A tile from the middle has all of its halo.
    const auto footprintFor = [&](const Index3& size) {
        Region tile{region.start, size};
        for (int axis = 0; axis < 3; ++axis) {
            tile.start[axis] += (region.size[axis] - size[axis]) / 2;
        }
        Footprint footprint = plan.footprintOfTile({block.frame, tile});
        for (const auto& [source, needed] : footprint.sources) {
            footprint.peak += followed || size != region.size ? plan.bytesFor(*source, needed.region) : 0;
        }
        return footprint;
    };
    Index3 size = region.size;
    Footprint footprint = footprintFor(size);
    while (!footprint.fits(limits)) {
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
    return {size, footprint};
}

}  // namespace voxlens
