#pragma once

// Only the .cpp files of this folder see OpenCL.

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include "compute/device/device_list.h"
#include "compute/device/device_volume.h"

namespace voxlens {

/// The devices that listDevices describes, in its order.
std::vector<cl::Device> openClDevices();

/// Throws the DeviceError that explains `error`.
[[noreturn]] void throwDeviceError(const cl::Error& error);

/// Calls `function`, turning OpenCL's exceptions into ours.
template <class Function>
decltype(auto) withDeviceErrors(Function&& function) {
    try {
        return function();
    } catch (const cl::Error& error) {
        throwDeviceError(error);
    }
}

struct Buffer {  // NOLINT(bugprone-exception-escape): releasing a valid handle does not throw.
    cl::Buffer handle;
    std::int64_t bytes = 0;
    std::byte* host = nullptr;  ///< Where the contents are, on a device that works in host memory.
};

}  // namespace voxlens
