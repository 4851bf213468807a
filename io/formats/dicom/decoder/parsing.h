#pragma once

#include <gdcmReader.h>

#include <fstream>
#include <functional>

namespace voxlens {

/// Throws Error with the system's reason when the file cannot be read.
void openDicomFile(std::filebuf& file, const std::string& path);

/// Points `reader` at the file and calls `parse`. Throws Error when that fails or reads past the end.
void parseWatched(gdcm::Reader& reader, const std::string& path, const std::function<bool()>& parse);

/// Parses all but the pixels, and returns where in the file those start.
std::int64_t parseUpToPixels(gdcm::Reader& reader, const std::string& path);

}  // namespace voxlens
