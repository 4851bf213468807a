#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace voxlens {

struct DeviceInfo {
    int index = 0;
    std::string name;
    std::string platform;
    std::string driver;
    bool gpu = false;
    bool fp64 = false;
    int computeUnits = 0;
    std::int64_t memoryBytes = 0;
    std::int64_t largestAllocation = 0;
    bool sharesHostMemory = false;

    /// Devices that are equal in this give the same bits.
    std::string identity() const { return name + ", driver " + driver; }
};

/// The OpenCL devices of every platform; empty when there is none.
std::vector<DeviceInfo> listDevices();

/// Those that `choice` may mean, the best first. It is "cpu", "gpu", an index, or "" for any.
/// Throws UsageError for other text, and Error, saying what to install, when there is no such device.
std::vector<DeviceInfo> devicesFor(const std::string& choice);

/// The best of those that has passed the quick check. `notify` hears of a better one that has not. Throws as devicesFor
/// does, and Error when none has.
DeviceInfo chooseDevice(const std::string& choice, const std::function<void(const std::string&)>& notify = {});

/// What is wrong with a device, by a small program with known answers; empty if nothing. The verdict is remembered
/// for this version of its driver.
std::string quickCheck(const DeviceInfo& device);

}  // namespace voxlens
