#include "compute/algorithms/reconstruction.h"

#include <cmath>
#include <limits>
#include <utility>

#include "compute/algorithms/arithmetic.h"
#include "compute/algorithms/neighbour_table.h"

namespace voxlens {
namespace {

/// Nobody knows how many rounds there will be, so each gets a share of what is left.
Progress roundOf(const Progress& progress, int round) {
    return progress.part(1 - std::pow(0.6, round), 1 - std::pow(0.6, round + 1));
}

std::int64_t nodesOf(const DeviceVolume& block) {
    const Region& box = block.region;
    return block.indexOf({box.end(0), box.end(1) - 1, box.end(2) - 1}) - block.indexOf(box.start) + 1;
}

/// Says whether the result differs from the marker.
bool reconstructBlock(Device& device, const Arithmetic& keys, Connectivity connectivity, const DeviceVolume& marker,
                      const DeviceVolume& limit, const DeviceVolume& out, const Progress& progress) {
    std::vector<Index3> offsets = connectivity.neighbours();
    // Among equal ways the first is taken. Along x makes the longest chains for the least work.
    std::ranges::stable_sort(offsets, {}, [](const Index3& way) {
        return std::pair(way[0] + 3 * way[1] + 9 * way[2] > 0,
                         std::abs(way[0]) * 3 + std::abs(way[1]) * 4 + std::abs(way[2]) * 5);
    });
    const BufferPtr neighbours = neighbourTable(device, offsets, out);
    const std::int64_t nodes = nodesOf(out);
    const std::array sets{device.allocate(nodes), device.allocate(4 * nodes),
                          device.allocate(bytesOf(out.type) * nodes), device.allocate(4 * nodes)};
    const ProgramSource program = keys.program("reconstruct.cl", 1).define("NEIGHBOURS", std::ssize(offsets));
    const auto launch = [&](const char* kernel, double cost, const Progress& part, const auto&... more) {
        device.launchOverRows({program, kernel, cost}, out, part, out.layout(), sets[0], sets[1], sets[2], sets[3],
                              more...);
    };
    launch("plantSets", 64, progress.part(0, 0.05), marker, limit, keys.coding());
    BufferPtr unfinished;
    for (int round = 0; round == 0 || device.isSet(unfinished); ++round) {
        const Progress part = roundOf(progress.part(0.05, 0.95), round);
        launch(round == 0 ? "findFirstWays" : "findWays", 1024, part.part(0, 0.4), marker, keys.coding(), neighbours);
        if (round > 0) {
            launch("electChampions", 128, part.part(0.4, 0.6));
        }
        launch(round == 0 ? "joinFirstSets" : "joinSets", 256, part.part(0.6, 0.8), neighbours);
        unfinished = device.flag();
        launch("flattenSets", 128, part.part(0.8, 1), unfinished);
    }
    const BufferPtr changed = device.flag();
    device.launchOverRows({program, "finishSets"}, out, progress.part(0.95, 1), marker, keys.coding(), changed);
    return device.isSet(changed);
}

/// As few blocks as the memory and 32-bit nodes allow. Each shares a layer with the next.
std::vector<Region> blocksOf(const Device& device, const DeviceVolume& out) {
    const std::int64_t most = std::min({device.spareBytes() / (9 + 2 * bytesOf(out.type)),
                                        device.info().largestAllocation / 8 - 1024, std::int64_t{1} << 31});
    const Region& whole = out.region;
    const int axis = whole.size[2] > 1 ? 2 : whole.size[1] > 1 ? 1 : 0;
    const std::int64_t layers = std::max<std::int64_t>(2, most / Index3{1, out.rowPitch, out.planePitch}[axis]);
    if (nodesOf(out.view(whole.slab(axis, 0, 2))) > std::numeric_limits<std::uint32_t>::max()) {
        throw Error("this step takes up to 2 billion voxels in a slice; crop or bin the image first");
    }
    std::vector<Region> blocks;
    for (std::int64_t first = 0; first == 0 || first + 1 < whole.size[axis]; first += layers - 1) {
        blocks.push_back(whole.slab(axis, first, layers).intersected(whole));
    }
    return blocks;
}

}  // namespace

void reconstruct(Device& device, const DeviceVolume& marker, const DeviceVolume& limit, bool rises,
                 Connectivity connectivity, const DeviceVolume& out, const Progress& progress) {
    const Arithmetic keys = Arithmetic::extreme(out.type, rises ? Extreme::Maximum : Extreme::Minimum, {});
    const std::vector<Region> blocks = blocksOf(device, out);
    if (blocks.size() == 1) {
        reconstructBlock(device, keys, connectivity, marker, limit, out, progress);
        return;
    }
    // Down and up the blocks in turn. One that changes gives its neighbours something new.
    device.copy(marker, out);
    std::vector<char> stale(blocks.size() + 2, 1);
    for (int round = 0; std::count(stale.begin() + 1, stale.end() - 1, 1) > 0; ++round) {
        for (std::size_t turn = 0; turn < blocks.size(); ++turn) {
            const std::size_t index = round % 2 == 0 ? turn : blocks.size() - 1 - turn;
            if (std::exchange(stale[index + 1], 0) == 0) {
                continue;
            }
            const DeviceVolume soFar = device.allocate(out.type, blocks[index]);
            device.copy(out, soFar);
            if (reconstructBlock(device, keys, connectivity, soFar, limit, out.view(blocks[index]),
                                 roundOf(progress, round).share(turn, blocks.size()))) {
                stale[index] = stale[index + 2] = 1;
            }
        }
    }
}

}  // namespace voxlens
