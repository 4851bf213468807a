#include <cmath>

#include "tests/compute/kernel_test.h"

namespace voxlens {
namespace {

class Median : public KernelTest {
protected:
    void check(const Volume& input, const Vector3& radii) {
        Vector3 reach = radii;
        for (int axis = 0; axis < 3; ++axis) {
            reach[axis] = input.size()[axis] == 1 ? 0 : reach[axis];
        }
        const Grid box = reference::shape("box", reach);
        const reference::Edge edge = anyEdge();
        std::vector<double> values;
        const Volume expected = reference::tabulate(input.type(), input.size(), [&](const Index3& at) {
            values.clear();
            reference::forEachNeighbour(input, at, box, 1, edge, [&](double, double voxel) {
                values.insert(values.end(), std::isnan(voxel) ? 0 : 1, voxel);
            });
            std::ranges::nth_element(values, values.begin() + std::ssize(values) / 2);
            return values.empty() ? NAN : values[values.size() / 2];
        });
        const std::string step = "median:radius=" + formatValue(Length{radii}) + "," + settingsOf(edge);
        EXPECT_TRUE(sameVoxels(run(input, step), expected)) << step;
    }

    double anyRadius(std::int64_t least, std::int64_t most) { return static_cast<double>(between(least, most)); }

    static constexpr std::array types{VoxelType::Int8, VoxelType::UInt16, VoxelType::Float32, VoxelType::Float64};
};

ON_EVERY_PATH(Median);

TEST_P(Median, SmallBoxes_MatchSorting_AndSkipNaN) {
    for (const VoxelType type : types) {
        for (int round = 0; round < 2 * rounds(4); ++round) {
            check(withNaNs(anyVolume(type, anySize()), std::array{10, 0, 90, 10, 0, 90, 0, 0}[round]),
                  round % 2 == 0 ? Vector3{1, 1, 1} : Vector3{anyRadius(2, 3), anyRadius(0, 2), anyRadius(0, 1)});
        }
    }
}

class WideMedian : public Median {};

ON_BOTH_SCHEDULES(WideMedian);

TEST_P(WideMedian, EveryRadius_MatchesSorting_OnBothSidesOfTheNetworksLimit) {
    for (const VoxelType type : types) {
        for (int notch = 2; notch < 2 + rounds(14); ++notch) {
            const double radius = notch;
            check(anyVolume(type, {between(129, 140), between(17, 20), 1}), {radius, radius, 0});
            if (radius < 6) {
                check(anyVolume(type, {between(65, 70), between(4, 6), between(4, 6)}), {radius, radius, radius});
            }
        }
    }
}

TEST_P(WideMedian, ManyTiles_MatchSorting_WithTiesAndNaN) {
    for (const VoxelType type : types) {
        const Index3 size{between(90, 110), between(70, 90), 1};
        const Volume few = reference::tabulate(type, size, [&](const Index3&) {
            return oneOf(std::array{lowestOf(type), 0.0, 1.0, highestOf(type), highestOf(type)});
        });
        check(withNaNs(few, 30), {anyRadius(14, 16), anyRadius(14, 16), 0});
        check(withNaNs(anyVolume(type, {31, 29, 23}), 1), {5, 4, anyRadius(3, 5)});
    }
}

TEST_P(WideMedian, LongestBoxes_MatchSorting) {
    check(anyVolume(VoxelType::UInt8, {150, 9, 1}), {50, 50, 0});
    check(anyVolume(VoxelType::UInt16, {4, 3, 3}), {20, 21, 20});  // More voxels than 16 bits count.
    check(anyVolume(VoxelType::Float32, {1, 1, 700}), {50, 50, 50});
    check(anyVolume(VoxelType::UInt8, {1, 30, 20}), {2, 3, 1});
    check(anyVolume(VoxelType::UInt8, {1300, 1100, 1}), {1, 1, 0});  // Only its rim is padded.
    check(anyVolume(VoxelType::Int8, {600, 20, 1}), {12, 4, 0});     // Histograms in two tiles.
    check(anyVolume(VoxelType::Float32, {700, 1, 1}), {50, 50, 50});
}

}  // namespace
}  // namespace voxlens
