#pragma once

#include <cstdint>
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
};

/// The OpenCL devices of every platform; empty when there is none.
std::vector<DeviceInfo> listDevices();

/// The device that `choice` names: "cpu", "gpu", an index, or "" for the best GPU, else the CPU.
/// Throws UsageError for other text, and Error, saying what to install, when there is no such device.
DeviceInfo chooseDevice(const std::string& choice);

}  // namespace voxlens
