#include <cmath>
#include <set>

#include "tests/compute/kernel_test.h"

namespace voxlens {
namespace {

class PerObject : public KernelTest {
protected:
    /// Touching lumps of a few labels, from both ends of the type, with specks of background in them.
    Volume anyLabels(VoxelType type, const Index3& size, int backgroundPercent) {
        const std::vector<double> values{1, 2, 7, std::min(highestOf(type), 0x1p31 + 256),
                                         std::max(lowestOf(type), -5.0)};
        const Volume coarse =
            reference::tabulate(VoxelType::Float64, size, [&](const Index3&) { return oneOf(values); });
        return reference::tabulate(type, size, [&](const Index3& at) {
            return between(0, 99) < backgroundPercent ? 0 : coarse.at({at[0] / 7, at[1] / 6, at[2] / 5});
        });
    }

    Volume runOnLabels(const Volume& labels, const std::string& step, const Geometry& geometry = {}) {
        const ImageInfo info{
            .size = labels.size(), .type = labels.type(), .geometry = geometry, .content = Content::Labels};
        Volume whole = computeAll(engine, makeImage(info, {labels}), {step});
        const Region region = anyRegion(whole.size());
        EXPECT_TRUE(sameVoxels(engine.compute(pipelineOf(makeImage(info, {labels}), {step}), {}, region),
                               whole.cropped(region)))
            << step;
        return whole;
    }

    Index3 smallSize() {
        const Index3 size = anySize();
        return {std::min<std::int64_t>(size[0], 37), std::min<std::int64_t>(size[1], 14),
                std::min<std::int64_t>(size[2], 7)};
    }
};

ON_BOTH_SCHEDULES(PerObject);

std::set<double> labelsIn(const Volume& volume) {
    std::set<double> labels;
    reference::forEachVoxel(volume.size(), [&](const Index3& at) { labels.insert(volume.at(at)); });
    labels.erase(0);
    return labels;
}

Volume maskOf(const Volume& labels, double label) {
    return reference::tabulate(VoxelType::UInt8, labels.size(),
                               [&](const Index3& at) { return labels.at(at) == label; });
}

TEST_P(PerObject, Morphology_IsThatOfEachLabelsMask_WithContestedVoxelsToTheNearest) {
    for (int round = 0; round < 4 * rounds(12); ++round) {
        const bool wide = round >= 32;  // Its search starts from a distance map.
        const std::string name = std::array{"erode", "dilate", "open", "close"}.at(round % 4);
        const Geometry geometry{.spacing = {1, 1, round % 3 == 0 ? 1 : 2.5}};
        const Volume labels =
            wide ? anyLabels(VoxelType::UInt16, {between(20, 26), between(18, 22), between(1, 2)}, 96)
                 : anyLabels(allVoxelTypes.at(round / 4), smallSize(), round % 2 == 0 ? 3 : oneOf(std::array{50, 93}));
        const double depth = labels.size()[2] > 1 ? static_cast<double>(between(0, 1)) : 0;
        Grid element =
            reference::shape(oneOf({"ball", "box"}),
                             wide ? Vector3{9, 9, depth} : Vector3{static_cast<double>(between(1, 2)), 1, depth});
        element.cells.front() = 1 - element.cells.front();  // So that mirroring matters.
        reference::Edge edge = anyEdge(true);
        edge.value = static_cast<double>(between(0, 1));
        const bool mirror = name == "open" || between(0, 1) == 1;
        if (name == "open") {  // Otherwise an asymmetric element would take it beyond the object.
            edge.mode = oneOf({"ignore", "wrap"});
        }

        std::map<double, Volume> alone;
        std::set<double> present = labelsIn(labels);
        present.insert(1);
        for (const double label : present) {
            alone[label] = reference::morphology(name, maskOf(labels, label), element,
                                                 {edge.mode, edge.value == label ? 1.0 : 0.0}, mirror);
        }
        const Volume expected = reference::tabulate(labels.type(), labels.size(), [&](const Index3& at) {
            if (const double own = labels.at(at); own != 0) {
                return name == "dilate" || name == "close" || alone[own].at(at) != 0 ? own : 0;
            }
            std::pair<double, double> nearest{INFINITY, 0};
            reference::forEachVoxel(element.size, [&](const Index3& cell) {
                Index3 offset{};
                Index3 other{};
                for (int axis = 0; axis < 3; ++axis) {
                    offset[axis] = (cell[axis] - element.size[axis] / 2) * (mirror ? -1 : 1);
                    other[axis] = at[axis] + offset[axis];
                }
                const double label = reference::voxelThrough(labels, other, edge).value_or(0);
                if (element.at(cell[0], cell[1], cell[2]) != 0 && label != 0 && alone[label].at(at) != 0) {
                    nearest = std::min(nearest, {std::round(1e6 * geometry.lengthOf(pointOf(offset))), label});
                }
            });
            return nearest.second;
        });
        const std::string step = name + ":perobject=true,element=" + formatValue(element) +
                                 ",mirror=" + formatValue(mirror) + ',' + settingsOf(edge);
        EXPECT_TRUE(sameVoxels(runOnLabels(labels, step, geometry), expected)) << step;
    }
}

TEST_P(PerObject, FillHoles_FillsThoseOfEachLabelsMask) {
    for (int round = 0; round < rounds(8); ++round) {
        const Volume labels = anyLabels(allVoxelTypes.at(round), smallSize(), 10);
        const std::string axes = round % 3 == 2 ? "axes=xy" : "axes=xyz";
        std::map<double, Volume> filled;
        for (const double label : labelsIn(labels)) {
            filled[label] = computeAll(engine, makeImage(maskOf(labels, label)), {"fillholes:" + axes});
        }
        const Volume found = runOnLabels(labels, "fillholes:perobject=true," + axes);
        reference::forEachVoxel(labels.size(), [&](const Index3& at) {
            const bool enclosed = std::ranges::any_of(filled, [&](const auto& one) { return one.second.at(at) != 0; });
            ASSERT_EQ(found.at(at) != 0, enclosed);
            ASSERT_TRUE(labels.at(at) != 0 ? found.at(at) == labels.at(at)
                                           : !enclosed || filled[found.at(at)].at(at) != 0);
        });
    }
}

TEST_P(PerObject, FillHoles_GivesAHoleWithinAHoleToTheInnerObject) {
    const auto rings = [](const std::array<double, 5>& values) {
        return reference::tabulate(VoxelType::UInt16, {9, 9, 1}, [&](const Index3& at) {
            return values.at(std::max(std::abs(at[0] - 4), std::abs(at[1] - 4)));
        });
    };
    EXPECT_TRUE(sameVoxels(runOnLabels(rings({0, 9, 0, 3, 0}), "fillholes:perobject=true"), rings({9, 9, 3, 3, 0})));
    EXPECT_TRUE(sameVoxels(runOnLabels(rings({0, 3, 0, 9, 0}), "fillholes:perobject=true"), rings({3, 3, 9, 9, 0})));
}

TEST_P(PerObject, TheObjectsOfAMask_AreItsParts_AndItStaysAMask) {
    const auto row = [](const std::vector<double>& values) { return Volume::of(VoxelType::UInt8, {9, 1, 1}, values); };
    const ImagePtr mask = makeImage({.size = {9, 1, 1}, .content = Content::Mask}, {row({0, 0, 9, 0, 9, 9, 0, 0, 0})});
    EXPECT_TRUE(sameVoxels(computeAll(engine, mask, {"close:perobject=true"}), mask->resident({})));
    EXPECT_TRUE(sameVoxels(computeAll(engine, mask, {"dilate:perobject=true"}), row({0, 9, 9, 9, 9, 9, 9, 0, 0})));
}

TEST_P(PerObject, RemoveObjects_TakesLabelsOfAnyTypeAndValue) {
    for (int round = 0; round < rounds(8); ++round) {
        const Volume labels = anyLabels(allVoxelTypes.at(7 - round), smallSize(), 30);
        std::map<double, int> sizes;
        reference::forEachVoxel(labels.size(), [&](const Index3& at) { ++sizes[labels.at(at)]; });
        const int least = sizes.rbegin()->second;
        EXPECT_TRUE(sameVoxels(runOnLabels(labels, "removeobjects:smaller=" + std::to_string(least)),
                               reference::tabulate(labels.type(), labels.size(), [&](const Index3& at) {
                                   return sizes[labels.at(at)] < least ? 0 : labels.at(at);
                               })));
    }
}

TEST_P(PerObject, Bin_TakesTheCommonestLabel_AndAmongEqualsTheLeast) {
    for (int round = 0; round < rounds(8); ++round) {
        const Volume labels = anyLabels(allVoxelTypes.at(round), anySize(), 30);
        Index3 factors{};
        Index3 size{};
        for (int axis = 0; axis < 3; ++axis) {
            factors[axis] = between(1, std::min<std::int64_t>(labels.size()[axis], 5));
            size[axis] = labels.size()[axis] / factors[axis];
        }
        const Volume expected = reference::tabulate(labels.type(), size, [&](const Index3& at) {
            std::map<double, int> counts;
            reference::forEachVoxel(factors, [&](const Index3& cell) {
                ++counts[labels.at(
                    {at[0] * factors[0] + cell[0], at[1] * factors[1] + cell[1], at[2] * factors[2] + cell[2]})];
            });
            return std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; })->first;
        });
        EXPECT_TRUE(sameVoxels(runOnLabels(labels, "bin:factor=" + formatValue(Length{pointOf(factors)})), expected));
    }
}

TEST_P(PerObject, NoGeometryStep_MakesALabelThatWasNotThere) {
    for (int round = 0; round < rounds(8); ++round) {
        const Volume labels = anyLabels(allVoxelTypes.at(round), smallSize(), 20);
        Geometry geometry{.spacing = {0.4, 0.7, 1.9}};
        geometry.setStep(2, {0, round % 2 == 0 ? 0.6 : 0, 1.9});
        const ImagePtr image = makeImage(
            {.size = labels.size(), .type = labels.type(), .geometry = geometry, .content = Content::Labels}, {labels});
        std::vector<std::string> steps{
            "rotate:axis=" + oneOf({"x", "y", "z"}) + ",angle=" + std::to_string(between(1, 89)),
            "resample:spacing=0.6x1.3x0.8", "resample:orthogonal=true", "bin:factor=3"};
        for (const Operation& operation : operations()) {
            steps.insert(steps.end(), operation.movesVoxels ? 1 : 0, operation.name);
        }
        for (const std::string& step : steps) {
            const Pipeline pipeline = pipelineOf(image, {step});
            EXPECT_THAT(labelsIn(engine.compute(pipeline, {}, pipeline.info().region())),
                        testing::IsSubsetOf(labelsIn(labels)))
                << step;
            EXPECT_EQ(pipeline.info().content, Content::Labels) << step;
            EXPECT_THAT(pipeline.warnings(), testing::Each(testing::HasSubstr("sheared"))) << step;
        }
    }
}

}  // namespace
}  // namespace voxlens
