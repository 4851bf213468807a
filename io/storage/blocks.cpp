#include "io/storage/blocks.h"

namespace voxlens {

std::vector<Region> tilesOf(const Region& region, const Index3& size) {
    std::vector<Region> tiles;
    for (std::int64_t z = region.start[2]; z < region.end(2); z += size[2]) {
        for (std::int64_t y = region.start[1]; y < region.end(1); y += size[1]) {
            for (std::int64_t x = region.start[0]; x < region.end(0); x += size[0]) {
                tiles.push_back(Region{{x, y, z}, size}.intersected(region));
            }
        }
    }
    return tiles;
}

std::vector<Region> slabsOf(const Region& region, std::int64_t voxels) {
    const std::int64_t rows = std::max<std::int64_t>(voxels / region.size[0], 1);
    return tilesOf(region,
                   {region.size[0], std::min(rows, region.size[1]), std::max<std::int64_t>(rows / region.size[1], 1)});
}

std::vector<Region> blocksOf(const Region& region, std::int64_t voxels, const Index3& grain) {
    constexpr Index3 eagerness{1, 8, 8};  // Long rows mean few system calls and full vectors.
    Index3 size = region.size;
    while (productOf(size) > voxels) {
        int longest = -1;
        for (int axis = 0; axis < 3; ++axis) {
            if (size[axis] > grain[axis] &&
                (longest < 0 || size[axis] * eagerness[axis] >= size[longest] * eagerness[longest])) {
                longest = axis;
            }
        }
        if (longest < 0) {
            break;
        }
        const std::int64_t grains = (size[longest] + grain[longest] - 1) / grain[longest];
        size[longest] = (grains + 1) / 2 * grain[longest];
    }
    return tilesOf(region, size);
}

}  // namespace voxlens
