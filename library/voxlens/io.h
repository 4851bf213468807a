// Reads and writes image files for the Voxlens compute library. Programs written against it keep working in later
// releases. Failures are thrown as compute::Error, with the file's name.

#pragma once

#include <filesystem>
#include <optional>

#include "voxlens/compute.h"
#include "voxlens/io_export.h"

namespace voxlens::io {

/// What the channels stand for. Alpha is the last one.
enum class Colours { Channels, GreyAlpha, Rgb, Rgba };

struct Channel {
    std::string name{};
    std::optional<std::uint32_t> colour{};  ///< 0xRRGGBB.
};

/// The images of a file: one for each channel and time point, all of one type, grid and content.
struct VOXLENS_IO_EXPORT Scan {
    std::vector<compute::Image> frames{};  ///< Channels fastest.
    std::vector<Channel> channels{Channel()};
    Colours colours = Colours::Channels;
    std::optional<double> timeStep{};     ///< In seconds.
    std::vector<std::string> warnings{};  ///< Of reading it.

    int timeCount() const;
    const compute::Image& frame(int channel = 0, int time = 0) const;
};

struct ReadOptions {
    std::string series{};  ///< Chooses among the images of a file that has several. Without it, the error lists them.
    std::optional<int> channel{};
    std::optional<int> time{};
    compute::Content content = compute::Content::Undeclared;  ///< Declares it. As labels, a palette gives its indices.
    std::function<void(double fraction)> progress{};
};

struct WriteOptions {
    bool overwrite = false;
    std::function<void(double fraction)> progress{};
};

/// Reads a file, or a folder of slices, in any format that the command line reads.
VOXLENS_IO_EXPORT Scan read(const std::filesystem::path& path, const ReadOptions& options = {});

/// Writes in the format that the extension names. Returns a warning for each thing that the format could not keep.
VOXLENS_IO_EXPORT std::vector<std::string> write(const Scan& scan, const std::filesystem::path& path,
                                                 const WriteOptions& options = {});

}  // namespace voxlens::io
