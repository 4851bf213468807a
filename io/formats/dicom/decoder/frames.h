#pragma once

#include <gdcmDataSet.h>

#include "io/formats/dicom/dicom_messages.h"

namespace voxlens {

/// Where and when each frame was taken, and how its values are scaled. Adds what that tells of the file to `header`.
std::vector<DicomFrame> framesOf(const gdcm::DataSet& set, DicomHeader& header);

/// Takes what `set` itself says of a frame, and leaves the rest.
void takeFrameTags(const gdcm::DataSet& set, DicomFrame& frame);

}  // namespace voxlens
