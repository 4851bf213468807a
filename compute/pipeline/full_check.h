#pragma once

#include "compute/device/device_list.h"

namespace voxlens {

/// Runs a step of each family of kernels on images whose results follow from geometry, in several voxel types.
/// `told` hears each case, with what went wrong or else empty text.
void fullCheck(const DeviceInfo& device,
               const std::function<void(const std::string& name, const std::string& fault)>& told);

}  // namespace voxlens
