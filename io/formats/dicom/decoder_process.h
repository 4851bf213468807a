#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "io/formats/dicom/dicom_messages.h"
#include "io/formats/helper_process.h"

namespace voxlens {

struct DicomFile {
    std::filesystem::path path;
    DicomHeader header;
    std::vector<DicomFrame> frames;
};

/// Asks the voxlens-dicom program, from any thread. Failures are thrown as Error naming the file.
class DicomDecoder {
public:
    explicit DicomDecoder(bool paletteIndices) : paletteIndices_(paletteIndices) {}

    DicomFile describe(const std::filesystem::path& path, const Progress& progress);

    /// The pixels of one frame, with their samples side by side.
    std::vector<std::byte> pixels(const DicomFile& file, int frame, const Progress& progress);

private:
    /// `roomFor` gives the place for what follows the header of the answer.
    void ask(const std::filesystem::path& path, int frame, std::int64_t workBytes, const Progress& progress,
             const std::function<std::span<std::byte>(const DicomHeader&)>& roomFor);

    bool paletteIndices_;
    HelperPool helpers_{"voxlens-dicom"};
};

}  // namespace voxlens
