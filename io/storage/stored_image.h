#pragma once

#include "io/image_reader.h"
#include "io/storage/byte_source.h"

namespace voxlens {

/// What a format's reader is given.
struct ReadJob {
    std::filesystem::path path;
    BytesPtr bytes;  ///< The content of `path`; null for a folder.
    ReadOptions options{};
    Progress progress{};
};

/// What a format's reader finds in a file.
struct StoredImage {
    /// Gives the region of a frame. It may be called from any thread.
    using Reader = std::function<Volume(Frame, const Region&, const Progress&)>;

    ImageInfo info;
    Reader read;
    std::vector<std::string> warnings{};
    std::string note{};         ///< As formatNote wrote it, if Voxlens made the file.
    bool inMemory = false;      ///< The voxels are decoded already.
    bool sequential = false;    ///< One compressed stream, which is too slow to read by region.
    bool wideIntegers = false;  ///< 64-bit integers, given as float64 until their range is known.
    bool depthUnknown = false;  ///< The spacing along z is made up, even though x and y may have a unit.
    bool unitAssumed = false;   ///< The unit is the format's custom; the file cannot tell it from none.
    bool spaceStated = false;   ///< The file says what its positions refer to, even if that is the scanner.
    bool spansFiles = false;    ///< The file has drawn in the others of its set.
    bool palette = false;       ///< The voxels are a palette's colours. As labels, they would be its indices.
    std::vector<StoredImage> reducedLevels{};
    std::function<void(const Block&)> expect = [](const Block&) {};  ///< As ImageSource::expect.
};

/// An image whose frames, ordered as ImageInfo::frames, are decoded already.
StoredImage storedInMemory(const ImageInfo& info, std::vector<Volume> frames);

/// Assembles regions from pieces one slice deep.
StoredImage::Reader readByConcurrentPlanes(VoxelType type, StoredImage::Reader readPlane);

/// The same, asking `readPlane` on one thread at a time.
StoredImage::Reader readByPlanes(VoxelType type, std::function<Volume(Frame, const Region&)> readPlane);

/// An image that reads on demand.
ImagePtr imageOf(const StoredImage& stored);

/// The same from any thread, naming `path` in its errors.
ImagePtr imageOnDisk(const StoredImage& stored, const std::filesystem::path& path,
                     std::vector<ImagePtr> reducedLevels = {});

}  // namespace voxlens
