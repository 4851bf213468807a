#pragma once

#include "compute/image/geometry.h"
#include "io/formats/dicom/decoder_process.h"

namespace voxlens {

struct DicomSlice {
    std::shared_ptr<const DicomFile> file;
    int frameIndex = 0;

    const DicomFrame& frame() const { return file->frames[frameIndex]; }
};

struct DicomStack {
    std::vector<DicomSlice> slices;  ///< Time points fastest.
    int times = 1;
    std::optional<double> timeStep{};
    Geometry geometry{};
    bool depthUnknown = false;
    std::vector<std::string> warnings{};
};

/// Orders slices of one orientation along their normal. Slices at the same position are time points.
DicomStack stackDicomSlices(std::vector<DicomSlice> slices);

}  // namespace voxlens
