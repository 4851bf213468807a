#pragma once

#include "io/image_writer.h"
#include "io/storage/byte_sink.h"

namespace voxlens {

/// What a format's writer is given.
struct WriteJob {
    const ImageSource& image;    ///< Of a type and shape that the format holds.
    std::filesystem::path path;  ///< In a staging folder. Companion files go beside it.
    std::string note;            ///< One line of ASCII to embed, where the format has room.
    const WriteOptions& options;
    Progress progress;
    std::vector<std::string>& warnings;
};

/// Pulls the image block by block, and stores it at `offset` as a dense little-endian array with these axes,
/// slowest first. They end in "yx" or "yxc". `inspect` sees each block, on another thread.
void writeArray(const WriteJob& job, ByteSink& sink, std::int64_t offset, std::string_view axes,
                const std::function<void(const Volume&)>& inspect = {});

/// Writes `header` and then the array to `path`.
void writeArrayFile(const WriteJob& job, const std::filesystem::path& path, std::string_view header,
                    std::string_view axes);

/// A region of every channel at one time point, with the channels of each voxel side by side.
Volume readInterleaved(const ImageSource& image, int time, const Region& region, const Progress& progress);

}  // namespace voxlens
