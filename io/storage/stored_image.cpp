#include "io/storage/stored_image.h"

#include <mutex>

#include "io/storage/file_error.h"

namespace voxlens {
namespace {

/// Without a path the voxels are a computation's, whose errors are its own and which serves one thread.
class StoredSource final : public ImageSource {
public:
    explicit StoredSource(const StoredImage& stored, std::filesystem::path path = {}, std::vector<ImagePtr> levels = {})
        : ImageSource(stored.info),
          read_(stored.read),
          expect_(stored.expect),
          path_(std::move(path)),
          levels_(std::move(levels)) {}

    Volume read(Frame frame, const Region& region, const Progress& progress) const override {
        const auto fetch = [&] { return read_(frame, region, progress); };
        return path_.empty() ? fetch() : namingFile(path_, fetch);
    }

    void expect(const Block& block) const override { expect_(block); }
    bool readsConcurrently() const override { return !path_.empty(); }
    std::vector<ImagePtr> reducedLevels() const override { return levels_; }

private:
    StoredImage::Reader read_;
    std::function<void(const Block&)> expect_;
    std::filesystem::path path_;
    std::vector<ImagePtr> levels_;
};

}  // namespace

StoredImage storedInMemory(const ImageInfo& info, std::vector<Volume> frames) {
    const auto read = [image = makeImage(info, std::move(frames))](Frame frame, const Region& region, const Progress&) {
        return image->read(frame, region);
    };
    return {.info = info, .read = read, .inMemory = true};
}

StoredImage::Reader readByConcurrentPlanes(VoxelType type, StoredImage::Reader readPlane) {
    return [type, readPlane = std::move(readPlane)](Frame frame, const Region& region, const Progress& progress) {
        if (region.size[2] == 1) {
            return readPlane(frame, region, progress);
        }
        Volume volume(type, region.size);
        for (std::int64_t z = 0; z < region.size[2]; ++z) {
            const Progress share = progress.share(z, region.size[2]);
            share.report(0);
            volume.paste(readPlane(frame, region.slab(2, region.start[2] + z), share), {0, 0, z});
        }
        return volume;
    };
}

StoredImage::Reader readByPlanes(VoxelType type, std::function<Volume(Frame, const Region&)> readPlane) {
    // The lock is not held while progress is reported, as the listener may read this image itself.
    return readByConcurrentPlanes(type, [readPlane = std::move(readPlane), mutex = std::make_shared<std::mutex>()](
                                            Frame frame, const Region& region, const Progress& /*progress*/) {
        const std::scoped_lock lock(*mutex);
        return readPlane(frame, region);
    });
}

ImagePtr imageOf(const StoredImage& stored) {
    return std::make_shared<StoredSource>(stored);
}

ImagePtr imageOnDisk(const StoredImage& stored, const std::filesystem::path& path,
                     std::vector<ImagePtr> reducedLevels) {
    return std::make_shared<StoredSource>(stored, path, std::move(reducedLevels));
}

}  // namespace voxlens
