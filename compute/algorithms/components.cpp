#include "compute/algorithms/components.h"

#include <limits>
#include <numeric>

namespace voxlens {
namespace {

ProgramSource labelProgram(Connectivity connectivity) {
    return ProgramSource("label.cl").define("FULL", connectivity.full);
}

}  // namespace

std::vector<Index3> Connectivity::neighbours() const {
    std::vector<Index3> offsets;
    for (const Region& cell : tilesOf(Region::whole({1, 1, 1}).grown({1, 1, acrossPlanes ? 1 : 0}), {1, 1, 1})) {
        if (const auto still = std::ranges::count(cell.start, 0); full ? still < 3 : still == 2) {
            offsets.push_back(cell.start);
        }
    }
    return offsets;
}

std::int64_t mostLabelledLayers(Index3 size, int axis) {
    constexpr std::int64_t mostWords = (1 << 28) - 1;  // label.cl numbers 16 runs for each word in 32 bits.
    size[0] = divideUp(size[0], 32);
    size[axis] = 1;
    return mostWords / productOf(size);
}

void requireLabellable(const Index3& size) {
    if (size[2] > mostLabelledLayers(size, 2)) {
        throw Error("this step takes up to 8 billion voxels; crop or bin the image first");
    }
}

RunSets::RunSets(Device& device, const DeviceVolume& bits, Connectivity connectivity, const Progress& progress)
    : parents(device.allocate(bits.region.voxelCount() * 16 * 4)),
      roots(device.allocate(bits.region.voxelCount() * 8)) {
    const ProgramSource program = labelProgram(connectivity);
    const Layout image = bits.layout();
    device.launchOverRows({program, "plantRuns", 512}, bits, progress.part(0, 0.15), image, parents);
    device.launchOverRows({program, "joinRuns", 2048}, bits, progress.part(0.15, 0.85), image, parents,
                          std::int32_t{connectivity.acrossPlanes});
    device.launchOverRows({program, "markRoots", 512}, bits, progress.part(0.85, 1), image, parents, roots);
}

std::int64_t labelComponents(Device& device, const DeviceVolume& bits, Connectivity connectivity,
                             const DeviceVolume& labels, const Progress& progress) {
    requireLabellable(labels.region.size);
    const std::int64_t words = bits.region.voxelCount();
    const ProgramSource program = labelProgram(connectivity);
    const auto [parents, roots] = RunSets(device, bits, connectivity, progress.part(0, 0.7));
    const std::int64_t group = device.gpuSchedule() ? std::min<std::int64_t>(64, device.largestGroup()) : 1;
    const std::int64_t groups = std::min(divideUp(words, 16 * group), std::int64_t{8} * device.info().computeUnits);
    const auto length = static_cast<std::uint32_t>(divideUp(words, groups * group));
    const BufferPtr totals = device.allocate(groups * group * 4);
    device.launch(program, "countRoots", {{groups, 1, 1}, {group, 1, 1}}, roots, static_cast<std::uint32_t>(words),
                  length, totals);
    std::vector<std::uint32_t> earlier = device.read<std::uint32_t>(totals, groups * group);
    earlier.push_back(0);
    std::exclusive_scan(earlier.begin(), earlier.end(), earlier.begin(), 0U);
    device.launchOverRows({program, "writeLabels", 32, 4}, labels, progress.part(0.7, 1), bits, parents, roots, length,
                          device.table(earlier));
    return earlier.back();
}

ObjectTally tallyObjects(Device& device, const DeviceVolume& labels, std::int64_t greatestLabel,
                         const std::array<bool, 3>& axes, const Progress& progress) {
    const std::vector<std::uint32_t> zeros(greatestLabel + 1);
    const ProgramSource program = ProgramSource("objects.cl").define("VOXEL", "uchar");
    const BufferPtr touches = device.table(zeros);
    // The kernel counts in 32 bits, which a part cannot overflow but an object can.
    const Index3& size = labels.region.size;
    const std::int64_t rows = std::numeric_limits<std::uint32_t>::max() / size[0];
    const std::vector<Region> parts =
        tilesOf(labels.region, {size[0], rows, std::max<std::int64_t>(1, rows / size[1])});
    std::vector<std::int64_t> sizes(zeros.size());
    for (std::size_t index = 0; index < parts.size(); ++index) {
        const BufferPtr counts = device.table(zeros);
        device.launchOverRows({program, "tallyObjects", 128, 1, true}, labels.view(parts[index]),
                              progress.share(index, parts.size()), labels.layout(), int4Of({axes[0], axes[1], axes[2]}),
                              counts, touches);
        std::ranges::transform(sizes, device.read<std::uint32_t>(counts, greatestLabel + 1), sizes.begin(),
                               std::plus());
    }
    return {std::move(sizes), device.read<std::uint32_t>(touches, greatestLabel + 1)};
}

void keepObjects(Device& device, const DeviceVolume& labels, const std::vector<std::uint8_t>& keeps,
                 const DeviceVolume& values, const DeviceVolume& out, const Progress& progress) {
    device.launchOverRows(
        {ProgramSource("objects.cl").define("VOXEL", unsignedOfSize(bytesOf(out.type))), "keepObjects"}, out, progress,
        values, labels, device.table(keeps));
}

}  // namespace voxlens
