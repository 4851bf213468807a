#include <cmath>
#include <map>
#include <set>

#include "compute/algorithms/reconstruction.h"
#include "compute/algorithms/watershed.h"
#include "compute/pipeline/evaluator.h"
#include "tests/compute/kernel_test.h"

namespace voxlens {
namespace {

std::vector<Index3> neighboursOf(const Index3& at, const Index3& size, bool full) {
    std::vector<Index3> found;
    reference::forEachVoxel({3, 3, 3}, [&](const Index3& cell) {
        const Index3 other{at[0] + cell[0] - 1, at[1] + cell[1] - 1, at[2] + cell[2] - 1};
        const auto moves = std::ranges::count_if(cell, [](std::int64_t c) { return c != 1; });
        if (moves > 0 && (full || moves == 1) && Region::whole(size).contains(other)) {
            found.push_back(other);
        }
    });
    return found;
}

Volume floodFilled(const Volume& mask, bool full) {
    Volume labels = reference::tabulate(VoxelType::UInt32, mask.size(), [](const Index3&) { return 0; });
    std::uint32_t count = 0;
    reference::forEachVoxel(mask.size(), [&](const Index3& seed) {
        count += mask.at(seed) != 0 && labels.at(seed) == 0 ? 1 : 0;
        for (std::vector<Index3> open{seed}; !open.empty();) {
            const Index3 at = open.back();
            open.pop_back();
            if (mask.at(at) != 0 && labels.at(at) == 0) {
                labels.values<std::uint32_t>()[labels.indexOf(at)] = count;
                std::ranges::copy(neighboursOf(at, mask.size(), full), std::back_inserter(open));
            }
        }
    });
    return labels;
}

std::set<double> labelsOnTheBorder(const Volume& labels) {
    std::set<double> touching;
    reference::forEachVoxel(labels.size(), [&](const Index3& at) {
        if (std::ssize(neighboursOf(at, labels.size(), false)) < (labels.size()[2] == 1 ? 4 : 6)) {
            touching.insert(labels.at(at));
        }
    });
    return touching;
}

/// Dilates under the limit until nothing changes.
Volume reconstructed(const Volume& marker, const Volume& limit, bool full) {
    std::vector<double> values;
    std::vector<Index3> open;
    reference::forEachVoxel(marker.size(), [&](const Index3& at) {
        values.push_back(std::min(marker.at(at), limit.at(at)));
        open.push_back(at);
    });
    for (std::size_t next = 0; next < open.size(); ++next) {
        const double value = values[marker.indexOf(open[next])];
        for (const Index3& other : neighboursOf(open[next], marker.size(), full)) {
            if (std::min(value, limit.at(other)) > values[marker.indexOf(other)]) {
                values[marker.indexOf(other)] = std::min(value, limit.at(other));
                open.push_back(other);
            }
        }
    }
    return Volume::of(marker.type(), marker.size(), values);
}

/// Each voxel above 0 follows its steepest neighbour, or on a plateau the first that is nearer to a way up.
Volume basinsOf(const Volume& heights, bool full) {
    const Index3& size = heights.size();
    std::map<Index3, Index3> courses;
    std::set<Index3> frontier;
    reference::forEachVoxel(size, [&](const Index3& at) {
        double steepest = 0;
        for (const Index3& other : neighboursOf(at, size, full)) {
            const double slope =
                (heights.at(other) - heights.at(at)) / std::hypot(other[0] - at[0], other[1] - at[1], other[2] - at[2]);
            if (heights.at(at) > 0 && slope > steepest) {
                steepest = slope;
                courses[at] = other;
                frontier.insert(at);
            }
        }
    });
    while (!frontier.empty()) {
        std::set<Index3> next;
        for (const Index3& reached : frontier) {
            for (const Index3& at : neighboursOf(reached, size, full)) {
                if (heights.at(at) == heights.at(reached) && !courses.contains(at)) {
                    const std::vector<Index3> around = neighboursOf(at, size, full);
                    courses[at] = *std::ranges::find_if(around, [&](const Index3& other) {
                        return frontier.contains(other) && heights.at(other) == heights.at(at);
                    });
                    next.insert(at);
                }
            }
        }
        frontier = next;
    }
    const Volume summits =
        floodFilled(reference::tabulate(VoxelType::UInt8, size,
                                        [&](const Index3& at) { return heights.at(at) > 0 && !courses.contains(at); }),
                    full);
    return reference::tabulate(VoxelType::UInt32, size, [&](Index3 at) {
        while (courses.contains(at)) {
            at = courses.at(at);
        }
        return summits.at(at);
    });
}

Volume ballsAt(const Index3& size, const std::vector<std::pair<Index3, double>>& balls) {
    return reference::tabulate(VoxelType::UInt8, size, [&](const Index3& at) {
        return std::ranges::any_of(balls, [&](const auto& ball) {
            return std::hypot(at[0] - ball.first[0], at[1] - ball.first[1], at[2] - ball.first[2]) <= ball.second;
        });
    });
}

class Connected : public KernelTest {};

ON_BOTH_SCHEDULES(Connected);

TEST_P(Connected, Labels_MatchAFloodFill_NumberedByFirstVoxel) {
    for (int round = 0; round < 2 * rounds(12); ++round) {
        const bool full = round % 2 == 1;
        const Volume mask = anyMask(anySize(), oneOf(std::array{5, 15, 35, 60, 97}), between(1, 3));
        EXPECT_TRUE(sameVoxels(run(mask, full ? "label:connectivity=full" : "label"), floodFilled(mask, full)));
    }
}

TEST_P(Connected, FillHoles_FillsWhatTheBorderCannotReach) {
    for (int round = 0; round < rounds(8); ++round) {
        const Volume mask = anyMask(anySize(), 65);
        const Volume gaps = floodFilled(
            reference::tabulate(VoxelType::UInt8, mask.size(), [&](const Index3& at) { return 1 - mask.at(at); }),
            false);
        const std::set<double> open = labelsOnTheBorder(gaps);
        EXPECT_TRUE(sameVoxels(run(mask, "fillholes"),
                               reference::tabulate(VoxelType::UInt8, mask.size(), [&](const Index3& at) {
                                   return mask.at(at) != 0 || !open.contains(gaps.at(at));
                               })));
    }
}

TEST_P(Connected, RemoveObjects_ClearsBySizeAndBorder_InMasksAndLabels) {
    for (int round = 0; round < 2 * rounds(4); ++round) {
        const Volume mask = anyMask(anySize(), 20);
        const Volume labels = floodFilled(mask, false);
        const Volume& input = round % 2 == 0 ? mask : labels;
        const bool clears = round % 4 < 2;
        const std::set<double> touching = labelsOnTheBorder(labels);
        std::map<double, int> sizes;
        reference::forEachVoxel(mask.size(), [&](const Index3& at) { ++sizes[labels.at(at)]; });
        const Volume expected = reference::tabulate(input.type(), mask.size(), [&](const Index3& at) {
            const double label = labels.at(at);
            return sizes[label] < 2 || sizes[label] > 6 || (clears && touching.contains(label)) ? 0 : input.at(at);
        });
        EXPECT_TRUE(
            sameVoxels(run(input, "removeobjects:physical=true,smaller=1,larger=3,touching=" + formatValue(clears),
                           {.spacing = {0.5, 1, 1}}),
                       expected));
    }
}

TEST_P(Connected, RemoveObjects_KeepsTheLargest_AndAmongEqualsTheFirst) {
    for (int keep = 1; keep <= rounds(4); ++keep) {
        const Volume mask = anyMask(anySize(), 20);
        const Volume labels = floodFilled(mask, false);
        std::map<double, int> sizes;
        reference::forEachVoxel(mask.size(), [&](const Index3& at) { ++sizes[labels.at(at)]; });
        const Volume expected = reference::tabulate(mask.type(), mask.size(), [&](const Index3& at) {
            const std::pair own(-sizes[labels.at(at)], labels.at(at));
            const auto ahead = [&](const auto& other) {
                return other.first > 0 && std::pair(-other.second, other.first) < own;
            };
            return std::ranges::count_if(sizes, ahead) < keep ? mask.at(at) : 0;
        });
        EXPECT_TRUE(sameVoxels(run(mask, "removeobjects:keep=" + std::to_string(keep)), expected));
    }
}

TEST_P(Connected, Reconstruction_MatchesRepeatedDilation) {
    for (int round = 0; round < 2 * rounds(3); ++round) {
        const bool full = round % 2 == 1;
        const std::string settings = full ? ":connectivity=full" : ":connectivity=face";
        const ImagePtr input = makeImage(anyVolume(VoxelType::UInt8, anySize()));
        const Volume expected = reconstructed(computeAll(engine, input, {"erode"}), input->resident({}), full);
        EXPECT_TRUE(sameVoxels(computeAll(engine, input, {"erode", "reconstruct" + settings}), expected));
        EXPECT_TRUE(
            sameVoxels(computeAll(engine, input,
                                  {"invert", "dilate", "reconstruct" + settings + ",by=erosion,with=step1", "invert"}),
                       expected));
    }
}

TEST_P(Connected, Reconstruction_FollowsWindingPaths_InOneBlockOrMany) {
    Device& device = engine.evaluator().device();
    for (int round = 0; round < rounds(16); ++round) {
        const VoxelType type =
            std::array{VoxelType::UInt8, VoxelType::Int16, VoxelType::Float32, VoxelType::Float64}[round % 4];
        const bool full = round % 8 < 4;
        const Index3 size = anySize();
        const Volume paths = anyMask(size, full ? 25 : 55);
        const Volume limit = reference::tabulate(
            type, size, [&](const Index3& at) { return paths.at(at) != 0 ? between(90, 100) : between(0, 3); });
        const Volume marker =
            reference::tabulate(type, size, [&](const Index3&) { return between(0, 200) == 0 ? between(0, 120) : 0; });
        const Region whole = Region::whole(size);
        const DeviceVolume out = device.allocate(type, whole);
        device.setMemoryBudget(round < 8 ? 1 << 30 : productOf(size) * 40);
        reconstruct(device, device.upload(marker, {}, whole), device.upload(limit, {}, whole), true, {full}, out, {});
        EXPECT_TRUE(sameVoxels(device.download(out), reconstructed(marker, limit, full))) << round;
    }
}

TEST_P(Connected, Reconstruction_TakesNaNAsAWall) {
    const auto row = [](const std::vector<double>& values) {
        return Volume::of(VoxelType::Float32, {8, 1, 1}, values);
    };
    const ImagePtr limit = makeImage(row({5, 5, NAN, 5, 5, 5, 5, -INFINITY}));
    Device& device = engine.evaluator().device();
    const Region whole = limit->info().region();
    const DeviceVolume out = device.allocate(VoxelType::Float32, whole);
    reconstruct(device, device.upload(row({9, 0, 0, 1, 2, NAN, 0, 3}), {}, whole),
                device.upload(limit->resident({}), {}, whole), true, {}, out, {});
    EXPECT_TRUE(sameVoxels(device.download(out), row({5, 5, NAN, 2, 2, NAN, 0, -INFINITY})));
}

TEST_P(Connected, Watershed_CrossesPlateausByTheShortestWay_AndGivesTiesToTheFirstNeighbour) {
    Device& device = engine.evaluator().device();
    for (int round = 0; round < rounds(8); ++round) {
        const bool full = round % 2 == 0;
        const Index3 size = round == 2 ? Index3{70, 60, 50} : anySize();
        const Volume mask = anyMask(size, 70);
        const Volume heights = reference::tabulate(VoxelType::Float32, size, [&](const Index3& at) {
            return mask.at(at) * (between(0, 300) == 0 ? between(2, 4) : 1);
        });
        const Region whole = Region::whole(size);
        const DeviceVolume uploaded = device.upload(heights, {}, whole);
        const DeviceVolume labels = device.allocate(VoxelType::UInt32, whole);
        watershed(device, uploaded, uploaded, {}, {full}, labels, {});
        EXPECT_TRUE(sameVoxels(device.download(labels), basinsOf(heights, full))) << round;
    }
}

TEST_P(Connected, Watershed_FollowsCoursesOfAnyLength) {
    Device& device = engine.evaluator().device();
    for (const std::int64_t rows : {47, 55}) {  // A path that winds from one peak to another, with a speck beside it.
        const Index3 size{82, rows, 1};
        const Volume heights = reference::tabulate(VoxelType::Float32, size, [&](const Index3& at) {
            const bool onPath = at[0] < 80 && (at[1] % 2 == 0 || at[0] == (at[1] % 4 == 1 ? 79 : 0));
            return at[0] == 0 && at[1] % (rows - 1) == 0 ? 2 : onPath || at == Index3{81, 3, 0};
        });
        const Region whole = Region::whole(size);
        const DeviceVolume uploaded = device.upload(heights, {}, whole);
        const DeviceVolume labels = device.allocate(VoxelType::UInt32, whole);
        watershed(device, uploaded, uploaded, {}, {false}, labels, {});
        EXPECT_TRUE(sameVoxels(device.download(labels), basinsOf(heights, false))) << rows;
    }
}

TEST_P(Connected, HMaxima_AreThePeaksThatNothingHigherFloods) {
    const Volume input = anyVolume(VoxelType::UInt8, anySize());
    const auto asFloats = [&](double delta) {
        return reference::tabulate(VoxelType::Float32, input.size(),
                                   [&](const Index3& at) { return input.at(at) + delta; });
    };
    const Volume levelled = reconstructed(asFloats(-30), asFloats(0), true);
    const auto domeAt = [&](const Index3& at) { return input.at(at) - levelled.at(at); };
    EXPECT_TRUE(sameVoxels(run(input, "hmaxima:height=30,result=levelled"), levelled));
    EXPECT_TRUE(sameVoxels(run(input, "hmaxima:height=30,result=domes"),
                           reference::tabulate(VoxelType::Float32, input.size(), domeAt)));
    EXPECT_TRUE(sameVoxels(
        run(input, "hmaxima:height=30"),
        reference::tabulate(VoxelType::UInt8, input.size(), [&](const Index3& at) { return domeAt(at) >= 30; })));
}

TEST_P(Connected, Watershed_PartsBallsAtTheirNeck_AndKeepsTinyObjects) {
    const Volume mask = ballsAt({44, 21, 19}, {{{10, 10, 9}, 8.4}, {{23, 10, 9}, 8.4}, {{41, 18, 16}, 0}});
    const Volume expected = reference::tabulate(VoxelType::UInt32, mask.size(), [&](const Index3& at) {
        return mask.at(at) * (at[0] <= 16 ? 1 : at[0] < 40 ? 2 : 3);
    });
    EXPECT_TRUE(sameVoxels(run(mask, "watershed"), expected));
    EXPECT_TRUE(sameVoxels(run(mask, "watershed:neck=6"), floodFilled(mask, true)));
}

TEST_P(Connected, Watershed_GivesEachRegionalMaximumOneConnectedBasin) {
    const Volume mask = anyMask(anySize(), 70, 4);
    const Volume heights = computeAll(engine, makeImage(mask), {"distance", "hmaxima:height=0.5,result=levelled"});
    const Volume justBelow =
        reference::tabulate(VoxelType::Float64, mask.size(), [&](const Index3& at) { return heights.at(at) - 1e-9; });
    const Volume flooded = reconstructed(justBelow, heights, true);
    const Volume summits =
        floodFilled(reference::tabulate(VoxelType::UInt8, mask.size(),
                                        [&](const Index3& at) { return flooded.at(at) < heights.at(at); }),
                    true);
    const Volume labels = run(mask, "watershed:neck=0.5");
    reference::forEachVoxel(mask.size(), [&](const Index3& at) {
        ASSERT_EQ(labels.at(at) != 0, mask.at(at) != 0);
        const bool climbs = std::ranges::any_of(neighboursOf(at, mask.size(), true), [&](const Index3& other) {
            return labels.at(other) == labels.at(at) && heights.at(other) >= heights.at(at);
        });
        ASSERT_TRUE(summits.at(at) != 0 ? labels.at(at) == summits.at(at) : climbs || mask.at(at) == 0);
    });
}

TEST(ObjectSizes, AreCountedPast32Bits) {
    Device device(chooseDevice(testOptions().device));
    // Pitches of 0 make one row stand for all of them.
    const Region region = Region::whole({4096, 1024, 1025});
    const DeviceVolume labels{device.table(std::vector<std::uint32_t>(region.size[0], 1)), VoxelType::UInt32, region};
    EXPECT_THAT(tallyObjects(device, labels, 1, {}, {}).sizes, testing::ElementsAre(0, region.voxelCount()));
}

class Distances : public KernelTest {};

ON_BOTH_SCHEDULES(Distances);

TEST_P(Distances, Map_MatchesTheNearestZero_WithAnisotropicSpacing) {
    for (int round = 0; round < rounds(16); ++round) {
        // Few zeros leave distances that are too long for the search, and go to the envelope.
        // The last rounds have one stretch without any, a little shorter or longer than the search looks.
        const Index3 size = round >= 10  ? Index3{2600, 2, 2}
                            : round >= 7 ? Index3{1, round == 7 ? 30 : 1, between(64, 200)}
                                         : anySize();
        const std::int64_t rarity = round >= 10 ? 5 : round % 4 < 2 ? productOf(size) / 4 : 30;
        const Volume mask = reference::tabulate(VoxelType::UInt8, size, [&](const Index3& at) {
            return between(0, rarity) != 0 || std::abs(at[0] - 1000) < 90 + 12 * (round - 10);
        });
        const Vector3 spacing = round % 2 == 0 ? Vector3{0.3, 0.7, 2.5} : Vector3{1, 1, 1};
        const bool sliceWise = round % 3 == 2;
        std::vector<Index3> zeros;
        reference::forEachVoxel(mask.size(),
                                [&](const Index3& at) { zeros.insert(zeros.end(), mask.at(at) == 0 ? 1 : 0, at); });
        const Volume expected = reference::tabulate(VoxelType::Float32, mask.size(), [&](const Index3& at) {
            double nearest = INFINITY;
            for (const Index3& zero : zeros) {
                const auto squared = [&](int axis) {
                    return std::pow(static_cast<double>(at[axis] - zero[axis]) * spacing[axis], 2);
                };
                nearest =
                    sliceWise && zero[2] != at[2] ? nearest : std::min(nearest, squared(0) + squared(1) + squared(2));
            }
            return std::sqrt(nearest);
        });
        EXPECT_TRUE(
            sameVoxels(run(mask, sliceWise ? "distance:axes=xy" : "distance", {.spacing = spacing}), expected, 1e-4));
    }
}

TEST_P(Distances, BinaryBalls_MatchGreyBalls) {
    for (int round = 0; round < rounds(10); ++round) {
        const Index3 size = anySize();
        const Volume dots = reference::tabulate(
            VoxelType::Int32, size, [&](const Index3&) { return between(0, productOf(size)) < 2 ? 9 : -4; });
        const Vector3 radii{static_cast<double>(between(50, 70)) / 2, static_cast<double>(between(25, 30)),
                            static_cast<double>(between(20, 25))};
        reference::Edge edge = anyEdge(true);
        edge.value = -4;
        Volume grey = reference::tabulate(VoxelType::Int32, size, [&](const Index3& at) { return dots.at(at); });
        *std::ranges::min_element(grey.values<std::int32_t>()) = -5;  // A third value, which no dilation shows.
        const std::string step = "dilate:radius=" + formatValue(Length{radii}) + "," + settingsOf(edge);
        const Volume expected = run(grey, step);
        EXPECT_TRUE(sameVoxels(run(dots, step), expected)) << step;
        edge.value = 3;  // Inverted, as the voxels are.
        const std::string dual = "erode:radius=" + formatValue(Length{radii}) + "," + settingsOf(edge);
        EXPECT_TRUE(sameVoxels(computeAll(engine, makeImage(dots), {"invert", dual, "invert"}), expected)) << dual;
    }
}

}  // namespace
}  // namespace voxlens
