#include <cmath>

#include "tests/compute/kernel_test.h"

namespace voxlens {
namespace {

class Voxelwise : public KernelTest {
protected:
    static Volume mapped(const Volume& input, VoxelType type, const std::function<double(double)>& function) {
        return reference::tabulate(type, input.size(), [&](const Index3& at) { return function(input.at(at)); });
    }
};

ON_BOTH_SCHEDULES(Voxelwise);

TEST_P(Voxelwise, Threshold_IsStrict_AndCopesWithBoundsBeyondTheType) {
    for (const VoxelType type : {VoxelType::UInt8, VoxelType::Float32}) {
        const Volume input = withNaNs(anyVolume(type, anySize()), 5);
        for (const auto& bounds : {std::pair{40.0, 200.0}, {-1e9, 7.5}, {255, 1e9}, {-9, 0}, {50, 20}}) {
            EXPECT_TRUE(sameVoxels(
                run(input, "threshold:above=" + formatNumber(bounds.first) + ",below=" + formatNumber(bounds.second)),
                mapped(input, VoxelType::UInt8, [&](double v) { return v > bounds.first && v < bounds.second; })));
        }
    }
}

TEST_P(Voxelwise, Otsu_MinimisesTheVarianceWithinClasses) {
    const Volume input =
        mapped(anyVolume(VoxelType::UInt8, anySize()), VoxelType::UInt8, [](double v) { return v * v / 300; });
    std::pair best{double{INFINITY}, 0};
    for (int level = 0; level < 255; ++level) {
        std::array<std::array<double, 3>, 2> moments{};
        for (const double voxel : input.values<std::uint8_t>()) {
            auto& own = moments.at(voxel > level ? 1 : 0);
            own = {own[0] + 1, own[1] + voxel, own[2] + voxel * voxel};
        }
        const auto scatter = [](const auto& m) { return m[0] == 0 ? 0 : m[2] - m[1] * m[1] / m[0]; };
        best = std::min(best, {scatter(moments[0]) + scatter(moments[1]), level});
    }
    EXPECT_TRUE(sameVoxels(run(input, "threshold:method=otsu"),
                           mapped(input, VoxelType::UInt8, [&](double v) { return v > best.second; })));
    EXPECT_EQ(engine.findings(pipelineOf(makeImage(input), {}), Step("threshold"), {}),
              (Findings{{"above", best.second}}));
}

TEST_P(Voxelwise, Arithmetic_AndMasking_UseAnEarlierStep) {
    const ImagePtr input = makeImage(anyVolume(VoxelType::UInt8, anySize()));
    const auto check = [&](const std::vector<std::string>& steps, VoxelType type,
                           const std::function<double(double)>& function) {
        EXPECT_TRUE(sameVoxels(computeAll(engine, input, steps), mapped(input->resident({}), type, function), 1e-4))
            << steps.back();
    };
    check({"invert", "arithmetic:op=subtract"}, VoxelType::Float32, [](double v) { return 255 - 2 * v; });
    check({"invert", "arithmetic:op=multiply,with=step1,type=uint8"}, VoxelType::UInt8,
          [](double v) { return (255 - v) * (255 - v); });
    check({"invert", "arithmetic:op=difference"}, VoxelType::Float32, [](double v) { return std::abs(255 - 2 * v); });
    check({"invert", "arithmetic:op=min"}, VoxelType::Float32, [](double v) { return std::min(v, 255 - v); });
    check({"arithmetic:op=max,number=99"}, VoxelType::Float32, [](double v) { return std::max(v, 99.0); });
    check({"arithmetic:op=divide,number=7"}, VoxelType::Float32, [](double v) { return v / 7; });
    check({"threshold:above=99", "mask:mask=this,outside=3"}, VoxelType::UInt8,
          [](double v) { return v > 99 ? v : 3; });
    check({"threshold:above=99", "invert", "mask:invert=true"}, VoxelType::UInt8, [](double v) { return v == 0; });
    check({"rescale:low=50,high=150,type=float32"}, VoxelType::Float32, [](double v) { return (v - 50) / 100; });
}

TEST_P(Voxelwise, Rescale_SpansTheType_FromTheImagesOwnRange) {
    const Volume input = Volume::of(VoxelType::Float32, {4, 1, 1}, std::vector<double>{-2, 0, 8, NAN});
    EXPECT_TRUE(
        sameVoxels(run(input, "rescale"), Volume::of(VoxelType::UInt8, {4, 1, 1}, std::vector<double>{0, 51, 255, 0})));
}

TEST_P(Voxelwise, Channels_AreFilteredAlone_AndAlphaPassesThrough) {
    const Index3 size{21, 6, 1};
    std::vector<Volume> planes(4);
    std::ranges::generate(planes, [&] { return anyVolume(VoxelType::UInt8, size); });
    const ImagePtr input = makeImage({.size = size, .channels = 4, .colours = ColourModel::Rgba}, planes);
    EXPECT_TRUE(sameVoxels(computeAll(engine, input, {"erode"}, {1, 0}), run(planes[1], "erode")));
    EXPECT_TRUE(sameVoxels(computeAll(engine, input, {"gaussian"}, {3, 0}),
                           mapped(planes[3], VoxelType::Float32, std::identity())));
    EXPECT_TRUE(sameVoxels(computeAll(engine, input, {"flip"}, {3, 0}), run(planes[3], "flip")));
    EXPECT_TRUE(
        sameVoxels(computeAll(engine, input, {"channel:index=0", "threshold:above=-1", "mask:mask=this,with=input@2"}),
                   planes[2]));
    EXPECT_TRUE(sameVoxels(computeAll(engine, input, {"grey"}),
                           reference::tabulate(VoxelType::UInt8, size,
                                               [&](const Index3& at) {
                                                   return 0.2125 * planes[0].at(at) + 0.7154 * planes[1].at(at) +
                                                          0.0721 * planes[2].at(at);
                                               }),
                           1));
}

TEST_P(Voxelwise, GaussianDerivatives_AreExactOnPolynomials) {
    const Index3 size{27, 19, 19};
    const auto centreOf = [&](const std::string& step, const std::function<double(double, double, double)>& f) {
        const Volume input = reference::tabulate(VoxelType::Float32, size, [&](const Index3& at) {
            return f(static_cast<double>(at[0] - 13), static_cast<double>(at[1] - 9), static_cast<double>(at[2] - 9));
        });
        return engine
            .compute(pipelineOf(makeImage(input, {.spacing = {1, 1, 0.5}}), {step}), {}, {{13, 9, 9}, {1, 1, 1}})
            .at(0);
    };
    const auto bowl = [](double x, double y, double z) { return x * x + 2 * y * y + 3 * z * z; };
    EXPECT_NEAR(centreOf("gradientmagnitude:sigma=1.2,physical=true",
                         [](double x, double y, double z) { return 2 * x - 3 * y + 3 * z; }),
                7, 0.01);
    EXPECT_NEAR(centreOf("log:sigma=1.2", bowl), 12, 0.02);
    EXPECT_NEAR(centreOf("dog:sigma=1,sigma2=2", bowl), 6 * (1 - 4), 0.02);
    EXPECT_NEAR(centreOf("unsharp:sigma=1,amount=2", bowl), -2 * 6, 0.02);
}

}  // namespace
}  // namespace voxlens
