// A device is trusted only once it has given known answers.

#include <bit>
#include <fstream>

#include "compute/device/device.h"
#include "compute/device/driver_cache.h"
#include "compute/device/opencl.h"

namespace voxlens {
namespace {

constexpr std::string_view goodVerdict = "passed";
constexpr std::string_view badVerdict = "failed: ";

ProgramSource checkProgram() {
    return ProgramSource("known_answers.cl");
}

std::filesystem::path verdictFileOf(const DeviceInfo& device) {
    const std::string subject =
        device.platform + device.identity() + (device.gpu ? "GPU" : "CPU") + checkProgram().text();
    return cacheFolder("verdicts/" + std::to_string(std::hash<std::string>{}(subject)));
}

/// Twin of known_answers.cl.
std::uint32_t knownAnswer(std::uint32_t item, std::uint32_t group) {
    const std::uint32_t seed = (item + 1) * 2654435761U;
    const auto wide = static_cast<std::uint32_t>(std::uint64_t{seed} * seed / 1000003 >> 8);
    const std::uint32_t rounded = std::min(255U, item * 5 / 2 + (item % 4 == 3 ? 1 : 0));
    return wide + std::popcount(seed) + 64 * rounded + (item / group * group + (item + 1) % group) + group;
}

std::string faultOf(const DeviceInfo& info) {
    constexpr std::uint32_t items = 256;
    const std::string language = openClDevices().at(info.index).getInfo<CL_DEVICE_OPENCL_C_VERSION>();
    if (language.starts_with("OpenCL C 1.0") || language.starts_with("OpenCL C 1.1")) {
        return "its driver has only " + language.substr(0, 12) + ", and 1.2 is needed";
    }
    Device device(info);
    const auto group = static_cast<std::uint32_t>(
        device.gpuSchedule() ? std::min<std::uint64_t>(64, std::bit_floor<std::uint64_t>(device.largestGroup())) : 1);
    const BufferPtr answers = device.table(std::vector<std::uint32_t>(items + 1));
    device.launch(checkProgram(), "answer", {{items / group, 1, 1}, {group, 1, 1}}, answers,
                  Layout{0, 0, 0, {}, {0, 0, items}});
    const std::vector<std::uint32_t> found = device.read<std::uint32_t>(answers, items + 1);
    bool right = found.back() == items;
    for (std::uint32_t item = 0; item < items; ++item) {
        right &= found[item] == knownAnswer(item, group);
    }
    return right ? "" : "it computes wrong answers";
}

}  // namespace

std::string quickCheck(const DeviceInfo& device) {
    std::string fault;
    bool lasts = true;
    try {
        fault = withDeviceErrors([&] { return faultOf(device); });
    } catch (const DeviceError& error) {
        fault = error.cause();
        lasts = false;  // The memory or the disk may only be full for now.
    }
    std::error_code ignored;
    const std::filesystem::path file = verdictFileOf(device);
    std::filesystem::remove(file, ignored);
    if (lasts && !file.empty()) {
        std::filesystem::create_directories(file.parent_path(), ignored);
        std::ofstream(file) << (fault.empty() ? std::string(goodVerdict) : std::string(badVerdict) + fault) << '\n';
    }
    return fault;
}

DeviceInfo chooseDevice(const std::string& choice, const std::function<void(const std::string&)>& notify) {
    std::string complaints;
    for (const DeviceInfo& device : devicesFor(choice)) {
        std::string verdict;
        std::ifstream file(verdictFileOf(device));
        const bool known =
            std::getline(file, verdict).good() && (verdict == goodVerdict || verdict.starts_with(badVerdict));
        file.close();
        const std::string fault = !known                   ? quickCheck(device)
                                  : verdict == goodVerdict ? ""
                                                           : verdict.substr(badVerdict.size());
        if (!fault.empty()) {
            complaints += device.name + " is not used, as " + fault + "; ";
            continue;
        }
        if (notify && !complaints.empty()) {
            notify(complaints + "the work goes to " + device.name);
        }
        return device;
    }
    throw Error(complaints +
                "install a newer driver or PoCL (Debian: pocl-opencl-icd), or see 'voxlens-cli devices --check'");
}

}  // namespace voxlens
