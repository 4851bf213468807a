#include "compute/algorithms/holes.h"

#include <limits>

#include "compute/algorithms/bits.h"
#include "compute/algorithms/components.h"
#include "compute/algorithms/label_index.h"

namespace voxlens {
namespace {

struct Gaps {
    DeviceVolume numbers;
    ObjectTally tally;
};

/// The face-connected sets of `bits`, which cover a box of `size`, counted from its corner.
Gaps gapsOf(Device& device, const DeviceVolume& bits, const Index3& size, const std::array<bool, 3>& axes,
            const Progress& progress) {
    const DeviceVolume numbers = device.allocate(VoxelType::UInt32, Region::whole(size));
    const std::int64_t count =
        labelComponents(device, bits.movedTo({}), {false, axes[2]}, numbers, progress.part(0, 0.7));
    return {numbers, tallyObjects(device, numbers, count, axes, progress.part(0.7, 1))};
}

}  // namespace

void fillHoles(Device& device, const DeviceVolume& in, const std::array<bool, 3>& axes, const DeviceVolume& out,
               const Progress& progress) {
    const Gaps gaps = gapsOf(device, zeroBits(device, in, false, progress.part(0, 0.1)), in.region.size, axes,
                             progress.part(0.1, 0.8));
    std::vector<std::uint8_t> keeps(gaps.tally.sizes.size());
    std::ranges::transform(gaps.tally.touchesBorder, keeps.begin(), std::logical_not());
    keepObjects(device, gaps.numbers, keeps, std::nullopt, out, progress.part(0.8, 1));
}

void fillHolesOfEach(Device& device, const DeviceVolume& labels, const std::array<bool, 3>& axes,
                     const DeviceVolume& out, const Progress& progress) {
    constexpr std::uint32_t noHole = std::numeric_limits<std::uint32_t>::max();
    const ProgramSource program("object_holes.cl");
    const LabelIndex index(device, labels, progress.part(0, 0.05));
    const std::int64_t count = index.greatest() + 1;
    const DeviceVolume owners = device.allocate(VoxelType::UInt32, labels.region);
    const DeviceVolume claims = device.allocate(VoxelType::UInt32, labels.region);
    const BufferPtr extremes = device.table(std::vector<std::int32_t>(6 * count, -(1 << 30)));
    device.launchOverRows({program, "boundObjects", 128}, index.indices(), progress.part(0.05, 0.1), labels.layout(),
                          extremes, owners, claims.buffer);
    const std::vector<std::int32_t> bounds = device.read<std::int32_t>(extremes, 6 * count);
    for (std::int64_t label = 1; label < count; ++label) {
        Region box;
        bool roomy = true;
        for (int axis = 0; axis < 3; ++axis) {
            const std::int64_t first = -bounds[6 * label + axis];
            box = box.slab(axis, first, bounds[6 * label + 3 + axis] - first + 1);
            roomy = roomy && box.size[axis] >= (axes[axis] ? 3 : 1);
        }
        if (!roomy) {
            continue;
        }
        const Progress part = progress.part(0.1, 0.95).share(label, count);
        const DeviceVolume others =
            bitsOtherThan(device, index.indices().view(box), static_cast<double>(label), part.part(0, 0.1));
        const Gaps gaps = gapsOf(device, others, box.size, axes, part.part(0.1, 0.9));
        std::vector<std::uint32_t> sizes(gaps.tally.sizes.size(), noHole);
        for (std::size_t gap = 1; gap < sizes.size(); ++gap) {
            if (gaps.tally.touchesBorder[gap] == 0) {
                sizes[gap] = static_cast<std::uint32_t>(std::min<std::int64_t>(gaps.tally.sizes[gap], noHole - 1));
            }
        }
        if (std::ranges::min(sizes) != noHole) {
            device.launchOverRows({program, "claimHoles"}, owners.view(box), part.part(0.9, 1), claims.buffer,
                                  int4Of(box.start), gaps.numbers, device.table(sizes),
                                  static_cast<std::uint32_t>(label));
        }
    }
    index.restore(device, owners, out, progress.part(0.95, 1));
}

}  // namespace voxlens
