#include "compute/algorithms/median.h"

#include "compute/algorithms/padding.h"
#include "compute/algorithms/transposed.h"

namespace voxlens {

void runMedian(Device& device, const Index3& reach, const Border& border, const DeviceVolume& in,
               const DeviceVolume& out, const Progress& progress) {
    if (prefersTransposed(device, reach, out.region)) {
        return runTransposed(device, in, out, progress, [&](auto& from, auto& to, const Progress& part) {
            runMedian(device, {reach[1], reach[0], reach[2]}, border, from, to, part);
        });
    }
    const Region needed = out.region.grown(reach);
    const DeviceVolume source =
        in.region.contains(needed) ? in : padded(device, in, needed, border, progress.part(0, 0.1));
    const Arithmetic keys = Arithmetic::extreme(in.type, Extreme::Minimum, border);
    const std::int64_t bytes = bytesOf(in.type);
    const std::int64_t cells = Region::whole({1, 1, 1}).grown(reach).voxelCount();
    const bool smallest = reach[0] == 1 && reach[1] == 1 && reach[2] <= 1;
    const std::int64_t lanes = device.gpuSchedule() ? 1 : 64 / bytes;
    const std::int64_t pack = device.gpuSchedule() && smallest ? keys.gpuPack() : lanes;
    ProgramSource program = keys.program("median.cl", lanes).define("PACK", pack);
    if (smallest) {
        program.define("PLANES", 2 * reach[2] + 1);
    } else {
        program.define("COUNTER", unsignedOfSize(cells < 65536 && bytes <= 2 ? 2 : 4));
    }
    const auto cost = static_cast<double>(cells * bytes * (smallest ? 6 : 16 * bytes));
    device.launchOverRows({program, "median", cost, pack}, out, progress.part(0.1, 1), source, keys.coding(),
                          int4Of(reach));
}

}  // namespace voxlens
