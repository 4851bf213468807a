#include "tests/bench/awkward_images.h"

#include <cmath>

namespace voxlens {
namespace {

std::uint32_t scrambled(const Index3& at) {
    auto bits = static_cast<std::uint64_t>(1 + at[0] + (at[1] << 30) + (at[2] << 47) + at[2]) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
    return bits >> 32;
}

std::uint16_t greyAt(const Index3& at) {
    return 1 + scrambled(at) % 65534;
}

std::uint16_t noiseAt(const Index3& at, const Index3& /*size*/) {
    return scrambled({at[0], at[1], ~at[2]}) % 100 < 60 ? greyAt(at) : 0;
}

/// One path to and fro through every second row of every second plane.
std::uint16_t windingAt(const Index3& at, const Index3& size) {
    const auto [x, y, z] = at;
    const std::int64_t lastRow = (size[1] - 1) / 2 * 2;
    if (z % 2 == 1) {
        return z % 4 == 1 ? y == lastRow && x == (lastRow % 4 == 0 ? size[0] - 1 : 0) : x == 0 && y == 0;
    }
    return y % 2 == 0 || x == (y % 4 == 1 ? size[0] - 1 : 0);
}

std::uint16_t hollowCubesAt(const Index3& at, const Index3& /*size*/) {
    const auto phaseIs = [](int phase) { return [phase](std::int64_t place) { return place % 4 == phase; }; };
    return std::ranges::any_of(at, phaseIs(3)) || std::ranges::all_of(at, phaseIs(1)) ? 0 : greyAt(at);
}

}  // namespace

Volume AwkwardImage::make(std::int64_t voxels) const {
    const std::int64_t side = std::llround(std::pow(voxels, 1.0 / std::abs(dimensions)));
    const Index3 size =
        dimensions < 0 ? Index3{1, 1, side} : Index3{side, dimensions > 1 ? side : 1, dimensions > 2 ? side : 1};
    Volume volume(VoxelType::UInt16, size);
    auto next = volume.values<std::uint16_t>().begin();
    for (Index3 at{}; at[2] < size[2]; ++at[2]) {
        for (at[1] = 0; at[1] < size[1]; ++at[1]) {
            for (at[0] = 0; at[0] < size[0]; ++at[0]) {
                *next++ = at == Index3{} ? 65535 : voxelAt(at, size);
            }
        }
    }
    return volume;
}

AwkwardImage lumpyImage(int dimensions) {
    return {"lumps " + std::to_string(dimensions) + "D", dimensions,
            [](const Index3& at, const Index3& /*size*/) -> std::uint16_t {
                return scrambled({at[0] / 16, at[1] / 16, at[2] / 16}) % 100 < 25 ? greyAt(at) : 0;
            }};
}

std::vector<AwkwardImage> awkwardImages() {
    const auto flat = [](const Index3& /*at*/, const Index3& /*size*/) -> std::uint16_t { return 7; };
    return {{"flat", 3, flat},
            {"noise", 3, noiseAt},
            {"winding", 3, windingAt},
            {"winding 2D", 2, windingAt},
            {"objects", 3, hollowCubesAt},
            {"1x1xN", -1, noiseAt},
            {"Nx1x1", 1, noiseAt}};
}

}  // namespace voxlens
