#include <cmath>

#include "tests/compute/kernel_test.h"

namespace voxlens {
namespace {

const Geometry oblique{.spacing = {0.5, 0.8, 2},
                       .unit = Unit::Millimetre,
                       .origin = {10, -20, 5},
                       .direction = {0.6, 0, 0.8, 0.8, 0, -0.6, 0, 1, 0}};

/// Each voxel holds a linear function of its place in space, which every regridding must preserve.
double fieldAt(const Geometry& geometry, const Index3& at) {
    const auto [x, y, z] =
        geometry.positionOf({static_cast<double>(at[0]), static_cast<double>(at[1]), static_cast<double>(at[2])});
    return 1000 + x + 3 * y - 2 * z;
}

class Regridding : public KernelTest {
protected:
    const Index3 size{23, 14, 9};
    const Volume field =
        reference::tabulate(VoxelType::Float32, size, [](const Index3& at) { return fieldAt(oblique, at); });

    ImageInfo infoOf(const std::string& step) const { return pipelineOf(makeImage(field, oblique), {step}).info(); }
};

ON_BOTH_SCHEDULES(Regridding);

TEST_P(Regridding, EveryVoxel_StaysWhereItWasInSpace) {
    for (const auto& [step, expectedSize] :
         {std::pair<std::string, Index3>{"crop:x=3,y=2,width=7,depth=40", {7, 12, 9}},
          {"flip:axis=y", size},
          {"rotate", {14, 23, 9}},
          {"rotate:angle=-270,axis=x", {23, 9, 14}},
          {"bin:factor=2x3x4", {11, 4, 2}},
          {"project:mode=mean", {23, 14, 1}},
          {"project:mode=mean,axis=y", {23, 9, 1}},
          {"project:mode=mean,axis=x", {14, 9, 1}}}) {
        const Geometry geometry = infoOf(step).geometry;
        EXPECT_TRUE(sameVoxels(run(field, step, oblique),
                               reference::tabulate(VoxelType::Float32, expectedSize,
                                                   [&](const Index3& at) { return fieldAt(geometry, at); }),
                               1e-3))
            << step;
    }
}

TEST_P(Regridding, Interpolation_FollowsTheField_AwayFromTheEdges) {
    for (const char* step : {"rotate:angle=31", "rotate:angle=-100,axis=y", "resample", "resample:spacing=1.1mm"}) {
        const ImageInfo info = infoOf(step);
        const Volume result = run(field, step, oblique);
        reference::forEachVoxel({3, 3, 3}, [&](const Index3& cell) {
            const Index3 at{info.size[0] / 2 + cell[0] - 1, info.size[1] / 2 + cell[1] - 1,
                            info.size[2] / 2 + cell[2] - 1};
            EXPECT_NEAR(result.at(at), fieldAt(info.geometry, at), 1e-3) << step;
        });
    }
    EXPECT_THAT(infoOf("resample").geometry.spacing, testing::Each(testing::DoubleEq(0.5)));
    EXPECT_EQ(run(field, "rotate:angle=45,outside=-1", oblique).at(0), -1);
}

TEST_P(Regridding, Rotation_IsAnticlockwise_WithTheFirstRowOnTop) {
    const Volume input = Volume::of(VoxelType::Float32, {3, 2, 1}, std::vector<double>{1, 2, 3, 4, 5, 6});
    EXPECT_TRUE(sameVoxels(run(input, "rotate"),
                           Volume::of(VoxelType::Float32, {2, 3, 1}, std::vector<double>{3, 6, 2, 5, 1, 4})));
}

TEST_P(Regridding, Projections_TakeExtremes_AndSkipNaN) {
    const Volume input = withNaNs(anyVolume(VoxelType::Float32, anySize()), 50);
    for (const bool maximum : {true, false}) {
        const Volume expected =
            reference::tabulate(VoxelType::Float32, {input.size()[0], input.size()[1], 1}, [&](Index3 at) {
                double best = NAN;
                for (; at[2] < input.size()[2]; ++at[2]) {
                    best = maximum ? std::fmax(best, input.at(at)) : std::fmin(best, input.at(at));
                }
                return best;
            });
        EXPECT_TRUE(sameVoxels(run(input, maximum ? "project" : "project:mode=min"), expected));
    }
}

}  // namespace
}  // namespace voxlens
