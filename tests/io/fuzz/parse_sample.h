#pragma once

#include <filesystem>
#include <string_view>

namespace voxlens {

/// Reads a fuzzer's sample: a file name on the first line, then that file's content. The name picks the parser;
/// "kernel", "note", ".zarray", ".zattrs" and "zarr.json" pick those. `folder` is for the parsers that need files.
/// A refusal is thrown as Error, and anything else is a fault.
void parseSample(std::string_view sample, const std::filesystem::path& folder);

}  // namespace voxlens
