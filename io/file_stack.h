#pragma once

#include "io/open_file.h"

namespace voxlens {

/// The image that a folder holds: a DICOM series, in it or below it, or its 2D files as a stack, s2 before s10.
OpenFile openFolder(const std::filesystem::path& folder, const ReadOptions& options, const Progress& progress);

/// The same for chosen files.
OpenFile openFileStack(const std::vector<std::filesystem::path>& paths, const ReadOptions& options,
                       const Progress& progress);

}  // namespace voxlens
