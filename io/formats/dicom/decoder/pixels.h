#pragma once

#include <gdcmFile.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/formats/dicom/dicom_messages.h"

namespace voxlens {

/// The pixels of one file, as grey or RGB with the samples side by side. Failures are thrown as Error.
class FilePixels {
public:
    /// Decodes every frame, unless they lie in the file as they are needed. `file` is parsed up to `offset`, where
    /// they start.
    FilePixels(std::string path, const gdcm::File& file, std::int64_t offset, bool paletteIndices);

    const std::string& path() const { return path_; }

    /// Valid until the next call.
    std::span<const char> frame(int index);

private:
    std::string path_;
    DicomHeader header_;
    std::optional<std::int64_t> offset_;  ///< Of plain pixels in the file.
    std::vector<char> pixels_;
};

}  // namespace voxlens
