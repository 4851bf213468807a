#include "compute/algorithms/watershed.h"

#include <cmath>

#include "compute/algorithms/bits.h"
#include "compute/algorithms/neighbour_table.h"
#include "compute/algorithms/reconstruction.h"

namespace voxlens {
namespace {

/// Twin of the struct in watershed.cl.
struct Frontier {
    std::uint32_t head = 0;
    std::uint32_t end = 0;
    std::uint32_t tail = 0;
    std::uint32_t steps = 0;
};

/// The queue has the room of the labels. Where 32 bits do not count the voxels, it is a ring of this many.
constexpr std::uint32_t ringPlaces = 1U << 31;

/// A GPU's work-item that followed a longer course would hold up a cancellation.
constexpr std::uint32_t longestFollowed = 1000;

struct Courses {
    ProgramSource program;
    DeviceVolume bytes;
    BufferPtr neighbours;
    bool inRing;
};

ProgramSource watershedProgram(Connectivity connectivity, bool inRing) {
    return ProgramSource("watershed.cl")
        .define("NEIGHBOURS", std::ssize(connectivity.neighbours()))
        .define("INDEX", inRing ? "ulong" : "uint")
        .define("QUEUE_MASK", inRing ? "0x7fffffffu" : "0xffffffffu");
}

/// Searches breadth first from the rims, so that each voxel of a plateau is visited once. Gives the most steps
/// that any is from a rim.
std::uint32_t crossPlateaus(Device& device, const Courses& courses, const BufferPtr& heights, const BufferPtr& queue,
                            const Progress& progress) {
    const bool gpu = device.gpuSchedule();
    const std::int64_t group = gpu ? std::min<std::int64_t>(256, device.largestGroup()) : 1;
    const std::uint32_t widest = gpu ? 2 * group : ringPlaces;
    const BufferPtr frontier = device.table(std::vector<Frontier>(1));
    device.launchOverRows({courses.program, "findRims", 1024}, courses.bytes, progress.part(0, 0.2),
                          courses.bytes.layout(), heights, courses.neighbours, queue, frontier);
    Frontier now = device.read<Frontier>(frontier, 1)[0];
    for (; now.head != now.tail; now = device.read<Frontier>(frontier, 1)[0]) {
        if (courses.inRing && now.tail - now.head > ringPlaces / 2) {
            throw Error("the mask has too wide a plateau; crop or bin the image first");
        }
        if (now.head == now.end) {
            now.end = now.tail;
            ++now.steps;
        }
        const std::uint32_t width = now.end - now.head;
        const auto work = static_cast<std::int32_t>(
            width > widest ? std::clamp(device.workPerLaunch() / 1024, 0x1p17, 0x1p23) : 0x1p17);
        const std::int64_t groups = width > widest ? divideUp(std::min<std::int64_t>(width, work), group) : 1;
        device.launch(courses.program, "crossPlateaus", {{groups, 1, 1}, {group, 1, 1}}, courses.bytes, heights,
                      courses.neighbours, queue, frontier, now, work, widest);
        progress.report(0.2 + 0.8 * now.head / static_cast<double>(courses.bytes.region.voxelCount()));
    }
    return now.steps;
}

void jumpAlongCourses(Device& device, const Courses& courses, const DeviceVolume& labels, const Progress& progress) {
    const BufferPtr jumps = device.allocate(labels.planePitch * labels.region.size[2] * (courses.inRing ? 8 : 4));
    device.launchOverRows({courses.program, "startJumps"}, labels, progress.part(0, 0), courses.bytes.buffer,
                          courses.neighbours, jumps);
    for (BufferPtr unfinished; !unfinished || device.isSet(unfinished);) {
        unfinished = device.flag();
        device.launchOverRows({courses.program, "doubleJumps", 256}, labels, progress.part(0, 0), jumps, unfinished);
    }
}

void labelSummits(Device& device, const Courses& courses, Connectivity connectivity, const DeviceVolume& labels,
                  const Progress& progress) {
    const DeviceVolume summits = device.allocate(VoxelType::UInt8, labels.region);
    device.launchOverRows({courses.program, "markSummits"}, summits, progress.part(0, 0.2), courses.bytes.buffer);
    labelComponents(device, zeroBits(device, summits, true, progress.part(0.2, 0.5)), connectivity, labels,
                    progress.part(0.5, 1));
}

Courses coursesUp(Device& device, const DeviceVolume& heights, const DeviceVolume& mask, float floor,
                  const Geometry& geometry, Connectivity connectivity, const Progress& progress) {
    const bool inRing = heights.planePitch * heights.region.size[2] >= 2 * std::int64_t{ringPlaces};
    const std::vector<Index3> offsets = connectivity.neighbours();
    Courses courses{watershedProgram(connectivity, inRing), device.allocate(VoxelType::UInt8, heights.region),
                    neighbourTable(device, offsets, heights, geometry), inRing};
    device.launchOverRows({courses.program, "findCourses", 1024}, courses.bytes, progress, heights.layout(),
                          heights.buffer, mask.buffer, floor, courses.neighbours);
    return courses;
}

/// `steps` is the widest plateau's.
void labelAlongCourses(Device& device, const Courses& courses, std::uint32_t steps, const DeviceVolume& labels,
                       const Progress& progress) {
    if (device.gpuSchedule() && steps > longestFollowed) {
        jumpAlongCourses(device, courses, labels, progress);
    } else {
        device.launchOverRows({courses.program, "followCourses", 1024}, labels, progress, courses.bytes.buffer,
                              courses.neighbours);
    }
}

}  // namespace

void watershed(Device& device, const DeviceVolume& heights, const DeviceVolume& distances, const Geometry& geometry,
               Connectivity connectivity, const DeviceVolume& labels, const Progress& progress) {
    const Courses courses = coursesUp(device, heights, distances, 0, geometry, connectivity, progress.part(0, 0.3));
    const std::uint32_t steps = crossPlateaus(device, courses, heights.buffer, labels.buffer, progress.part(0.3, 0.7));
    labelSummits(device, courses, connectivity, labels, progress.part(0.7, 0.8));
    labelAlongCourses(device, courses, steps, labels, progress.part(0.8, 1));
}

void floodFromSeeds(Device& device, const DeviceVolume& values, const DeviceVolume& within, bool acrossPlanes,
                    const DeviceVolume& labels, const Progress& progress) {
    const Connectivity faces{false, acrossPlanes};
    const DeviceVolume heights = device.allocate(VoxelType::Float32, labels.region);
    const DeviceVolume marker = device.allocate(VoxelType::Float32, labels.region);
    {
        const DeviceVolume limit = device.allocate(VoxelType::Float32, labels.region);
        device.launchOverRows({watershedProgram(faces, false), "plantSeeds"}, marker, progress.part(0, 0.05),
                              limit.buffer, values, labels.buffer, within);
        reconstruct(device, marker, limit, true, faces, heights, progress.part(0.05, 0.6));
    }
    const Courses courses = coursesUp(device, heights, heights, -INFINITY, {}, faces, progress.part(0.6, 0.7));
    device.launchOverRows({courses.program, "settleSeeds"}, courses.bytes, progress.part(0.7, 0.7), heights.buffer,
                          labels.buffer);
    crossPlateaus(device, courses, heights.buffer, marker.buffer, progress.part(0.7, 0.9));
    // Unlike a distance map, these values can wind, so a course may have any length.
    labelAlongCourses(device, courses, longestFollowed + 1, labels, progress.part(0.9, 1));
}

}  // namespace voxlens
