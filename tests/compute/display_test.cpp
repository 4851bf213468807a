#include "compute/ops/display.h"

#include "compute/ops/label_code.h"
#include "compute/pipeline/evaluator.h"
#include "compute/pipeline/rehearsal.h"
#include "tests/compute/kernel_test.h"

namespace voxlens {
namespace {

class Display : public KernelTest {
protected:
    /// Also checks that a random region, computed alone, is that part of the whole.
    Volume voxelsOf(const NodePtr& node) {
        const Region part = anyRegion(node->info.size);
        const Volume alone = engine.compute(*node, {{}, part}, {});
        Volume whole = engine.compute(*node, {{}, node->info.region()}, {});
        EXPECT_TRUE(sameVoxels(alone, whole.cropped(part)));
        return whole;
    }

    /// Lumps of a few labels, some of them negative where the type has such.
    Volume anyLabels(VoxelType type, const Index3& size) {
        const std::array masks{anyMask(size, 50, 3), anyMask(size, 50, 2), anyMask(size, 30, 1)};
        return filled(type, size, [&](const Index3& at) {
            return masks[0].at(at) * (1 + 25 * masks[1].at(at)) * (lowestOf(type) < 0 && masks[2].at(at) != 0 ? -1 : 1);
        });
    }

    static Volume filled(VoxelType type, const Index3& size, const std::function<double(const Index3&)>& value) {
        std::vector<double> values;
        for (const Region& voxel : tilesOf(Region::whole(size), {1, 1, 1})) {
            values.push_back(value(voxel.start));
        }
        return Volume::of(type, size, values);
    }
};

TEST_P(Display, Thinning_TakesEveryNthVoxel_AndASlabItsMaximumWithoutNaN) {
    for (int round = 0; round < rounds(32); ++round) {
        const VoxelType type = allVoxelTypes[round % allVoxelTypes.size()];
        const Volume plain = anyVolume(type, anySize());
        const Volume input = isFloat(type) ? withNaNs(plain, 30) : plain;
        const Region region = anyRegion(input.size());
        const auto flattened = round % 3 == 0 ? std::nullopt : std::optional<int>(between(0, 2));
        const Lattice lattice = Lattice::over(region, {between(1, 4), between(1, 4), between(1, 4)}, flattened);
        const Volume expected = filled(type, lattice.size, [&](const Index3& point) {
            double greatest = NAN;
            for (const Region& voxel : tilesOf(lattice.spanned({point, {1, 1, 1}}), {1, 1, 1})) {
                greatest = std::fmax(greatest, input.at(voxel.start));
            }
            return greatest;
        });
        const NodePtr image = sourceNode(makeImage(input));
        EXPECT_TRUE(sameVoxels(voxelsOf(thinnedNode(image, lattice)), expected));
        const Index3 piece{between(8, 40), between(2, 9), between(1, 3)};
        EXPECT_TRUE(sameVoxels(voxelsOf(gatheredNode(image, lattice, piece, round % 2 == 0)), expected));
    }
}

TEST_P(Display, ReadingRows_GivesWhatThinningDoes) {
    for (int round = 0; round < rounds(16); ++round) {
        const NodePtr image = sourceNode(makeImage(anyVolume(allVoxelTypes[round % allVoxelTypes.size()], anySize())));
        const Region region = anyRegion(image->info.size);
        const Index3 stride{1, between(1, 4), between(1, 4)};
        EXPECT_TRUE(sameVoxels(voxelsOf(readRowsNode(image, region, stride)),
                               voxelsOf(thinnedNode(image, Lattice::over(region, stride)))));
    }
}

TEST_P(Display, WithoutFp64_DoublesAreThinned_AndLargeLabelsStayApartInARegion) {
    DeviceOverrides overrides = overridesFor(GetParam());
    overrides.withoutFp64 = true;
    Engine limited(testOptions(), overrides);
    const Volume input = anyVolume(VoxelType::Float64, anySize());
    const NodePtr thinned =
        thinnedNode(sourceNode(makeImage(input)), Lattice::over(Region::whole(input.size()), {2, 3, 1}));
    EXPECT_TRUE(sameVoxels(limited.compute(*thinned, {{}, thinned->info.region()}, {}), voxelsOf(thinned)));

    const Volume labels = filled(VoxelType::UInt32, {4, 4, 1}, [](const Index3& at) { return 0x1p30 + 1.0 * at[0]; });
    const Pipeline pipeline(makeImage(labels), {});
    EXPECT_EQ(limited.objectCount(pipeline, {}, {.region = pipeline.info().region(), .ellipsoid = true}, {}), 4);
}

TEST_P(Display, Codes_SpanEachRange_Interleaved) {
    for (int round = 0; round < rounds(16); ++round) {
        const VoxelType type = allVoxelTypes[round % allVoxelTypes.size()];
        const Index3 size = anySize();
        std::vector<Volume> volumes;
        std::vector<NodePtr> images;
        std::vector<ValueRange> ranges;
        for (int channel = 0; channel <= round % 3; ++channel) {
            volumes.push_back(isFloat(type) ? withNaNs(anyVolume(type, size), 10) : anyVolume(type, size));
            images.push_back(sourceNode(makeImage(volumes.back())));
            ranges.push_back({lowestOf(type) < 0 ? -50.0 : 10.0, 100.0 + 20 * channel});
        }
        const std::int64_t count = std::ssize(images);
        const Volume expected = filled(VoxelType::UInt16, {size[0] * count, size[1], size[2]}, [&](const Index3& at) {
            const ValueRange& range = ranges[at[0] % count];
            const double value = volumes[at[0] % count].at({at[0] / count, at[1], at[2]});
            return std::isnan(value)
                       ? 0
                       : std::floor(1000 * std::clamp((value - range.low) / (range.high - range.low), 0.0, 1.0));
        });
        EXPECT_TRUE(sameVoxels(voxelsOf(codesNode(images, ranges, 1000)), expected, 1));
    }
}

TEST_P(Display, Outlines_GiveEachLabelItsColour_AndMarkItsEdge) {
    for (int round = 0; round < rounds(16); ++round) {
        const Volume labels = anyLabels(allVoxelTypes[round % allVoxelTypes.size()], anySize());
        const Volume expected = filled(VoxelType::UInt8, labels.size(), [&](const Index3& at) {
            const std::uint32_t label = labelCode(labels.at(at));
            bool edge = false;
            for (int side = 0; side < 6; ++side) {
                Index3 next = at;
                next[side / 2] += side % 2 * 2 - 1;
                edge |= Region::whole(labels.size()).contains(next) && labelCode(labels.at(next)) != label;
            }
            return label == 0 ? 0 : 1 + 2 * (label == 26 ? 7 : (label - 1) % 7) + (edge ? 1 : 0);
        });
        EXPECT_TRUE(sameVoxels(voxelsOf(outlinesNode(sourceNode(makeImage(labels)), 7, 26)), expected));
    }
}

TEST_P(Display, Surfaces_EncloseExactlyTheObjectsInTheBox_InTheirColours) {
    const std::vector<std::uint32_t> palette{0x102030, 0x405060, 0x708090};
    for (int round = 0; round < rounds(8); ++round) {
        const Volume labels = anyLabels(allVoxelTypes[round % allVoxelTypes.size()], anySize());
        const Region box = anyRegion(labels.size());
        const std::uint32_t only = round % 2 * 26;
        const Geometry geometry{.spacing = {1, 1, 1.0 + round % 4}};
        const Volume found = voxelsOf(surfacesNode(sourceNode(makeImage(labels, geometry)), box, palette, only));
        const Region grid = box.grown({surfaceMargin, surfaceMargin, surfaceMargin});
        ASSERT_EQ(found.size(), grid.size);
        for (const Region& voxel : tilesOf(grid, {1, 1, 1})) {
            std::uint32_t label = box.contains(voxel) ? labelCode(labels.at(voxel.start)) : 0;
            label = only == 0 || label == only ? label : 0;
            const auto* bytes =
                found.values<std::uint8_t>().data() + 4 * found.indexOf(voxel.relativeTo(grid.start).start);
            ASSERT_EQ(bytes[3] > 127, label != 0);
            ASSERT_TRUE(label == 0 || palette[(label - 1) % 3] == bytes[0] * 0x10000U + bytes[1] * 0x100U + bytes[2]);
        }
    }
}

TEST_P(Display, ObjectsWithinASelection_AreThoseOfItsVoxels) {
    for (int round = 0; round < rounds(8); ++round) {
        const Volume labels = anyLabels(VoxelType::Int16, anySize());
        const Volume mask = anyMask(labels.size(), 70);
        const Region box = anyRegion(labels.size());
        const Selection selection{box, round % 2 == 0, round % 4 < 2 ? sourceNode(makeImage(mask)) : nullptr};
        const Volume kept = filled(labels.type(), labels.size(), [&](const Index3& at) {
            std::array<double, 3> squares{};
            for (int axis = 0; axis < 3; ++axis) {
                squares[axis] = std::pow((2.0 * (at[axis] - box.start[axis]) + 1) / box.size[axis] - 1, 2);
            }
            const bool selected = box.contains(at) && (!selection.mask || mask.at(at) != 0) &&
                                  (!selection.ellipsoid || squares[0] <= 1 - squares[1] - squares[2]);
            return selected ? labels.at(at) : 0;
        });
        const Pipeline all(makeImage(labels), {});
        const Table expected = engine.objects({makeImage(kept), {}}, {});
        EXPECT_EQ(formatCsv(engine.objects(all, {}, {}, {}, selection)), formatCsv(expected));
        EXPECT_EQ(engine.objectCount(all, {}, selection, {}), expected.rowCount());
    }
}

ON_BOTH_SCHEDULES(Display);

TEST(CoarsePipeline, HasTheSameLengthsAndPlaces) {
    Volume dot = Volume::of(VoxelType::UInt8, {40, 40, 20}, std::vector(32000, 0.0));
    dot.values<std::uint8_t>()[dot.indexOf({20, 20, 10})] = 1;
    Engine engine(testOptions());
    const Pipeline exact = pipelineOf(makeImage(dot), {"dilate:shape=box,radius=8", "crop:x=16,depth=12"});
    const Pipeline coarse = exact.coarsened({4, 2, 1});
    EXPECT_EQ(coarse.info().size, (Index3{6, 20, 12}));
    EXPECT_EQ(coarse.info().geometry.origin, exact.info().geometry.origin);
    EXPECT_TRUE(sameVoxels(engine.compute(coarse, {}, coarse.info().region()),
                           engine.compute(*thinnedNode(exact.result(), Lattice::over(exact.info().region(), {4, 2, 1})),
                                          {{}, coarse.info().region()}, {})));
}

class Rehearsal : public KernelTest {};

TEST_P(Rehearsal, LeavesNothingForASliderToCompile) {
    const ImagePtr image = makeImage(anyVolume(VoxelType::UInt16, {140, 24, 9}));
    for (const std::string step : {"median:radius=", "erode:shape=box,radius="}) {
        rehearse(engine, Step::parse(step + "1"), {image, {}}, {}, {});
        const std::size_t prepared = engine.evaluator().device().kernelCount();
        for (const int radius : step.starts_with("median") ? std::vector{0, 1, 2, 3} : std::vector{2, 9, 21, 50}) {
            const Pipeline pipeline = pipelineOf(image, {step + std::to_string(radius)});
            for (int axis = 0; axis < 3; ++axis) {
                engine.compute(pipeline, {}, pipeline.info().region().slab(axis, 4));
            }
        }
        EXPECT_EQ(engine.evaluator().device().kernelCount(), prepared) << step;
    }
}

ON_BOTH_SCHEDULES(Rehearsal);

}  // namespace
}  // namespace voxlens
