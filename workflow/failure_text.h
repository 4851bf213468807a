#pragma once

#include <exception>
#include <string>

namespace voxlens {

/// What went wrong, with the flag that helps.
std::string messageOf(const std::exception& error);

}  // namespace voxlens
