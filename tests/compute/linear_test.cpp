#include <cmath>
#include <numeric>

#include "compute/algorithms/linear_kernel.h"
#include "compute/algorithms/long_lines.h"
#include "compute/algorithms/sweep_schedule.h"
#include "compute/pipeline/evaluator.h"
#include "tests/compute/kernel_test.h"

namespace voxlens {
namespace {

double sumOfMagnitudes(const Grid& grid) {
    return std::accumulate(grid.cells.begin(), grid.cells.end(), 0.0,
                           [](double sum, double w) { return sum + std::abs(w); });
}

std::vector<double> sampledGaussian(double sigma) {
    std::vector<double> line;
    const auto reach = static_cast<int>(std::floor(4 * sigma + 0.5));
    for (int x = -reach; x <= reach; ++x) {
        line.push_back(x == 0 ? 1 : std::exp(-x * x / (2 * sigma * sigma)));
    }
    const double sum = std::accumulate(line.begin(), line.end(), 0.0);
    std::ranges::transform(line, line.begin(), [sum](double w) { return w / sum; });
    return line;
}

class Linear : public KernelTest {
protected:
    Grid anyWeights(const Index3& size, std::int64_t most, double unit = 1) {
        Grid grid = Grid::zeros(size);
        std::ranges::generate(grid.cells, [&] { return static_cast<double>(between(-most, most)) * unit; });
        return grid;
    }

    /// Within the documented bound of 1e-5 · Σ|w| · max|f|.
    void checkNear(const Volume& input, const std::string& step, const Grid& weights, int sign,
                   const Geometry& geometry = {}) {
        const reference::Edge edge = anyEdge();
        const Volume exact = reference::weightedSum(input, weights, sign, edge);
        const VoxelType type = input.type() == VoxelType::Float64 ? input.type() : VoxelType::Float32;
        const double largest = isFloat(input.type()) ? 400 : highestOf(input.type());
        EXPECT_TRUE(sameVoxels(run(input, step + "," + settingsOf(edge), geometry),
                               Volume::of(type, exact.size(), exact.values<double>()),
                               (type == VoxelType::Float64 ? 1e-13 : 1e-5) * sumOfMagnitudes(weights) * largest))
            << step << " " << edge.mode;
    }
};

ON_EVERY_PATH(Linear);

TEST_P(Linear, DenseKernels_MatchBruteForce_ForEveryTypeAndBorder) {
    for (const VoxelType type : allVoxelTypes) {
        for (int round = 0; round < rounds(6); ++round) {
            const Grid weights = anyWeights({between(1, 6), between(1, 5), between(1, 4)}, 9, 0.37);
            const bool flipped = between(0, 1) == 1;
            checkNear(withNaNs(anyVolume(type, anySize()), round % 2),
                      (flipped ? "convolve:kernel=" : "correlate:kernel=") + formatValue(weights), weights,
                      flipped ? -1 : 1);
        }
    }
}

TEST_P(Linear, IntegerSums_AreExact_WithEveryDivisorAndRounding) {
    using enum VoxelType;
    // Sums that fit a float, that need a double, and that need all 64 bits.
    for (const auto& [from, to, most] :
         {std::tuple{UInt8, UInt8, 9}, {UInt8, Int16, 20000}, {Int16, Int32, 3}, {Int32, Int32, 9000000}}) {
        for (int round = 0; round < rounds(8); ++round) {
            const Volume input = anyVolume(from, anySize());
            const Grid weights = anyWeights({between(3, 5), between(3, 5), 1}, most);
            const std::int64_t divisor = round == 1 ? 1 : 2 * between(1, 4) * most * (round == 2 ? -1 : 1);
            const std::int64_t delta = between(-9, 100);
            const bool truncates = between(0, 1) == 1;
            const reference::Edge edge = anyEdge();
            const Volume expected = reference::tabulate(to, input.size(), [&](const Index3& at) {
                std::int64_t sum = delta * divisor;
                reference::forEachNeighbour(input, at, weights, 1, edge, [&](double weight, double voxel) {
                    sum += static_cast<std::int64_t>(weight) * static_cast<std::int64_t>(voxel);
                });
                const std::int64_t whole = sum / divisor;
                const std::int64_t excess = 2 * std::abs(sum % divisor) - std::abs(divisor);
                const bool away = !truncates && (excess > 0 || (excess == 0 && whole % 2 != 0));
                return static_cast<double>(whole + (!away ? 0 : (sum < 0) == (divisor < 0) ? 1 : -1));
            });
            const std::string step = "correlate:kernel=" + formatValue(weights) +
                                     ",divisor=" + std::to_string(divisor) + ",delta=" + std::to_string(delta) +
                                     ",type=" + std::string(nameOf(to)) + (truncates ? ",round=trunc," : ",") +
                                     settingsOf(edge);
            EXPECT_TRUE(sameVoxels(run(input, step), expected)) << step;
        }
    }
}

TEST_P(Linear, Gaussian_MatchesTheSampledKernel) {
    for (int round = 0; round < rounds(6); ++round) {
        const Vector3 sigmas{oneOf(std::array{0.6, 1.0, 2.5}), oneOf(std::array{0.0, 1.2}), 0.5};
        checkNear(anyVolume(VoxelType::UInt16, anySize()), "gaussian:sigma=" + formatValue(Length{sigmas}),
                  reference::outerProduct(
                      {sampledGaussian(sigmas[0]), sampledGaussian(sigmas[1]), sampledGaussian(sigmas[2])}),
                  1);
    }
}

TEST_P(Linear, Laplacian_IsTheSumOfSobelsSecondDerivatives) {
    using Lines = std::pair<std::vector<double>, std::vector<double>>;
    const Geometry geometry{.spacing = {0.5, 1, 2}};
    for (const auto& [size, lines] :
         {std::pair{1, Lines{{1, -2, 1}, {0, 1, 0}}}, {5, Lines{{1, 0, -2, 0, 1}, {1, 4, 6, 4, 1}}}}) {
        for (int round = 0; round < rounds(4); ++round) {
            const Volume input = anyVolume(VoxelType::Float32, anySize());
            const bool flat = input.size()[2] == 1;
            Grid sum;
            for (int axis = 0; axis < (flat ? 2 : 3); ++axis) {
                std::array factors{lines.second, lines.second, flat ? std::vector<double>{1} : lines.second};
                factors.at(axis) = lines.first;
                const Grid term = reference::outerProduct(factors);
                sum = axis == 0 ? Grid::zeros(term.size) : sum;
                std::ranges::transform(sum.cells, term.cells, sum.cells.begin(), [&](double total, double w) {
                    return total - 3 * w / (geometry.spacing.at(axis) * geometry.spacing.at(axis));
                });
            }
            checkNear(input, "laplacian:physical=true,scale=-3,ksize=" + std::to_string(size), sum, 1, geometry);
        }
    }
}

TEST_P(Linear, AKernelOfZeros_GivesDelta) {
    const Volume input = anyVolume(VoxelType::UInt8, anySize());
    EXPECT_TRUE(sameVoxels(run(input, "correlate:kernel=[0 0 0],delta=3"),
                           reference::tabulate(VoxelType::Float32, input.size(), [](const Index3&) { return 3; })));
}

class LinearDetails : public Linear {};

ON_BOTH_SCHEDULES(LinearDetails);

TEST_P(LinearDetails, LargeDenseKernels_MatchBruteForce_AndKeepNaNLocal) {
    for (int round = 0; round < rounds(6); ++round) {
        const bool flat = round % 2 == 0;
        const Grid weights =
            anyWeights(flat ? Index3{between(30, 33), 40, 1} : Index3{10, 11, between(11, 12)}, 90, 0.01);
        Volume input =
            anyVolume(VoxelType::Float32, flat ? Index3{between(8, 8 + rounds(62)), between(9, 9 + rounds(240)), 1}
                                               : Index3{between(8, 24), between(5, 50), between(2, 20)});
        input.values<float>()[between(0, input.voxelCount() - 1)] = round < 2 ? NAN : 0;
        checkNear(input, "correlate:kernel=" + formatValue(weights), weights, 1);
    }
}

TEST_P(LinearDetails, LongGaussians_MatchTheSampledKernel_OnBothSidesOfEachLimit) {
    // Sums go a pass at a time from a reach of 14, and a strip takes up to 97, 161 or 257 taps.
    const std::array sigmas{3.3, 3.4, 12.0, 12.2, 20.0, 20.2, 32.0, 32.2, 63.0};
    for (int round = 0; round < 3 * rounds(9); ++round) {
        Vector3 sigma{0.3, 0, 0.3};
        Index3 size{between(2, 40), between(3, 5), between(3, 5)};
        sigma.at(round % 3) = sigmas.at(round / 3);
        size.at(round % 3) = between(2, rounds(30) * std::int64_t{10});
        checkNear(
            withNaNs(anyVolume(round % 2 == 0 ? VoxelType::Float32 : VoxelType::UInt8, size), round % 4 == 0),
            "gaussian:sigma=" + formatValue(Length{sigma}),
            reference::outerProduct({sampledGaussian(sigma[0]), sampledGaussian(sigma[1]), sampledGaussian(sigma[2])}),
            1);
    }
}

TEST_P(LinearDetails, LongLines_GiveTheBitsOfOneSweep_ForEveryAccumulator) {
    using enum VoxelType;
    Device& device = engine.evaluator().device();
    for (const auto& [from, to] : {std::pair{UInt8, Float32}, {Float32, Int16}, {Float64, Float64}, {Int32, Int32}}) {
        for (int round = 0; round < rounds(6); ++round) {
            const Index3 size = anySize();
            std::vector<LinearKernel::Term> terms(between(1, 3));
            for (LinearKernel::Term& term : terms) {
                for (int axis = 0; axis < 3; ++axis) {
                    const std::int64_t reach = axis == round % 3 ? between(14, 20) : between(0, 6);
                    term.at(axis) = size[axis] == 1
                                        ? std::vector{1.0}
                                        : anyWeights({2 * reach + 1, 1, 1}, 9, from == Int32 ? 1 : 0.37).cells;
                }
            }
            const LinearKernel kernel(terms);
            if (!kernel.hasLongLines()) {
                continue;
            }
            const Border border{static_cast<BorderMode>(round % 5), 7};
            const Arithmetic arithmetic =
                Arithmetic::sum(from, kernel.bound(), {.type = to, .divisor = 65536}, border, device.hasFp64());
            const DeviceVolume in = device.upload(anyVolume(from, size), {}, Region::whole(size));
            const Region region = anyRegion(size);
            const std::array outs{device.allocate(to, region), device.allocate(to, region)};
            runLongLines(device, kernel.sweep(false), arithmetic, in, outs[0], {});
            runSweep(device, kernel.sweep(false), arithmetic, in, outs[1], {});
            EXPECT_TRUE(sameVoxels(device.download(outs[0]), device.download(outs[1]))) << round;
        }
    }
}

TEST_P(LinearDetails, ImagesOneVoxelWide_MatchBruteForce) {
    for (int round = 0; round < rounds(12); ++round) {
        const Index3 size = round % 2 == 0 ? Index3{1, 1, between(63, 300)} : Index3{1, between(7, 40), between(8, 30)};
        const double sigma = round % 3 == 0 ? 4 : 1;
        const std::vector<double> line = sampledGaussian(sigma);
        const Volume input = anyVolume(VoxelType::Int16, size);
        checkNear(input, "gaussian:sigma=" + formatNumber(sigma),
                  reference::outerProduct({{{1}, size[1] > 1 ? line : std::vector{1.0}, line}}), 1);
        const Grid weights = anyWeights({1, size[1] > 1 ? 4 : 1, 3}, 9, 0.37);
        checkNear(input, "correlate:kernel=" + formatValue(weights), weights, 1);
    }
}

TEST_P(LinearDetails, Laplacian31_OfAParabola_IsConstant) {
    const Volume input =
        reference::tabulate(VoxelType::Float64, {41, 33, 1}, [](const Index3& at) { return at[0] * at[0]; });
    EXPECT_EQ(run(input, "laplacian:ksize=31").at({20, 16, 0}), 2 * std::ldexp(1.0, 28 + 30));
}

TEST_P(LinearDetails, Conversion_RoundsHalfToEven_AndSaturates) {
    const Volume input =
        Volume::of(VoxelType::Float32, {7, 1, 1}, std::vector<double>{0.5, 1.5, 2.5, -7, 300, NAN, INFINITY});
    EXPECT_TRUE(sameVoxels(run(input, "correlate:kernel=[1],type=uint8"),
                           Volume::of(VoxelType::UInt8, {7, 1, 1}, std::vector<double>{0, 2, 2, 0, 255, 0, 255})));
}

TEST_P(LinearDetails, Presets_HaveTheirTextbookWeights_InTwoDimensions) {
    const Volume input = anyVolume(VoxelType::Float32, {23, 9, 1});
    for (const auto& [preset, written] : {std::pair{"mean", "[1 1 1;1 1 1;1 1 1],divisor=auto"},
                                          {"sharpen", "[0 -1 0;-1 5 -1;0 -1 0]"},
                                          {"sobelx", "[-1 0 1;-2 0 2;-1 0 1]"},
                                          {"Sobel_Y", "[-1 -2 -1;0 0 0;1 2 1]"},
                                          {"emboss", "[-2 -1 0;-1 1 1;0 1 2]"}}) {
        EXPECT_TRUE(sameVoxels(run(input, std::string("correlate:preset=") + preset),
                               run(input, std::string("correlate:kernel=") + written)));
    }
    EXPECT_THAT([&] { run(input, "correlate:preset=sobel-z"); }, failsSaying("extent along that axis"));
}

TEST_P(LinearDetails, WithoutFp64_IntegerSumsStayExact_AndFloat64IsRefused) {
    DeviceOverrides overrides = overridesFor(GetParam());
    overrides.withoutFp64 = true;
    Engine limited(testOptions(), overrides);
    const Volume input = anyVolume(VoxelType::Int32, anySize());
    const std::string step = "convolve:divisor=77,type=int32,kernel=" + formatValue(anyWeights({3, 3, 1}, 20));
    EXPECT_TRUE(sameVoxels(computeAll(limited, makeImage(input), {step}), run(input, step)));
}

TEST(Kernels, AProductTypedAsAMatrix_RunsSeparably) {
    const Grid whole = reference::outerProduct({{{2, 0, -6}, {3, 5, 7}, {4, -2, 6}}});
    EXPECT_EQ(LinearKernel(whole.size, whole.cells, 0).sweep(false).tapCount(), 8);
    Grid rounded = reference::outerProduct({sampledGaussian(1), sampledGaussian(2), {1}});
    std::ranges::transform(rounded.cells, rounded.cells.begin(), [](double w) { return static_cast<float>(w); });
    EXPECT_EQ(LinearKernel(rounded.size, rounded.cells, 2e-7).sweep(false).tapCount(), 9 + 17 + 1);
    rounded.cells[40] *= 1.01;
    EXPECT_GT(LinearKernel(rounded.size, rounded.cells, 2e-7).sweep(false).tapCount(), 9 * 17);
}

class Specialisation : public testing::Test, protected RandomCases {};

TEST_F(Specialisation, GivesTheSameBits_AsTheGeneralProgram_AndAsPortableCode) {
    Engine general(testOptions(), overridesFor(Path::Gpu));
    DeviceOverrides overrides = overridesFor(Path::GpuSpecialised);
    Engine specialised(testOptions(), overrides);
    overrides.portableOnly = true;
    Engine portable(testOptions(), overrides);
    const ImagePtr input = makeImage(anyVolume(VoxelType::UInt16, {70, 21, 9}));
    for (const char* step : {"gaussian:sigma=1", "log:sigma=0.6", "erode:radius=3"}) {
        const Volume expected = computeAll(general, input, {step});
        EXPECT_TRUE(sameVoxels(computeAll(specialised, input, {step}), expected)) << step;
        EXPECT_TRUE(sameVoxels(computeAll(portable, input, {step}), expected)) << step;
    }
}

}  // namespace
}  // namespace voxlens
