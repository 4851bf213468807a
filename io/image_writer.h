#pragma once

#include "compute/image/host_memory.h"
#include "io/image_reader.h"
#include "io/team.h"

namespace voxlens {

class InputHash;

struct WriteOptions {
    bool overwrite = false;

    /// Maps the value range onto a type that the format holds, where it cannot hold this one.
    bool scaleToFit = false;
    std::optional<Provenance> provenance{};

    /// Supplies the provenance's hash. Where the format allows, that is after the voxels, which saves reading them
    /// twice.
    const InputHash* inputHash = nullptr;

    /// Asked for at a time; the block before is still held.
    std::int64_t blockBytes = std::min(std::int64_t{256} << 20, usableHostBytes() / 16);
    bool resume = false;          ///< Continues an unfinished OME-Zarr output of the same provenance.
    bool keepUnfinished = false;  ///< Leaves a failed OME-Zarr output for `resume`.
    std::string device{};         ///< That computes the voxels. Resuming on another gives a warning.
    Team team{};                  ///< The processes that write an OME-Zarr output together.
};

/// The output is there already; write again with WriteOptions::overwrite.
class OutputExists : public Error {
public:
    using Error::Error;
};

/// An unfinished output is there; write again with WriteOptions::resume or overwrite.
class OutputUnfinished : public OutputExists {
public:
    using OutputExists::OutputExists;
};

/// The format cannot hold the image's values; write again with WriteOptions::scaleToFit, or in another format.
class ValuesDoNotFit : public Error {
public:
    using Error::Error;
};

/// Writes in the format that the extension names, under a temporary name until the file is complete.
/// A run of two or more # in the name, as in `slices/s###.png`, asks for a numbered file for each slice.
/// Returns a warning for each thing that the format could not keep. Throws Error naming the file.
std::vector<std::string> writeImage(const ImageSource& image, const std::filesystem::path& path,
                                    WriteOptions options = {}, Progress progress = {});

/// The name of an image without its format's extension, and that extension as the name spells it.
std::pair<std::string, std::string> stemAndExtension(const std::filesystem::path& path);

/// Whether a name may end in this, with its dot, to be written.
bool writesExtension(const std::string& extension);

/// Throws what writeImage would for a wrong name, folder or shape, without reading a voxel.
void checkWritable(const ImageInfo& info, const std::filesystem::path& path, const WriteOptions& options = {});

std::vector<FileFormat> writableFormats();

}  // namespace voxlens
