#include <cmath>
#include <numbers>

#include "io/samples.h"
#include "io/samples/generators.h"

namespace voxlens {
namespace {

constexpr Index3 cellsSize{1024, 768, 1};

struct Nucleus {
    double x;
    double y;
    double radius;
};

/// Every fourth nucleus touches the one before it; the others keep their distance.
std::vector<Nucleus> placeNuclei(SampleNoise& noise) {
    constexpr double margin = 32;
    std::vector<Nucleus> nuclei;
    for (int attempts = 0; std::ssize(nuclei) < cellsNucleusCount; ++attempts) {
        Nucleus next{noise.uniform(0, cellsSize[0]), noise.uniform(0, cellsSize[1]), noise.uniform(15, 21)};
        const bool touching = nuclei.size() % 4 == 3 && attempts < 50;
        if (touching) {
            const double angle = noise.uniform(0, 2 * std::numbers::pi);
            const double reach = 0.93 * (next.radius + nuclei.back().radius);
            next.x = nuclei.back().x + reach * std::cos(angle);
            next.y = nuclei.back().y + reach * std::sin(angle);
        }
        const bool inside = std::min({next.x, next.y, cellsSize[0] - next.x, cellsSize[1] - next.y}) > margin;
        if (inside && std::all_of(nuclei.begin(), nuclei.end() - static_cast<int>(touching), [&](const Nucleus& other) {
                return std::hypot(next.x - other.x, next.y - other.y) > 1.12 * (next.radius + other.radius) + 6;
            })) {
            nuclei.push_back(next);
            attempts = 0;
        }
    }
    return nuclei;
}

/// An ellipse, brighter in the middle, mottled with chromatin and dimmed at a nucleolus.
void drawNucleus(const Nucleus& nucleus, SampleNoise& noise, std::vector<double>& light) {
    const double angle = noise.uniform(0, std::numbers::pi);
    const double stretch = noise.uniform(1.02, 1.12);
    const double brightness = noise.uniform(1900, 2900);
    const double phase = noise.uniform(0, 100);
    const double spot = noise.uniform(-0.4, 0.4);
    const auto reach = static_cast<std::int64_t>(nucleus.radius * stretch) + 4;
    for (std::int64_t y = std::llround(nucleus.y) - reach; y <= std::llround(nucleus.y) + reach; ++y) {
        for (std::int64_t x = std::llround(nucleus.x) - reach; x <= std::llround(nucleus.x) + reach; ++x) {
            const double dx = (static_cast<double>(x) - nucleus.x) / nucleus.radius;
            const double dy = (static_cast<double>(y) - nucleus.y) / nucleus.radius;
            const double u = (dx * std::cos(angle) + dy * std::sin(angle)) / stretch;
            const double v = (dy * std::cos(angle) - dx * std::sin(angle)) * stretch;
            const double r = std::hypot(u, v);
            const double chromatin =
                std::sin(9 * u + phase + 2 * std::sin(6 * v)) * std::sin(10 * v - 2 * phase + 2 * std::sin(5 * u));
            const double nucleolus = std::exp(-30 * ((u - spot) * (u - spot) + (v - 0.15) * (v - 0.15)));
            const double value = brightness * coverageAt((r - 1) * nucleus.radius, 4) *
                                 (1 - 0.2 * r * r + 0.09 * chromatin - 0.25 * nucleolus);
            double& pixel = light[y * cellsSize[0] + x];
            pixel = std::max(pixel, value);
        }
    }
}

}  // namespace

ImagePtr generateCells() {
    SampleNoise noise(1);
    std::vector<double> light(productOf(cellsSize));
    for (const Nucleus& nucleus : placeNuclei(noise)) {
        drawNucleus(nucleus, noise, light);
    }
    for (std::int64_t y = 0; y < cellsSize[1]; ++y) {
        for (std::int64_t x = 0; x < cellsSize[0]; ++x) {
            const double u = static_cast<double>(x) / cellsSize[0] - 0.68;
            const double v = static_cast<double>(y) / cellsSize[1] - 0.35;
            double& pixel = light[y * cellsSize[0] + x];
            pixel += 250 + 1300 * std::exp(-4.5 * (u * u + v * v));
            pixel += 2.2 * std::sqrt(pixel) * noise.bell();
        }
    }
    return makeImage(Volume::of(VoxelType::UInt16, cellsSize, light),
                     {.spacing = {0.325, 0.325, 1}, .unit = Unit::Micrometre});
}

}  // namespace voxlens
