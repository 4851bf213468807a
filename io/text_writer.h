#pragma once

#include <filesystem>
#include <string_view>

namespace voxlens {

/// Writes a table or a recipe, under a temporary name until it is complete. Throws OutputExists, or Error naming it.
void writeText(std::string_view text, const std::filesystem::path& path, bool overwrite);

/// Throws what writeText would for a wrong name or folder.
void checkTextWritable(const std::filesystem::path& path, bool overwrite);

}  // namespace voxlens
