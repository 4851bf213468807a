#include "app/cli/json_output.h"
#include "app/cli/request.h"
#include "app/cli/terminal.h"
#include "compute/pipeline/full_check.h"
#include "platform/system.h"

namespace voxlens {
namespace {

void printDevice(const DeviceInfo& device, bool usual) {
    std::cout << '\n';
    printField("device " + std::to_string(device.index), device.name + (usual ? " (default)" : ""));
    printField("kind", (device.gpu ? "GPU, " : "CPU, ") + std::to_string(device.computeUnits) + " compute units");
    printField("platform", device.platform);
    printField("driver", device.driver);
    printField("memory", std::to_string(device.memoryBytes >> 20) + " MiB, at most " +
                             std::to_string(device.largestAllocation >> 20) + " MiB in one piece");
    printField("float64", device.fp64 ? "yes" : "no");
}

/// Prints as it goes, so that a report shows how far it came if the driver crashes.
std::vector<std::string> faultsOf(const DeviceInfo& device, bool prints) {
    std::vector<std::string> faults;
    const auto told = [&](const std::string& name, const std::string& fault) {
        if (!fault.empty()) {
            faults.push_back(name + ": " + fault);
        }
        if (prints) {
            printField(fault.empty() ? "passed" : "FAILED", fault.empty() ? name : faults.back());
            std::cout.flush();
        }
    };
    told("the quick check", quickCheck(device));
    if (faults.empty()) {
        fullCheck(device, told);
    }
    return faults;
}

/// Unset when no device has passed the quick check, which the list should show rather than hide.
std::optional<int> usualDevice() {
    try {
        return chooseDevice("", tell).index;
    } catch (const Error& error) {
        tell(error.what());
        return std::nullopt;
    }
}

}  // namespace

void devicesCommand(const CommandLine& request) {
    if (!request.json) {
        std::cout << "Voxlens " VOXLENS_VERSION " on " << platform::systemName() << '\n';
    }
    devicesFor("");  // With no device, this says what to install.
    const std::optional<int> usual = usualDevice();
    OutputJson list = OutputJson::array();
    bool sound = true;
    for (const DeviceInfo& device : listDevices()) {
        OutputJson entry{{"index", device.index},
                         {"name", device.name},
                         {"kind", device.gpu ? "gpu" : "cpu"},
                         {"default", device.index == usual},
                         {"platform", device.platform},
                         {"driver", device.driver},
                         {"compute_units", device.computeUnits},
                         {"memory_bytes", device.memoryBytes},
                         {"largest_allocation_bytes", device.largestAllocation},
                         {"float64", device.fp64}};
        if (!request.json) {
            printDevice(device, device.index == usual);
        }
        if (request.check) {
            entry["faults"] = faultsOf(device, !request.json);
            sound &= entry["faults"].empty();
        }
        list.push_back(entry);
    }
    if (request.json) {
        printJson(list);
    }
    if (!sound) {
        throw Error("a device has failed its check; please report this with all of the output");
    }
    if (request.check && !request.json) {
        std::cout << "\nEvery device has passed.\n";
    }
}

}  // namespace voxlens
