#include "compute/algorithms/flooding.h"

#include <cmath>

#include "compute/algorithms/bits.h"

namespace voxlens {
namespace {

/// Repeats `round` until it leaves its flag unset. Nobody knows how many it takes, so each gets a share of what is
/// left.
template <class Round>
void untilStable(Device& device, const Progress& progress, Round round) {
    for (int count = 1;; ++count) {
        const BufferPtr changed = device.flag();
        round(count, changed, progress.part(1 - std::pow(0.8, count - 1), 1 - std::pow(0.8, count)));
        if (!device.isSet(changed)) {
            return;
        }
    }
}

}  // namespace

void reconstruct(Device& device, const DeviceVolume& marker, const DeviceVolume& limit, bool rises,
                 Connectivity connectivity, const DeviceVolume& out, const Progress& progress) {
    const ProgramSource program =
        ProgramSource("reconstruct.cl").defineVoxel(out.type).define("FULL", connectivity.full).define("RISES", rises);
    device.launchOverRows({program, "clipToLimit"}, out, progress.part(0, 0), marker, limit);
    const auto along = [&](const DeviceVolume& values, const DeviceVolume& limits, bool crosses,
                           const BufferPtr& changed, const Progress& part) {
        device.launchOverRows({program, "spreadAlongY", 256.0 * static_cast<double>(values.region.size[1])},
                              values.view(values.region.slab(1, 0)), part, values.layout(), limits,
                              std::int32_t{crosses}, changed);
    };
    untilStable(device, progress, [&](int /*count*/, const BufferPtr& changed, const Progress& part) {
        device.launchOverRows({program, "spreadAlongX", 8.0 * static_cast<double>(out.region.size[0])},
                              out.view(out.region.slab(0, 0)), part.part(0, 0.3), out.layout(), limit, changed);
        along(out, limit, connectivity.acrossPlanes, changed, part.part(0.3, 0.6));
        if (connectivity.acrossPlanes) {
            along(out.swappedYZ(), limit.swappedYZ(), true, changed, part.part(0.6, 1));
        }
    });
}

void watershed(Device& device, const DeviceVolume& heights, const DeviceVolume& distances, const Geometry& geometry,
               Connectivity connectivity, const DeviceVolume& labels, const Progress& progress) {
    const ProgramSource program = ProgramSource("watershed.cl").define("FULL", connectivity.full);
    const bool acrossPlanes = connectivity.acrossPlanes;
    std::vector<float> nearness;
    for (const Region& course : tilesOf({{-1, -1, -1}, {3, 3, 3}}, {1, 1, 1})) {
        const double length = geometry.lengthOf(pointOf(course.start));
        nearness.push_back(length == 0 ? 0 : static_cast<float>(1 / length));
    }
    const DeviceVolume courses = device.allocate(VoxelType::UInt8, labels.region);
    const BufferPtr& steps = labels.buffer;  // Free until the summits are labelled.
    device.launchOverRows({program, "findCourses", 1024}, courses, progress.part(0, 0.3), heights, distances.buffer,
                          steps, device.table(nearness), std::int32_t{acrossPlanes});
    untilStable(device, progress.part(0.3, 0.7), [&](int round, const BufferPtr& changed, const Progress& part) {
        device.launchOverRows({program, "crossPlateaus", 128}, courses, part, heights, distances.buffer, steps,
                              static_cast<std::uint32_t>(round), std::int32_t{acrossPlanes}, changed);
    });
    const DeviceVolume summits = device.allocate(VoxelType::UInt8, labels.region);
    device.launchOverRows({program, "markSummits"}, summits, progress.part(0.7, 0.72), courses.buffer, distances);
    labelComponents(device, zeroBits(device, summits, true, progress.part(0.72, 0.75)), connectivity, labels,
                    progress.part(0.75, 0.8));
    device.launchOverRows({program, "followCourses", 1024}, labels, progress.part(0.8, 1), courses);
}

}  // namespace voxlens
