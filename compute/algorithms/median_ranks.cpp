#include "compute/algorithms/median_ranks.h"

#include <cmath>
#include <limits>

#include "compute/algorithms/scratch.h"

namespace voxlens {
namespace {

// The limits of median_ranks.cl and its GPU schedule.
constexpr std::int64_t longestCovered = 255;
constexpr std::int64_t resultsPerItem = 8;
constexpr std::int64_t longestSides = 100;

struct RankedTile {
    Index3 size;
    std::int64_t covered;
    std::int64_t sides;

    RankedTile(const Index3& chosen, const Index3& reach)
        : size(chosen), covered(Region::whole(size).grown(reach).voxelCount()), sides(size[0] + size[1] + size[2]) {}

    std::int64_t countIn(const Index3& all) const {
        return divideUp(all[0], size[0]) * divideUp(all[1], size[1]) * divideUp(all[2], size[2]);
    }

    /// About the instructions that it takes.
    double work(bool gpu, std::int64_t keyBytes) const {
        const auto voxels = static_cast<double>(covered);
        const auto results = static_cast<double>(productOf(size));
        const auto lines = static_cast<double>(sides);
        if (gpu) {
            return 2e5 + voxels * (2 * std::pow(std::log2(voxels), 2) + 2 * lines + std::max(results, 256.0) / 5);
        }
        const double uncached = voxels > 30'000 ? 1.5 : 1;
        return 5e3 + voxels * (static_cast<double>(20 + 12 * keyBytes) * uncached + lines / 8) +
               results * (130 + voxels / 300);
    }
};

/// Large tiles share more of the sorting, and small ones have fewer bits to count. A CPU's tile must not hold
/// up a cancellation. A GPU's has too few results to do so, unless the box alone is that large.
RankedTile chooseTile(const Device& device, const Index3& reach, const Index3& size, std::int64_t keyBytes,
                      std::int64_t mostResults) {
    const bool gpu = device.gpuSchedule();
    std::array<std::vector<std::int64_t>, 3> choices;
    for (int axis = 0; axis < 3; ++axis) {
        for (std::int64_t side = 1; side <= std::min(longestCovered - 2 * reach[axis], 2 * size[axis]);
             side += side / 4 + 1) {
            choices[axis].push_back(evenShare(size[axis], side));
        }
    }
    RankedTile best({1, 1, 1}, reach);
    double least = std::numeric_limits<double>::max();
    for (const std::int64_t z : choices[2]) {
        for (const std::int64_t y : choices[1]) {
            for (const std::int64_t x : choices[0]) {
                const RankedTile tile({x, y, z}, reach);
                if (gpu && (x * y * z > mostResults || tile.sides > longestSides)) {
                    break;
                }
                const double work = tile.work(gpu, keyBytes);
                const double total =
                    work * static_cast<double>(std::max<std::int64_t>(tile.countIn(size), device.info().computeUnits));
                if (total < least && (gpu || work < 1.5e8)) {
                    least = total;
                    best = tile;
                }
            }
        }
    }
    return best;
}

}  // namespace

void runRankedMedian(Device& device, const Arithmetic& keys, const Index3& reach, const DeviceVolume& in,
                     const DeviceVolume& out, const Progress& progress) {
    const bool gpu = device.gpuSchedule();
    const std::int64_t bytes = bytesOf(in.type);
    const std::int64_t group = gpu ? std::min<std::int64_t>(256, device.largestGroup()) : 1;
    const RankedTile tile = chooseTile(device, reach, out.region.size, bytes, group * resultsPerItem);
    ProgramSource program = keys.program("median_ranks.cl", 1);
    std::int64_t scratchBytes = 0;
    if (gpu) {
        const std::int64_t entryBytes = 2 * std::max<std::int64_t>(bytes, tile.covered <= 65536 ? 2 : 4);
        program.define("GROUP", group).define("RESULTS", resultsPerItem).define("SIDES", longestSides);
        program.define("ENTRY_BYTES", entryBytes);
        scratchBytes = tile.covered * entryBytes;
    } else {
        program.define("COUNTER", RankedTile({1, 1, 1}, reach).covered < 65536 ? "ushort" : "uint");
        scratchBytes =
            tile.covered * 4 * std::max<std::int64_t>(bytes, 4) + divideUp(tile.covered, 64) * tile.sides * 8;
    }
    scratchBytes = roundUp(scratchBytes, 128);
    const std::int64_t count = tile.countIn(out.region.size);
    const std::int64_t units = device.info().computeUnits;
    const std::int64_t affordable =
        std::max(scratchRoom(in) / scratchBytes, std::min(units, device.spareBytes() / scratchBytes));
    const std::int64_t groups = std::clamp<std::int64_t>(affordable, 1, std::min(count, units * (gpu ? 4 : 2)));
    const BufferPtr scratch = device.allocate(groups * scratchBytes);
    const auto inTime = static_cast<std::int64_t>(4 * device.workPerLaunch() / tile.work(gpu, bytes));
    const std::int64_t batch = std::min(groups, gpu ? std::max(inTime, units / 8 + 1) : units);
    const double cost = tile.work(gpu, bytes) * static_cast<double>(batch) * (gpu ? 0.25 : 4);
    device.inBatches(divideUp(count, batch), cost, progress, [&](std::int64_t first, std::int64_t end) {
        device.launch(program, "medianByRanks", {{groups, 1, 1}, {group, 1, 1}}, out, in, keys.coding(),
                      int4Of(tile.size), int4Of(reach), static_cast<std::int32_t>(first * batch),
                      static_cast<std::int32_t>(std::min(end * batch, count)), scratch, scratchBytes, device.flag());
    });
}

}  // namespace voxlens
