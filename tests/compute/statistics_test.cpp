#include <cmath>
#include <numeric>

#include "tests/compute/kernel_test.h"

namespace voxlens {
namespace {

class Reductions : public KernelTest {
protected:
    static void check(Engine& on, const Volume& input, const Selection& selection,
                      const std::function<bool(const Index3&)>& chosen, double precision = 1e-12) {
        std::vector<std::pair<double, Index3>> used;
        std::int64_t nans = 0;
        reference::forEachVoxel(input.size(), [&](const Index3& at) {
            if (chosen(at) && std::isnan(input.at(at))) {
                ++nans;
            } else if (chosen(at)) {
                used.emplace_back(input.at(at), at);
            }
        });
        const Statistics found = on.statistics(pipelineOf(makeImage(input), {}), {}, selection);
        ASSERT_EQ(found.count, std::ssize(used));
        EXPECT_EQ(found.nanCount, nans);
        if (used.empty()) {
            return;
        }
        const auto value = &std::pair<double, Index3>::first;
        EXPECT_EQ(std::pair(found.min, found.minAt), *std::ranges::min_element(used, {}, value));
        EXPECT_EQ(std::pair(found.max, found.maxAt), *std::ranges::max_element(used, {}, value));
        const auto meanOf = [&](const auto& term) {
            return std::accumulate(used.begin(), used.end(), 0.0L,
                                   [&](long double sum, const auto& v) { return sum + term(v.first); }) /
                   used.size();
        };
        const long double mean = meanOf([](double v) { return v; });
        const double bound = precision * std::max(std::abs(found.min), std::abs(found.max));
        EXPECT_NEAR(found.mean, mean, bound);
        EXPECT_NEAR(found.deviation, std::sqrt(meanOf([&](double v) { return (v - mean) * (v - mean); })), bound);
        const Histogram& histogram = found.histogram;
        EXPECT_EQ(std::accumulate(histogram.counts.begin(), histogram.counts.end(), std::int64_t{0}), found.count);
        EXPECT_LE(histogram.low, found.min);
        EXPECT_GE(histogram.high, found.max);
        EXPECT_GT(histogram.counts.front(), 0);
        EXPECT_GT(histogram.counts.back(), 0);
    }
};

ON_BOTH_SCHEDULES(Reductions);

TEST_P(Reductions, Statistics_MatchBruteForce_ForEveryType) {
    for (const VoxelType type : allVoxelTypes) {
        for (int round = 0; round < rounds(5); ++round) {
            const Volume input = withNaNs(anyVolume(type, anySize()), 10);
            const Region region = round == 0 ? Region::whole(input.size()) : anyRegion(input.size());
            check(engine, input, {.region = region}, [&](const Index3& at) { return region.contains(at); });
        }
    }
}

TEST_P(Reductions, Statistics_HonourAMask_EvenAnEmptyOne) {
    for (const VoxelType type : {VoxelType::UInt8, VoxelType::Float32}) {
        for (const int percent : {0, 2, 50}) {
            const Volume input = withNaNs(anyVolume(type, anySize()), 10);
            const Volume mask = anyMask(input.size(), percent);
            check(engine, input, {.mask = Pipeline(makeImage(mask), {}).result()},
                  [&](const Index3& at) { return mask.at(at) != 0; });
        }
    }
}

TEST_P(Reductions, Statistics_HonourAnEllipsoid) {
    check(engine, anyVolume(VoxelType::UInt8, {30, 9, 5}), {.region = Region{{3, 1, 0}, {21, 7, 5}}, .ellipsoid = true},
          [](const Index3& at) {
              return std::hypot(static_cast<double>(at[0] - 13) / 10.5, static_cast<double>(at[1] - 4) / 3.5,
                                static_cast<double>(at[2] - 2) / 2.5) <= 1;
          });
}

TEST_P(Reductions, Histogram_HasABinForEachValue_OfANarrowIntegerImage) {
    const Volume input = anyVolume(VoxelType::UInt8, anySize());
    const Statistics found = engine.statistics(pipelineOf(makeImage(input), {}), {});
    std::vector<std::int64_t> expected(static_cast<std::size_t>(found.max - found.min) + 1);
    for (const std::uint8_t voxel : input.values<std::uint8_t>()) {
        ++expected.at(voxel - static_cast<int>(found.min));
    }
    EXPECT_EQ(found.histogram.counts, expected);
}

TEST_P(Reductions, Deviation_SurvivesALargeOffset) {
    const Volume input = reference::tabulate(VoxelType::Float64, {40, 4, 1},
                                             [](const Index3& at) { return 1e12 + static_cast<double>(at[0] % 2); });
    EXPECT_EQ(engine.statistics(pipelineOf(makeImage(input), {}), {}).deviation, 0.5);
}

TEST_P(Reductions, Infinity_IsAnExtreme_ButNotInTheHistogram) {
    const Volume input = Volume::of(VoxelType::Float32, {4, 1, 1}, std::vector<double>{1, INFINITY, 3, 2});
    const Statistics found = engine.statistics(pipelineOf(makeImage(input), {}), {});
    EXPECT_EQ(std::pair(found.max, found.maxAt), std::pair(double{INFINITY}, Index3{1, 0, 0}));
    EXPECT_EQ(std::pair(found.histogram.low, found.histogram.high), std::pair(1.0, 3.0));
}

TEST_P(Reductions, Statistics_NeedNoFp64) {
    DeviceOverrides overrides = overridesFor(GetParam());
    overrides.withoutFp64 = true;
    Engine limited(testOptions(), overrides);
    check(
        limited, anyVolume(VoxelType::UInt16, anySize()), {}, [](const Index3&) { return true; }, 1e-5);
}

TEST(Histograms, Quantiles_InterpolateWithinABin_AndPassOverEmptyOnes) {
    const Histogram histogram{10, 18, {0, 2, 0, 6}};
    EXPECT_EQ(histogram.quantile(0), 12);
    EXPECT_EQ(histogram.quantile(0.25), 14);
    EXPECT_EQ(histogram.quantile(0.625), 17);
    EXPECT_EQ(histogram.quantile(1), 18);
}

}  // namespace
}  // namespace voxlens
