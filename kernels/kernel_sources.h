#pragma once

#include <map>
#include <string_view>

namespace voxlens {

/// The text of each .cl file in this folder, by file name.
const std::map<std::string_view, std::string_view>& kernelSources();

}  // namespace voxlens
