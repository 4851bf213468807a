#pragma once

#include <filesystem>
#include <vector>

namespace voxlens {

/// Whether the name has a run of # for the number of a slice.
bool namesSequence(const std::filesystem::path& path);

std::filesystem::path sliceName(const std::filesystem::path& pattern, std::int64_t z);

/// The files that are there under the names of slices, in the order of their names.
std::vector<std::filesystem::path> slicesPresent(const std::filesystem::path& pattern);

/// A file that is named like the slices, but with a number of another width; empty if there is none.
std::filesystem::path strayAmongSlices(const std::filesystem::path& pattern);

}  // namespace voxlens
