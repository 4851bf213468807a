#include <sys/utsname.h>

#include "app/cli/json_output.h"
#include "app/cli/request.h"
#include "app/cli/terminal.h"

namespace voxlens {

void devicesCommand(const CommandLine& request) {
    if (utsname system{}; !request.json && uname(&system) == 0) {
        std::cout << joined({"Voxlens", VOXLENS_VERSION, "on", system.sysname, system.release, system.machine}, " ")
                  << '\n';
    }
    const int chosen = chooseDevice("").index;  // With no device, this says what to install.
    OutputJson list = OutputJson::array();
    for (const DeviceInfo& device : listDevices()) {
        list.push_back({{"index", device.index},
                        {"name", device.name},
                        {"kind", device.gpu ? "gpu" : "cpu"},
                        {"default", device.index == chosen},
                        {"platform", device.platform},
                        {"driver", device.driver},
                        {"compute_units", device.computeUnits},
                        {"memory_bytes", device.memoryBytes},
                        {"largest_allocation_bytes", device.largestAllocation},
                        {"float64", device.fp64}});
        if (request.json) {
            continue;
        }
        std::cout << '\n';
        printField("device " + std::to_string(device.index),
                   device.name + (device.index == chosen ? " (default)" : ""));
        printField("kind", std::string(device.gpu ? "GPU, " : "CPU, ") + std::to_string(device.computeUnits) +
                               " compute units");
        printField("platform", device.platform);
        printField("driver", device.driver);
        printField("memory", std::to_string(device.memoryBytes >> 20) + " MiB, at most " +
                                 std::to_string(device.largestAllocation >> 20) + " MiB in one piece");
        printField("float64", device.fp64 ? "yes" : "no");
    }
    if (request.json) {
        printJson(list);
    }
}

}  // namespace voxlens
