#include "compute/algorithms/median.h"

#include "compute/algorithms/median_histograms.h"
#include "compute/algorithms/median_network.h"
#include "compute/algorithms/median_ranks.h"
#include "compute/algorithms/padding.h"
#include "compute/algorithms/transposed.h"

namespace voxlens {
namespace {

/// The boxes that `outer` has beside `inner`.
std::vector<Region> shellAround(const Region& inner, Region outer) {
    std::vector<Region> boxes;
    for (int axis = 2; axis >= 0; --axis) {
        boxes.push_back(outer.slab(axis, outer.start[axis], inner.start[axis] - outer.start[axis]));
        boxes.push_back(outer.slab(axis, inner.end(axis), outer.end(axis) - inner.end(axis)));
        outer = outer.slab(axis, inner.start[axis], inner.size[axis]);
    }
    std::erase_if(boxes, std::mem_fn(&Region::empty));
    return boxes;
}

void runSmallest(Device& device, const Arithmetic& keys, std::int64_t planes, const DeviceVolume& in,
                 const DeviceVolume& out, const Progress& progress) {
    const std::int64_t lanes = device.gpuSchedule() ? 1 : device.vectorBytes() / bytesOf(in.type);
    const std::int64_t pack = device.gpuSchedule() ? keys.gpuPack() : lanes;
    ProgramSource program = keys.program("median_smallest.cl", lanes);
    program.define("PACK", pack).define("PLANES", planes);
    device.launchOverRows({program, "median", static_cast<double>(54 * planes * bytesOf(in.type)), pack}, out, progress,
                          in, keys.coding());
}

}  // namespace

void runMedian(Device& device, const Index3& reach, const Border& border, const DeviceVolume& in,
               const DeviceVolume& out, const Progress& progress) {
    if (const int axis = prefersTransposed(device, reach, out.region) ? 1 : axisForRows(in.region.size); axis != 0) {
        return runAlong(axis, device, in, out, progress, [&](auto& from, auto& to, const Progress& part) {
            runMedian(device, turnedAlong(axis, reach), border, from, to, part);
        });
    }
    const Region inner = out.region.intersected(in.region.grown({-reach[0], -reach[1], -reach[2]}));
    if (!device.gpuSchedule() && inner != out.region && inner.voxelCount() * 256 > out.region.voxelCount() * 255) {
        // Only the rim needs a padded copy.
        for (const Region& rim : shellAround(inner, out.region)) {
            runMedian(device, reach, border, padded(device, in, rim.grown(reach), border, progress.part(0, 0)),
                      out.view(rim), progress.part(0, 0));
        }
        return runMedian(device, reach, border, in, out.view(inner), progress);
    }
    const Region needed = out.region.grown(reach);
    const DeviceVolume source =
        in.region.contains(needed) ? in : padded(device, in, needed, border, progress.part(0, 0.1));
    const Arithmetic keys = Arithmetic::extreme(in.type, Extreme::Minimum, border);
    const Index3 box = Region::whole({1, 1, 1}).grown(reach).size;
    if (box[0] == 3 && box[1] == 3 && box[2] <= 3) {
        return runSmallest(device, keys, box[2], source, out, progress.part(0.1, 1));
    }
    const bool flatBytes = bytesOf(in.type) == 1 && reach[2] == 0 && out.region.size[1] > 2 * reach[1];
    if (!device.gpuSchedule() && flatBytes && productOf(box) > 250 && device.localMemoryBytes() >= 160 << 10) {
        return runHistogramMedian(device, keys, reach, source, out, progress.part(0.1, 1));
    }
    // Only floats can have NaN, for which a network's work is in vain.
    const double tried = isFloat(in.type) ? 0.5 : 0.1;
    if (!tryMedianNetwork(device, keys, reach, source, out, progress.part(0.1, isFloat(in.type) ? tried : 1))) {
        runRankedMedian(device, keys, reach, source, out, progress.part(tried, 1));
    }
}

}  // namespace voxlens
