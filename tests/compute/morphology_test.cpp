#include <cmath>

#include "tests/compute/kernel_test.h"

namespace voxlens {
namespace {

class Morphology : public KernelTest {
protected:
    Grid anyElement(const Index3& size, int percent) {
        Grid element = Grid::zeros(size);
        std::ranges::generate(element.cells, [&] { return between(0, 99) < percent; });
        element.at(size[0] / 2, size[1] / 2, size[2] / 2) = 1;
        return element;
    }

    void checkShape(const std::string& name, const Volume& input, const std::string& shape, Vector3 radii) {
        const reference::Edge edge = anyEdge(true);
        const std::string step =
            name + ":shape=" + shape + ",radius=" + formatValue(Length{radii}) + "," + settingsOf(edge);
        radii[2] = input.size()[2] == 1 ? 0 : radii[2];
        EXPECT_TRUE(
            sameVoxels(run(input, step), reference::morphology(name, input, reference::shape(shape, radii), edge)))
            << step;
    }

    double anyRadius(std::int64_t most) { return static_cast<double>(between(0, 2 * most)) / 2; }
};

ON_EVERY_PATH(Morphology);

TEST_P(Morphology, Shapes_MatchBruteForce_ForEveryTypeAndBorder) {
    for (const VoxelType type : allVoxelTypes) {
        for (int round = 0; round < rounds(10); ++round) {
            checkShape(oneOf({"erode", "dilate"}), withNaNs(anyVolume(type, anySize()), 20),
                       oneOf({"ball", "ball", "box", "diamond", "cross"}), {anyRadius(5), anyRadius(4), anyRadius(3)});
        }
    }
}

TEST_P(Morphology, CompoundOperations_MatchBruteForce) {
    for (const char* name : {"open", "close", "gradient", "tophat", "blackhat"}) {
        for (int round = 0; round < rounds(6); ++round) {
            const VoxelType type = oneOf(std::array{VoxelType::Int8, VoxelType::UInt16, VoxelType::Float32});
            checkShape(name, anyVolume(type, anySize()), "ball", {2, 2, 1});
        }
    }
}

TEST_P(Morphology, ArbitraryElements_MatchBruteForce_WhenEvenOrAsymmetric) {
    for (int round = 0; round < 2 * rounds(20); ++round) {
        const Volume input = anyVolume(VoxelType::Int16, anySize());
        const bool flat = input.size()[2] == 1;
        const Grid element =
            anyElement({between(1, 6), between(1, flat ? 24 : 6), flat ? 1 : between(1, 12)}, round % 2 == 0 ? 50 : 90);
        const std::string name = oneOf({"erode", "dilate"});
        const bool mirror = between(0, 1) == 1;
        const reference::Edge edge = anyEdge(true);
        const std::string step =
            name + ":element=" + formatValue(element) + ",mirror=" + formatValue(mirror) + "," + settingsOf(edge);
        EXPECT_TRUE(sameVoxels(run(input, step), reference::morphology(name, input, element, edge, mirror))) << step;
    }
}

TEST_P(Morphology, WideElements_MatchBruteForce_WhenAGpuTakesYLast) {
    for (const VoxelType type : {VoxelType::UInt16, VoxelType::Float32}) {
        for (int round = 0; round < rounds(12); ++round) {
            const Volume input = withNaNs(
                anyVolume(type, {between(14, rounds(4) * std::int64_t{30}), between(14, 24), between(3, 5)}), 5);
            checkShape(oneOf({"erode", "dilate"}), input, oneOf({"ball", "diamond"}),
                       {11 + anyRadius(3), 10 + anyRadius(3), 1 + anyRadius(2)});
        }
    }
    const Volume input = anyVolume(VoxelType::UInt8, {37, 25, 3});
    const Grid element = anyElement({24, 23, 3}, 4);
    const reference::Edge edge = anyEdge(true);
    EXPECT_TRUE(sameVoxels(run(input, "dilate:element=" + formatValue(element) + "," + settingsOf(edge)),
                           reference::morphology("dilate", input, element, edge)));
}

TEST_P(Morphology, Opening_IsIdempotent_ForAsymmetricElements) {
    const std::string step = "open:element=" + formatValue(anyElement({4, 3, 1}, 50));
    const Volume once = run(anyVolume(VoxelType::UInt16, anySize()), step);
    EXPECT_TRUE(sameVoxels(run(once, step), once));
}

class LargeElements : public Morphology {};

ON_BOTH_SCHEDULES(LargeElements);

TEST_P(LargeElements, LongBoxes_MatchBruteForce) {
    for (const VoxelType type : {VoxelType::UInt8, VoxelType::Int16, VoxelType::Float32, VoxelType::Float64}) {
        for (int round = 0; round < 3 * rounds(2); ++round) {
            Vector3 radii{};
            radii.at((round + 1) % 3) = anyRadius(1);
            Index3 size{between(33, 40), between(2, 3), 2};
            radii.at(round % 3) = static_cast<double>(between(61, round < 3 ? 70 : 255));
            size.at(round % 3) = between(40, round == 3 ? 1400 : rounds(4) * 40);
            checkShape(oneOf({"erode", "dilate"}), withNaNs(anyVolume(type, size), 5), "box", radii);
        }
    }
}

TEST_P(LargeElements, Diamonds_AndShapesLargerThanTheImage_SpreadEachDotByTheirDefinition) {
    for (int round = 0; round < rounds(90); ++round) {
        const bool diamond = round % 3 != 0;
        const Index3 size{between(1, 70), between(2, 50), round % 5 == 0 ? 1 : between(2, 40)};
        const std::int64_t radius = diamond ? round * 2 / 3 + 1 : between(10, 70);
        std::vector<Index3> dots(3);
        std::ranges::generate(dots, [&] { return anyRegion(size).start; });
        const Volume input = reference::tabulate(
            VoxelType::UInt8, size, [&](const Index3& at) { return dots.end() - std::ranges::find(dots, at); });
        reference::Edge edge = anyEdge(true);
        edge.value = edge.mode == "constant" ? 2 : 0;
        const Volume expected = reference::tabulate(VoxelType::UInt8, size, [&](const Index3& at) {
            double greatest = 0;
            for (const Index3& dot : dots) {
                std::int64_t way = 0;
                for (int axis = 0; axis < 3; ++axis) {
                    const std::int64_t direct = std::abs(at[axis] - dot[axis]);
                    const std::int64_t steps = edge.mode == "wrap" ? std::min(direct, size[axis] - direct) : direct;
                    way += diamond ? steps * radius : steps * steps;
                    const bool nearEdge = size[axis] > 1 && std::min(at[axis] + 1, size[axis] - at[axis]) <= radius;
                    greatest = std::max(greatest, nearEdge ? edge.value : 0);
                }
                greatest = std::max(greatest, way <= radius * radius ? input.at(dot) : 0);
            }
            return greatest;
        });
        const std::string step = std::string("dilate:shape=") + (diamond ? "diamond" : "ball") +
                                 ",radius=" + std::to_string(radius) + "," + settingsOf(edge);
        EXPECT_TRUE(sameVoxels(run(input, step), expected)) << step;
    }
}

TEST_P(LargeElements, WrappedBoxes_KeepTheirLastColumn_WhenTheHaloStartsBelowZero) {
    // With its halo, the region is one pair of voxels more than a work-group of 64 takes.
    const Volume input = anyVolume(VoxelType::UInt16, {200, 24, 1});
    const Region region{{}, {79, 24, 1}};
    const Volume expected = reference::morphology("dilate", input, reference::shape("box", {25, 1, 0}), {"wrap"});
    const Pipeline pipeline = pipelineOf(makeImage(input), {"dilate:shape=box,radius=25x1x0,border=wrap"});
    EXPECT_TRUE(sameVoxels(engine.compute(pipeline, {}, region), expected.cropped(region)));
}

TEST_P(LargeElements, DilatingOneVoxel_DrawsTheExactBall_AtRadius100) {
    const Index3 size{103, 102, 101};
    const Volume dot =
        reference::tabulate(VoxelType::UInt8, size, [](const Index3& at) { return at == Index3{} ? 7 : at[0] == 102; });
    const Volume ball = reference::tabulate(VoxelType::UInt8, size, [](const Index3& at) {
        return at[0] * at[0] + at[1] * at[1] + at[2] * at[2] <= 10000 ? 7 : at[0] >= 2;
    });
    const Region slices = Region::whole(size).slab(2, 59, 2);
    EXPECT_TRUE(sameVoxels(engine.compute(pipelineOf(makeImage(dot), {"dilate:radius=100"}), {}, slices),
                           ball.cropped(slices)));
}

TEST_P(LargeElements, Borders_Hold_WhenTheReachExceedsTheImage) {
    for (int round = 0; round < rounds(12); ++round) {
        checkShape("erode", anyVolume(VoxelType::UInt16, {between(2, 4), between(2, 4), between(2, 3)}), "cross",
                   {11, 9, 8});
    }
}

TEST_P(LargeElements, ImagesOneVoxelWide_MatchBruteForce) {
    for (int round = 0; round < rounds(12); ++round) {
        const Index3 size = round % 2 == 0 ? Index3{1, 1, between(63, 300)} : Index3{1, between(7, 40), between(8, 30)};
        checkShape("erode", anyVolume(VoxelType::UInt16, size), oneOf({"ball", "box", "diamond"}),
                   {0, size[1] > 1 ? anyRadius(5) : 0, anyRadius(9)});
    }
}

TEST_P(LargeElements, WideRows_AreCutIntoTiles_WithoutSeams) {
    for (int round = 0; round < rounds(6); ++round) {
        checkShape("dilate", anyVolume(VoxelType::Float64, {1500, 3, 2}), "cross", {9, 30, 2});
    }
}

TEST_P(LargeElements, SlicesAcrossX_EqualThatPartOfTheWhole) {
    for (int round = 0; round < rounds(12); ++round) {
        const Volume input = anyVolume(VoxelType::UInt16, {between(3, 30), between(8, 50), between(1, 9)});
        const std::string element =
            round % 2 == 0 ? "radius=4x3x2" : "element=" + formatValue(anyElement({6, 3, 4}, 50));
        const std::string step = "dilate:" + element + "," + settingsOf(anyEdge(true));
        const Region slice = Region::whole(input.size()).slab(0, between(0, input.size()[0] - 1));
        EXPECT_TRUE(sameVoxels(engine.compute(pipelineOf(makeImage(input), {step}), {}, slice),
                               run(input, step).cropped(slice)))
            << step;
    }
}

TEST_P(LargeElements, PhysicalRadius_FollowsTheSpacing) {
    const Volume input = anyVolume(VoxelType::UInt16, {19, 13, 7});
    const Geometry geometry{.spacing = {100, 120, 250}, .unit = Unit::Nanometre};
    EXPECT_TRUE(sameVoxels(run(input, "erode:radius=0.3um", geometry),
                           reference::morphology("erode", input, reference::shape("ball", {3, 2.5, 1.2}), {"ignore"})));
}

TEST_P(LargeElements, AxesXY_TreatsEachSliceAlone) {
    const Volume input = anyVolume(VoxelType::UInt16, {19, 13, 5});
    EXPECT_TRUE(sameVoxels(run(input, "erode:radius=3,axes=xy,border=constant"),
                           reference::morphology("erode", input, reference::shape("ball", {3, 3, 0}), {"constant"})));
}

TEST_P(LargeElements, Infinities_AreOrdinaryValues_AndOnlyNaNGivesNaN) {
    const Volume input =
        Volume::of(VoxelType::Float32, {7, 1, 1}, std::vector<double>{NAN, NAN, NAN, INFINITY, NAN, -0.5, -INFINITY});
    const std::vector<double> least{NAN, NAN, INFINITY, INFINITY, -0.5, -INFINITY, -INFINITY};
    EXPECT_TRUE(sameVoxels(run(input, "erode"), Volume::of(VoxelType::Float32, {7, 1, 1}, least)));
}

}  // namespace
}  // namespace voxlens
