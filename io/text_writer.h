#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace voxlens {

/// Writes a table or a recipe, under a temporary name until it is complete. Throws OutputExists, or Error naming it.
void writeText(std::string_view text, const std::filesystem::path& path, bool overwrite);

/// The same for a text that `produce` hands over piece by piece.
using TextSink = std::function<void(std::string_view piece)>;
void writeTextInPieces(const std::function<void(const TextSink&)>& produce, const std::filesystem::path& path,
                       bool overwrite);

/// Throws what writeText would for a wrong name or folder.
void checkTextWritable(const std::filesystem::path& path, bool overwrite);

}  // namespace voxlens
