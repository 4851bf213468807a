#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "compute/image/error.h"
#include "compute/image/image.h"

namespace voxlens {

inline constexpr std::int64_t imageSideLimit = std::int64_t{1} << 24;
inline constexpr std::int64_t imageVoxelLimit = std::int64_t{1} << 46;  ///< Over all channels and time points.
inline constexpr std::int64_t imageFrameLimit = std::int64_t{1} << 18;  ///< Channels times time points.

/// How to read a file that has no header.
struct RawLayout {
    Index3 size{1, 1, 1};
    VoxelType type = VoxelType::UInt8;
    bool bigEndian = false;
    std::int64_t offset = 0;  ///< Bytes before the first voxel.

    bool operator==(const RawLayout&) const = default;
};

struct ReadOptions {
    std::string part{};  ///< The id of a series or dataset, where the input holds several.
    std::optional<RawLayout> raw{};
    std::optional<Vector3> spacing{};  ///< Corrections to what the file says.
    std::optional<Unit> unit{};
    std::optional<double> timeStep{};  ///< In seconds.
    std::optional<Content> content{};  ///< As labels, a palette image gives its indices.

    /// What the file's axes beyond y and x are, slowest first, from "tcz": "t", "zc", "tzc". Lengths split one axis:
    /// "zc2" is two channels a slice. For .npy and HDF5 it may name every axis instead, as in "yxc".
    std::string axes{};

    /// An image larger than this stays on disk and is read by region. 0 takes a quarter of the usable memory.
    std::int64_t residentBytes = 0;
    bool describeOnly = false;  ///< The voxels will not be used, so even a compressed stream may stay on disk.

    bool operator==(const ReadOptions&) const = default;
};

/// How an exported image was made.
struct Provenance {
    std::string version;  ///< Of Voxlens.
    std::string recipe;   ///< Recipe JSON.
    std::string inputHash;

    bool operator==(const Provenance&) const = default;
};

struct OpenedImage {
    ImagePtr image;
    std::string name;  ///< For titles: the file or folder name, without the folders above.
    std::vector<std::string> warnings;
    std::optional<Provenance> provenance;
    bool onDisk = false;   ///< `image` reads the file at each request, from any thread, and may throw Error then.
    bool palette = false;  ///< The voxels are a palette's colours.
    std::size_t stackedFiles =
        0;  ///< How many files were taken as slices for no other reason than being named together.
};

/// The input holds several images; read it again with ReadOptions::part set to one id.
class PartNeeded : public Error {
public:
    struct Part {
        std::string id;
        std::string description;
    };

    enum class Kind { Series, Dataset };

    PartNeeded(const std::string& message, std::vector<Part> parts, Kind kind = Kind::Series)
        : Error(message), parts_(std::move(parts)), kind_(kind) {}

    const std::vector<Part>& parts() const { return parts_; }
    Kind kind() const { return kind_; }

private:
    std::vector<Part> parts_;
    Kind kind_;
};

/// The input has no header; read it again with ReadOptions::raw set.
class RawLayoutNeeded : public Error {
public:
    RawLayoutNeeded(const std::string& message, const RawLayout& guess) : Error(message), guess_(guess) {}

    /// From the file's name and size.
    const RawLayout& guess() const { return guess_; }

private:
    RawLayout guess_;
};

/// Reads a file, a folder, several files that form a stack, or a built-in sample. Throws Error naming the file.
OpenedImage readImage(const std::vector<std::filesystem::path>& inputs, ReadOptions options = {},
                      const Progress& progress = {});

/// Gives `info` the spacing, unit, time step and content that the options state.
void applyCorrections(ImageInfo& info, const ReadOptions& options);

/// Reads a file that a step's parameter names: any image, or a kernel as text.
OpenedImage readParameterImage(const std::string& path, std::int64_t residentBytes = 0);

/// The content of a recipe file, or the recipe that an exported image records. Throws Error naming the file.
std::string readRecipeText(const std::filesystem::path& path);

/// Whether a file is DICOM, or the first file in or below a folder.
bool holdsDicom(const std::filesystem::path& input);

/// A format, as file dialogs list it.
struct FileFormat {
    std::string name;
    std::vector<std::string> extensions;  ///< With the dot, the usual one first.
};

std::vector<FileFormat> readableFormats();

}  // namespace voxlens
