#pragma once

#include <gdcmReader.h>

#include <functional>

#include "io/formats/dicom/dicom_messages.h"

namespace voxlens {

inline constexpr const char* cutShort = "the file is cut short or corrupt; copy it again";

/// Points `reader` at the file and calls `parse`. Throws Error when that fails or reads past the end.
void parseWatched(gdcm::Reader& reader, const std::string& path, const std::function<bool()>& parse);

/// Parses all but the pixels, and returns where in the file those start.
std::int64_t parseUpToPixels(gdcm::Reader& reader, const std::string& path);

DicomHeader headerOf(const gdcm::File& file);
std::vector<DicomFrame> framesOf(const gdcm::DataSet& set, int count);

/// Without its padding; empty when the tag is missing.
std::string_view textOf(const gdcm::DataSet& set, const gdcm::Tag& tag);
int shortOf(const gdcm::DataSet& set, const gdcm::Tag& tag, int otherwise = 0);

DicomText fixedText(std::string_view text);

}  // namespace voxlens
