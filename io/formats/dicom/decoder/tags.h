#pragma once

#include <gdcmFile.h>

#include "io/formats/dicom/dicom_messages.h"

namespace voxlens {

/// Of the pixels as they are stored.
DicomHeader headerOf(const gdcm::File& file, bool paletteIndices);

/// These have a tag of their own, and are never compressed. Empty for any other pixels.
std::string_view floatPixelsOf(const gdcm::DataSet& set);

}  // namespace voxlens
