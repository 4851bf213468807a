#include "compute/device/device_list.h"

#include <algorithm>

#include "compute/device/opencl.h"
#include "compute/image/host_memory.h"
#include "compute/image/text.h"

namespace voxlens {

std::vector<cl::Device> openClDevices() {
    requireAddressesForDriver();
    std::vector<cl::Platform> platforms;
    try {
        cl::Platform::get(&platforms);
    } catch (const cl::Error&) {  // The loader reports having no platform as an error.
        return {};
    }
    std::vector<cl::Device> all;
    for (const cl::Platform& platform : platforms) {
        std::vector<cl::Device> devices;
        try {
            platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
        } catch (const cl::Error&) {  // A driver without its hardware must not hide the other platforms.
            continue;
        }
        std::ranges::copy_if(devices, std::back_inserter(all), [](const cl::Device& device) {
            return device.getInfo<CL_DEVICE_AVAILABLE>() && device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>();
        });
    }
    return all;
}

void throwDeviceError(const cl::Error& error) {
    using enum DeviceError::Kind;
    const std::string call = " (OpenCL error " + std::to_string(error.err()) + " in " + error.what() + ")";
    switch (error.err()) {
        case CL_MEM_OBJECT_ALLOCATION_FAILURE:
        case CL_OUT_OF_HOST_MEMORY:
        case CL_INVALID_BUFFER_SIZE:
            throw DeviceError(OutOfMemory, "the device ran out of memory" + call, "set a smaller --memory");
        case CL_OUT_OF_RESOURCES:
            throw DeviceError(OutOfResources, "the device ran out of resources" + call,
                              "set a smaller --memory, or try --device cpu");
        default:
            throw DeviceError(Failed, "the device failed" + call, "try again, or with --device cpu");
    }
}

std::vector<DeviceInfo> listDevices() {
    return withDeviceErrors([] {
        std::vector<DeviceInfo> list;
        for (const cl::Device& device : openClDevices()) {
            list.push_back(
                {.index = static_cast<int>(list.size()),
                 .name = std::string(trimmed(device.getInfo<CL_DEVICE_NAME>())),
                 .platform = cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>(),
                 .driver = device.getInfo<CL_DRIVER_VERSION>(),
                 .gpu = (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0,
                 .fp64 = device.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_khr_fp64") != std::string::npos,
                 .computeUnits = static_cast<int>(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()),
                 .memoryBytes = static_cast<std::int64_t>(device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>()),
                 .largestAllocation = static_cast<std::int64_t>(device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()),
                 .sharesHostMemory = device.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>() != 0});
        }
        return list;
    });
}

std::vector<DeviceInfo> devicesFor(const std::string& choice) {
    const std::string word = lowerCase(choice);
    const std::optional<double> index = parseNumber(word);
    if (!word.empty() && word != "cpu" && word != "gpu" && !index) {
        throw UsageError("device: '" + choice + "' is not cpu, gpu or an index from 'voxlens-cli devices'");
    }
    std::vector<DeviceInfo> devices = listDevices();
    if (devices.empty()) {
        throw Error("there is no OpenCL device; install PoCL (Debian: pocl-opencl-icd) or your GPU's OpenCL driver");
    }
    std::erase_if(devices, [&](const DeviceInfo& device) {
        return index ? device.index != *index : !word.empty() && device.gpu != (word == "gpu");
    });
    if (devices.empty()) {
        throw Error("device: there is no OpenCL device '" + choice + "'; 'voxlens-cli devices' lists those present");
    }
    // Compute units cannot be compared between makers; a card with memory of its own is nearly always the faster. The
    // CPU's kernels are tuned with PoCL.
    std::ranges::stable_sort(devices, std::greater(), [](const DeviceInfo& device) {
        const bool pocl = !device.gpu && device.platform == "Portable Computing Language";
        return std::tuple(device.gpu, !device.sharesHostMemory, pocl, device.fp64, device.memoryBytes,
                          device.computeUnits);
    });
    return devices;
}

}  // namespace voxlens
