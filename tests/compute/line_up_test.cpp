#include "compute/image/line_up.h"

#include <cmath>

#include "compute/image/content.h"
#include "tests/compute/kernel_test.h"

namespace voxlens {
namespace {

using Kind = LineUp::Kind;

VoxelGrid placedGrid(const Index3& size, const Vector3& spacing = {1, 1, 1}, const Vector3& origin = {}) {
    return {size, {.spacing = spacing, .unit = Unit::Millimetre, .origin = origin, .oriented = true}};
}

/// The same image in storage order `order` of 48, with its geometry as a float32 header would hold it.
ImagePtr storedInOrder(const ImagePtr& image, int order) {
    std::array axes{0, 1, 2};
    for (int turn = 0; turn < order / 8; ++turn) {
        std::ranges::next_permutation(axes);
    }
    ImageInfo info = image->info();
    Affine map{.rows = {}};
    for (int axis = 0; axis < 3; ++axis) {
        const bool reversed = (order >> axis & 1) != 0;
        info.size[axis] = image->info().size[axes[axis]];
        map.at(axes[axis], axis) = reversed ? -1 : 1;
        map.at(axes[axis], 3) = reversed ? static_cast<double>(info.size[axis] - 1) : 0;
    }
    info.geometry = info.geometry.mapped(map);
    for (const std::span<double> numbers :
         {std::span<double>(info.geometry.spacing), {info.geometry.origin}, {info.geometry.direction}}) {
        std::ranges::transform(numbers, numbers.begin(),
                               [](double value) { return nearestOf(VoxelType::Float32, value); });
    }
    return makeImage(info, {reference::tabulate(info.type, info.size, [&](const Index3& at) {
                         const auto [x, y, z] = map(pointOf(at));
                         return image->resident({}).at({std::llround(x), std::llround(y), std::llround(z)});
                     })});
}

TEST(LiningUp, TakesTheFirstRuleThatFits) {
    const VoxelGrid first = placedGrid({6, 5, 4});
    VoxelGrid mirrored = placedGrid({6, 5, 4}, {1, 1, 1}, {5, 0, 0});
    mirrored.geometry.direction[0] = -1;
    const VoxelGrid elsewhere = placedGrid({6, 5, 4}, {1, 1, 1}, {2, 0, 0});
    EXPECT_EQ(lineUp(first, {{6, 5, 4}, {.origin = {9, 9, 9}}}).kind, Kind::Same);
    EXPECT_EQ(std::pair(lineUp(first, mirrored).kind, lineUp(first, mirrored).warning),
              std::pair(Kind::Reordered, std::string()));
    EXPECT_EQ(lineUp(first, mirrored, Align::Index).kind, Kind::Same);
    EXPECT_EQ(lineUp(first, elsewhere).kind, Kind::Same);
    EXPECT_THAT(lineUp(first, elsewhere).warning, testing::HasSubstr("--align"));
    EXPECT_EQ(lineUp(first, elsewhere, Align::Space).kind, Kind::Shifted);
    EXPECT_EQ(lineUp(first, placedGrid({3, 3, 2}, {2, 2, 2})).kind, Kind::Interleaved);
    EXPECT_THAT([&] { lineUp(first, placedGrid({3, 3, 2}, {1, 1, 1}, {6, 0, 0})); }, failsSaying("do not overlap"));
    EXPECT_THAT([&] { lineUp(first, {{3, 3, 2}}); }, failsSaying("3 x 3 x 2 but the image is 6 x 5 x 4"));
    EXPECT_THAT([&] { lineUp(first, placedGrid({3, 3, 2}), Align::Index); }, failsSaying("by index"));
}

TEST(LiningUp, ConvertsUnits_AndIsNotFooledByAWrongOne) {
    const VoxelGrid first = placedGrid({6, 5, 4}, {0.5, 0.5, 2}, {1, 2, 3});
    const LineUp converted = lineUp(first, {first.size, first.geometry.inUnit(Unit::Micrometre)});
    EXPECT_TRUE(converted.kind == Kind::Same && converted.warning.empty());
    VoxelGrid inMetres = placedGrid(first.size);
    inMetres.geometry.unit = Unit::Metre;
    EXPECT_THAT(lineUp(placedGrid(first.size), inMetres).warning, testing::HasSubstr("elsewhere"));
}

class StorageOrders : public testing::Test, protected RandomCases {
protected:
    ImagePtr anyImage(const VoxelGrid& grid, Content content) {
        const Volume voxels = reference::tabulate(VoxelType::UInt16, grid.size, [&](const Index3&) {
            return static_cast<double>(between(0, content == Content::Labels ? 3 : 1000));
        });
        return makeImage({.size = grid.size, .type = voxels.type(), .geometry = grid.geometry, .content = content},
                         {voxels});
    }

    /// Every figure of each image measured against the other, but for those in voxel indices.
    std::vector<double> measurements(const ImagePtr& labels, const ImagePtr& grey) {
        const Pipeline objects(labels, {});
        const Pipeline values(grey, {});
        std::vector<double> figures;
        for (const Column& column :
             engine.objects(objects, {}, objects.secondImage({.image = grey}, Role::Values).node).columns) {
            if (!column.name.starts_with("centroid") && !column.name.starts_with("box")) {
                figures.insert(figures.end(), column.values.begin(), column.values.end());
            }
        }
        const Statistics masked =
            engine.statistics(values, {}, {.mask = values.secondImage({.image = labels}, Role::Mask).node});
        figures.insert(figures.end(),
                       {static_cast<double>(masked.count), masked.min, masked.max, masked.mean, masked.deviation});
        return figures;
    }

    Engine engine{testOptions()};
};

TEST_F(StorageOrders, OfEitherImage_ChangeNoMeasurement) {
    VoxelGrid oblique =
        placedGrid({between(5, 9), between(10, 13), between(3, 4)}, {0.3, 0.7, 2.1}, {-91.3, 40.1, 7.7});
    oblique.geometry.direction = {0.6, 0, 0.8, 0.8, 0, -0.6, 0, 1, 0};
    VoxelGrid sheared = oblique;
    sheared.geometry.setStep(2, {1.9, -0.7, 0.4});
    const VoxelGrid slice{{oblique.size[0], oblique.size[1], 1}, oblique.geometry};
    // Every second voxel of the finer grid lies exactly between two of this one's.
    const VoxelGrid coarse{{3, 5, 2}, oblique.geometry.mapped({{2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0}})};
    const VoxelGrid turned{{7, 9, 5},
                           oblique.geometry.mapped({{0.9, -0.31, 0, 1.3, 0.31, 0.9, 0, 0.2, 0, 0, 0.77, 0.1}})};
    for (const auto& [ofLabels, ofGrey] : {std::pair{oblique, oblique},
                                           {sheared, sheared},
                                           {slice, slice},
                                           {coarse, oblique},
                                           {oblique, coarse},
                                           {turned, oblique}}) {
        const ImagePtr labels = anyImage(ofLabels, Content::Labels);
        const ImagePtr grey = anyImage(ofGrey, Content::Intensity);
        // Where voxels are interpolated, the rounding of the headers shows a little.
        const auto asBefore =
            testing::Pointwise(testing::DoubleNear(ofLabels == ofGrey ? 1e-4 : 0.1), measurements(labels, grey));
        for (int order = 0; order < 48; ++order) {
            ASSERT_THAT(measurements(storedInOrder(labels, order), grey), asBefore) << order;
            ASSERT_THAT(measurements(labels, storedInOrder(grey, order)), asBefore) << order;
        }
    }
}

TEST_F(StorageOrders, ChangeNoGuess) {
    const Index3 size{between(20, 30), between(12, 19), between(6, 11)};
    const auto guessed = [&](const std::function<double(const Index3&)>& value, Content expected) {
        const ImagePtr image = makeImage(reference::tabulate(VoxelType::Int16, size, value));
        for (int order = 0; order < 48; ++order) {
            ASSERT_EQ(guessContent(*storedInOrder(image, order), 0), expected) << order;
        }
    };
    guessed([](const Index3& at) { return at[0] / 5 + 7 * (at[1] / 4) - 9 * (at[2] / 3); }, Content::Labels);
    guessed([](const Index3& at) { return at[0] < 9 ? 0 : 255; }, Content::Mask);
    guessed([](const Index3& at) { return 3 * at[0]; }, Content::Intensity);
    guessed([&](const Index3& at) { return at[0] < 15 ? -1000 : between(0, 50); }, Content::Intensity);
}

class Shear : public KernelTest {
protected:
    Geometry anyShear(bool inPlaneToo) {
        const auto slant = [&] { return static_cast<double>(between(-9, 9)) / 10; };
        Geometry geometry{.unit = Unit::Millimetre, .oriented = true};
        geometry.setStep(0, {0.7, 0, 0});
        geometry.setStep(1, {inPlaneToo ? slant() : 0, 1, 0});
        geometry.setStep(2, {slant(), 0.3 + std::abs(slant()), 1.5});
        return geometry;
    }
};

ON_BOTH_SCHEDULES(Shear);

double distanceInSpace(const Geometry& geometry, const Index3& a, const Index3& b) {
    const Vector3 from = geometry.positionOf(pointOf(a));
    const Vector3 to = geometry.positionOf(pointOf(b));
    return std::hypot(to[0] - from[0], to[1] - from[1], to[2] - from[2]);
}

TEST_P(Shear, Distances_AreTrue) {
    for (int round = 0; round < rounds(12); ++round) {
        const Geometry geometry = anyShear(round % 2 == 0);
        const Index3 size = anySize();
        const bool sliceWise = round % 3 == 2;
        std::vector<Index3> zeros;
        const Volume mask = reference::tabulate(VoxelType::UInt8, size, [&](const Index3& at) {
            const bool zero = between(0, round % 4 < 2 ? productOf(size) / 4 : 60) == 0;
            zeros.insert(zeros.end(), zero ? 1 : 0, at);
            return !zero;
        });
        const Volume expected = reference::tabulate(VoxelType::Float32, size, [&](const Index3& at) {
            double nearest = INFINITY;
            for (const Index3& zero : zeros) {
                nearest =
                    sliceWise && zero[2] != at[2] ? nearest : std::min(nearest, distanceInSpace(geometry, at, zero));
            }
            return nearest;
        });
        EXPECT_TRUE(sameVoxels(run(mask, sliceWise ? "distance:axes=xy" : "distance", geometry), expected, 1e-4));
    }
}

TEST_P(Shear, APhysicalBall_IsRound_AndVolumesAreTrue) {
    const Geometry geometry = anyShear(true);
    const Index3 size{41, 21, 9};
    const Index3 centre{20, 10, 4};
    const Volume dot = reference::tabulate(VoxelType::UInt8, size, [&](const Index3& at) { return at == centre; });
    EXPECT_TRUE(sameVoxels(run(dot, "dilate:radius=4.321mm", geometry),
                           reference::tabulate(VoxelType::UInt8, size, [&](const Index3& at) {
                               return distanceInSpace(geometry, at, centre) <= 4.321;
                           })));
    EXPECT_NEAR(engine.objects({makeImage(dot, geometry), {}}, {})["volume"].at(0), 0.7 * 1.5, 1e-12);
    EXPECT_EQ(run(dot, "removeobjects:physical=true,larger=1.06", geometry).at(centre), 1);
    EXPECT_THAT(pipelineOf(makeImage(dot, geometry), {"gaussian:sigma=1mm"}).warnings(),
                testing::ElementsAre(testing::HasSubstr("orthogonal=true")));
}

TEST_P(Shear, IsRemovedByResampling_WhichKeepsEverythingInItsPlace) {
    const Geometry geometry = anyShear(true);
    const Index3 size{24, 20, 12};
    const auto field = [](const Geometry& of, const Index3& at) {
        return 500 + dotOf(of.positionOf(pointOf(at)), {1, 3, -2});
    };
    const ImagePtr input = makeImage(
        reference::tabulate(VoxelType::Float32, size, [&](const Index3& at) { return field(geometry, at); }), geometry);
    const Pipeline upright = pipelineOf(input, {"resample:orthogonal=true"});
    const ImageInfo& info = upright.info();
    EXPECT_LT(info.geometry.shear(), 1e-9);
    EXPECT_THAT(info.geometry.spacing, testing::Each(testing::DoubleNear(0.7, 1e-12)));
    const Index3 middle{info.size[0] / 2, info.size[1] / 2, info.size[2] / 2};
    EXPECT_NEAR(engine.compute(upright, {}, {middle, {1, 1, 1}}).at(0), field(info.geometry, middle), 1e-3);
    const Table whole = engine.objects(pipelineOf(input, {"threshold:above=0", "resample:orthogonal=true"}), {});
    EXPECT_NEAR(whole["volume"].at(0) / (0.7 * 1.5 * static_cast<double>(productOf(size))), 1, 0.05);
}

}  // namespace
}  // namespace voxlens
