#include "compute/algorithms/holes.h"

#include <map>

#include "compute/algorithms/bits.h"
#include "compute/algorithms/components.h"
#include "compute/algorithms/label_index.h"

namespace voxlens {
namespace {

/// Twin of Object in object_holes.cl.
struct BoxedObject {
    std::uint32_t label;
    std::array<std::int32_t, 3> first;
    std::array<std::int32_t, 3> size;
};

/// The objects that have room for a hole, in groups whose boxes differ by less than half on each axis.
std::map<Index3, std::vector<BoxedObject>> objectsBySize(const std::vector<std::int32_t>& bounds,
                                                         const std::array<bool, 3>& axes) {
    std::map<Index3, std::vector<BoxedObject>> groups;
    for (std::size_t label = 1; 6 * label < bounds.size(); ++label) {
        BoxedObject object{static_cast<std::uint32_t>(label), {}, {}};
        Index3 sizeClass{1, 1, 1};
        bool roomy = true;
        for (int axis = 0; axis < 3 && roomy; ++axis) {
            object.first[axis] = -bounds[6 * label + axis];
            const std::int64_t size = std::int64_t{bounds[6 * label + 3 + axis]} - object.first[axis] + 1;
            roomy = size >= (axes[axis] ? 3 : 1);
            object.size[axis] = static_cast<std::int32_t>(std::max<std::int64_t>(size, 0));
            while (sizeClass[axis] < size) {
                sizeClass[axis] += divideUp(sizeClass[axis], 2);
            }
        }
        if (roomy) {
            groups[sizeClass].push_back(object);
        }
    }
    return groups;
}

/// Stacks the objects' boxes along z, so that one labelling finds the gaps of them all.
void claimHoles(Device& device, const std::vector<BoxedObject>& objects, const std::array<bool, 3>& axes,
                const DeviceVolume& labels, const DeviceVolume& owners, const BufferPtr& claims,
                const Progress& progress) {
    Index3 cell{};
    for (const BoxedObject& object : objects) {
        std::ranges::transform(cell, object.size, cell.begin(),
                               [](std::int64_t a, std::int64_t b) { return std::max(a, b); });
    }
    cell[2] += axes[2] && objects.size() > 1 ? 1 : 0;  // A wall between neighbours.
    const Region stack = Region::whole({cell[0], cell[1], cell[2] * std::ssize(objects)});
    const ProgramSource program("object_holes.cl");
    const BufferPtr boxes = device.table(objects);
    const auto depth = static_cast<std::int32_t>(cell[2]);
    const DeviceVolume gaps = device.allocate(VoxelType::UInt32, stack);
    device.launchOverRows({program, "stackObjects", 64}, gaps, progress.part(0, 0.1), boxes, depth, labels);
    const std::int64_t count = labelComponents(device, zeroBits(device, gaps, false, progress.part(0.1, 0.2)),
                                               {false, axes[2]}, gaps, progress.part(0.2, 0.6));
    const BufferPtr sizes = device.table(std::vector<std::uint32_t>(2 * (count + 1)));
    device.launchOverRows({program, "measureGaps", 128}, gaps, progress.part(0.6, 0.8), boxes, depth,
                          int4Of({axes[0], axes[1], axes[2]}), sizes);
    for (const std::int32_t settles : {0, 1}) {
        device.launchOverRows({program, "claimHoles", 64}, gaps, progress.part(0.8, 1).share(settles, 2), boxes, depth,
                              sizes, owners, claims, settles);
    }
}

}  // namespace

void fillHoles(Device& device, const DeviceVolume& in, const std::array<bool, 3>& axes, const DeviceVolume& out,
               const Progress& progress) {
    const DeviceVolume background = zeroBits(device, in, false, progress.part(0, 0.1));
    const RunSets sets(device, background, {false, axes[2]}, progress.part(0.1, 0.7));
    const ProgramSource program = ProgramSource("holes.cl").define("FULL", 0);
    device.launchOverRows({program, "markOpen", 128}, background, progress.part(0.7, 0.8), background.layout(),
                          static_cast<std::int32_t>(in.region.size[0]), int4Of({axes[0], axes[1], axes[2]}),
                          sets.parents, sets.roots);
    device.launchOverRows({program, "writeFilled", 32, 16}, out, progress.part(0.8, 1), background, sets.parents,
                          sets.roots);
}

void fillHolesOfEach(Device& device, const DeviceVolume& labels, const std::array<bool, 3>& axes,
                     const DeviceVolume& out, const Progress& progress) {
    const LabelIndex index(device, labels, progress.part(0, 0.05));
    const std::int64_t count = index.greatest() + 1;
    const DeviceVolume owners = device.allocate(VoxelType::UInt32, labels.region);
    const DeviceVolume claims = device.allocate(VoxelType::UInt32, labels.region);
    const BufferPtr extremes = device.table(std::vector<std::int32_t>(6 * count, -(1 << 30)));
    device.launchOverRows({ProgramSource("object_holes.cl"), "boundObjects", 256}, index.indices(),
                          progress.part(0.05, 0.1), labels.layout(), extremes, owners, claims.buffer);
    const auto groups = objectsBySize(device.read<std::int32_t>(extremes, 6 * count), axes);
    std::size_t done = 0;
    for (const auto& [size, objects] : groups) {
        const Progress part = progress.part(0.1, 0.95).share(done++, groups.size());
        const std::int64_t cell = roundUp(size[0], 32) * size[1] * (size[2] + 1);
        const std::int64_t together = std::max<std::int64_t>(1, labels.region.voxelCount() / cell);
        for (std::int64_t first = 0; first < std::ssize(objects); first += together) {
            claimHoles(device,
                       {objects.begin() + first, objects.begin() + std::min(first + together, std::ssize(objects))},
                       axes, index.indices(), owners, claims.buffer,
                       part.share(first / together, divideUp(std::ssize(objects), together)));
        }
    }
    index.restore(device, owners, out, progress.part(0.95, 1));
}

}  // namespace voxlens
