#pragma once

#include "io/storage/array_writer.h"

namespace voxlens {

/// Whether a folder is, or is meant to become, a Zarr group or array.
bool isZarrFolder(const std::filesystem::path& folder);

/// The file that marks a folder as an unfinished output, and says what is being written there.
inline constexpr std::string_view zarrPlanName = "voxlens-unfinished.json";

void writeOmeZarr(const WriteJob& job);

}  // namespace voxlens
