#pragma once

#include <gdcmFile.h>

#include "io/formats/dicom/decoder/pixels.h"

namespace voxlens {

/// A file as it is handed over: a mosaic as a frame for each tile, and values through the modality's look-up table.
class Delivery {
public:
    /// `stored` describes the pixels as they lie in the file.
    Delivery(const gdcm::DataSet& set, const DicomHeader& stored);

    const DicomHeader& header() const { return header_; }
    const std::vector<DicomFrame>& frames() const { return frames_; }

    /// Valid until the next call.
    std::span<const char> frame(FilePixels& pixels, int index);

private:
    void takeMosaic(const gdcm::DataSet& set);
    void placeSiemensTiles(const gdcm::DataSet& set);
    void takeTable(const gdcm::DataSet& set);
    std::span<const char> lookedUp(std::span<const char> stored);

    DicomHeader stored_;
    DicomHeader header_;
    std::vector<DicomFrame> frames_;
    int tilesAcross_ = 1;
    std::vector<std::uint16_t> table_;
    int firstInTable_ = 0;  ///< The stored value of its first entry.
    std::vector<char> tile_;
    std::vector<std::uint16_t> values_;
};

}  // namespace voxlens
