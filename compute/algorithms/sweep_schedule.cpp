#include "compute/algorithms/sweep_schedule.h"

#include "compute/algorithms/sweep_tabled.h"
#include "compute/algorithms/sweep_unrolled.h"

namespace voxlens {

void runSweep(Device& device, const Sweep& sweep, const Arithmetic& arithmetic, const DeviceVolume& in,
              const DeviceVolume& out, const Progress& progress) {
    if (!device.gpuSchedule() || !tryUnrolledSweep(device, sweep, arithmetic, in, out, progress)) {
        runTabledSweep(device, sweep, arithmetic, in, out, progress);
    }
}

}  // namespace voxlens
