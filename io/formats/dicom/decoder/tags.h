#pragma once

#include <gdcmFile.h>

#include "io/formats/dicom/dicom_messages.h"

namespace voxlens {

DicomHeader headerOf(const gdcm::File& file, bool paletteIndices);
std::vector<DicomFrame> framesOf(const gdcm::DataSet& set, int count);

int shortOf(const gdcm::DataSet& set, const gdcm::Tag& tag, int otherwise = 0);

DicomText fixedText(std::string_view text);

}  // namespace voxlens
