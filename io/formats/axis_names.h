#pragma once

#include <string>
#include <vector>

namespace voxlens {

/// The letter of "tczyx" that an axis's name stands for, as in "Z", "channel" or "row"; else '?'.
char axisOfName(std::string_view name);

/// The letters for the names of all `rank` axes of an array, which may also come as one text, as in "zyxc" or "z,y,x".
/// Unknown names get the letters that are left. Empty unless x and y are among them.
std::string axesOfNames(std::vector<std::string> names, std::size_t rank);

}  // namespace voxlens
