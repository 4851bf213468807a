#include <cmath>

#include "io/samples.h"
#include "io/samples/generators.h"

namespace voxlens {
namespace {

constexpr Index3 foamSize{176, 176, 176};

struct Pore {
    Vector3 centre;
    double radius;
};

/// Large pores first, so that the small ones fill the gaps. Walls are at least three voxels thick.
std::vector<Pore> placePores() {
    SampleNoise noise(3);
    std::vector<Pore> pores;
    while (std::ssize(pores) < foamPoreCount) {
        const double remaining = 1 - static_cast<double>(pores.size()) / foamPoreCount;
        Pore next{{}, 5 + 6 * remaining + 12 * std::pow(remaining, 10)};
        for (int axis = 0; axis < 3; ++axis) {
            next.centre[axis] = noise.uniform(0, static_cast<double>(foamSize[axis] - 1));
        }
        if (std::ranges::all_of(pores, [&](const Pore& other) {
                return std::hypot(next.centre[0] - other.centre[0], next.centre[1] - other.centre[1],
                                  next.centre[2] - other.centre[2]) > next.radius + other.radius + 3;
            })) {
            pores.push_back(next);
        }
    }
    return pores;
}

/// How much of each voxel is pore.
std::vector<float> poreCoverage() {
    std::vector<float> coverage(productOf(foamSize));
    for (const Pore& pore : placePores()) {
        const auto reach = static_cast<std::int64_t>(pore.radius) + 3;
        const Index3 middle{std::llround(pore.centre[0]), std::llround(pore.centre[1]), std::llround(pore.centre[2])};
        const Region box = Region{middle, {1, 1, 1}}.grown({reach, reach, reach}).intersected(Region::whole(foamSize));
        for (std::int64_t z = box.start[2]; z < box.end(2); ++z) {
            for (std::int64_t y = box.start[1]; y < box.end(1); ++y) {
                for (std::int64_t x = box.start[0]; x < box.end(0); ++x) {
                    const double dx = static_cast<double>(x) - pore.centre[0];
                    const double dy = static_cast<double>(y) - pore.centre[1];
                    const double dz = static_cast<double>(z) - pore.centre[2];
                    coverage[x + foamSize[0] * (y + foamSize[1] * z)] +=
                        static_cast<float>(coverageAt(std::sqrt(dx * dx + dy * dy + dz * dz) - pore.radius, 1.6));
                }
            }
        }
    }
    return coverage;
}

}  // namespace

ImagePtr generateFoam() {
    constexpr double contrast = 150;
    SampleNoise noise(4);
    Volume volume(VoxelType::UInt8, foamSize);
    std::ranges::transform(poreCoverage(), volume.values<std::uint8_t>().begin(), [&](float pore) {
        return static_cast<std::uint8_t>(foamPoreThreshold + contrast * (0.5 - pore) + 7 * noise.bell() + 1);
    });
    return makeImage(volume, {.spacing = {5, 5, 5}, .unit = Unit::Micrometre});
}

double foamPorosity() {
    const auto inside = std::ranges::count_if(poreCoverage(), [](float pore) { return pore > 0.5F; });
    return static_cast<double>(inside) / productOf(foamSize);
}

}  // namespace voxlens
