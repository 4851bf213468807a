#include "compute/algorithms/sweep_schedule.h"

#include "compute/algorithms/sweep_tabled.h"
#include "compute/algorithms/sweep_unrolled.h"

namespace voxlens {

void runSweep(Device& device, const Sweep& sweep, const Arithmetic& arithmetic, const DeviceVolume& in,
              const DeviceVolume& out, const Progress& progress) {
    DeviceVolume source = in;
    if (!device.gpuSchedule() && in.region.size[0] * 4 < in.rowPitch && in.region.size[0] < 128) {
        // Narrow rows far apart compete for a few sets of the cache, and each is read many times.
        source = device.allocate(in.type, in.region);
        device.copy(in, source);
    }
    const DeviceVolume from = sweep.order == Sweep::Order::YZX ? source.swappedYZ() : source;
    const DeviceVolume to = sweep.order == Sweep::Order::YZX ? out.swappedYZ() : out;
    if (!device.gpuSchedule() || !tryUnrolledSweep(device, sweep, arithmetic, from, to, progress)) {
        runTabledSweep(device, sweep, arithmetic, from, to, progress);
    }
}

}  // namespace voxlens
