#pragma once

#include "io/image_reader.h"

namespace voxlens {

struct WriteOptions {
    bool overwrite = false;
    bool scaleToFit =
        false;  ///< Maps the value range onto a type that the format holds, where it cannot hold this one.
    std::optional<Provenance> provenance{};
};

/// The format cannot hold the image's values; write again with WriteOptions::scaleToFit, or in another format.
class ValuesDoNotFit : public Error {
public:
    using Error::Error;
};

/// Writes in the format that the extension names, under a temporary name until the file is complete.
/// Returns a warning for each thing that the format could not keep. Throws Error naming the file.
std::vector<std::string> writeImage(const ImageSource& image, const std::filesystem::path& path,
                                    const WriteOptions& options = {}, const Progress& progress = {});

std::vector<FileFormat> writableFormats();

/// A hash of the voxels, for Provenance::inputHash.
std::string hashOf(const ImageSource& image, const Progress& progress = {});

}  // namespace voxlens
