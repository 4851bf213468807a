#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compute/image/geometry.h"
#include "compute/image/progress.h"
#include "compute/image/volume.h"

namespace voxlens {

/// What the channels of an image stand for. Alpha is the last channel.
enum class ColourModel { Channels, GreyAlpha, Rgb, Rgba };

/// What the voxel values stand for.
enum class Content { Intensity, Mask, Labels };

/// One channel at one time point.
struct Frame {
    int channel = 0;
    int time = 0;

    bool operator==(const Frame&) const = default;
};

/// A region of one frame.
struct Block {
    Frame frame;
    Region region;

    bool operator==(const Block&) const = default;
};

/// Everything about an image but its voxels. A 2D image has depth 1.
struct ImageInfo {
    Index3 size{1, 1, 1};
    int channels = 1;
    int times = 1;
    VoxelType type = VoxelType::UInt8;
    Geometry geometry{};
    ColourModel colours = ColourModel::Channels;
    Content content = Content::Intensity;

    /// The box that the image's file is decoded in. Reading less costs as much; it changes speed only, never voxels.
    Index3 chunk{1, 1, 1};

    Region region() const { return Region::whole(size); }
    bool isAlpha(int channel) const;

    /// Every frame, channels fastest.
    std::vector<Frame> frames() const;
};

class ImageSource;
using ImagePtr = std::shared_ptr<const ImageSource>;

/// Anything that can give the voxels of a region: an image in memory, a file, the result of a pipeline.
class ImageSource {
public:
    explicit ImageSource(const ImageInfo& info);
    virtual ~ImageSource() = default;
    ImageSource(const ImageSource&) = delete;
    ImageSource& operator=(const ImageSource&) = delete;

    const ImageInfo& info() const { return info_; }

    /// Differs between any two sources of one process, so that cached results can name their input.
    std::uint64_t serial() const { return serial_; }

    /// The voxels of `region`, which lies within the image.
    virtual Volume read(Frame frame, const Region& region, const Progress& progress = {}) const = 0;

    /// The whole frame if it is in memory already, else an empty volume.
    virtual Volume resident(Frame /*frame*/) const { return {}; }

    /// Whether several threads may read at once.
    virtual bool readsConcurrently() const { return false; }

    /// Names the block that will be read after the next one, so that work on it can start early.
    virtual void expect(const Block& /*block*/) const {}

    /// Smaller copies that the file holds beside an image that is not in memory, largest first. For display only.
    virtual std::vector<ImagePtr> reducedLevels() const { return {}; }

private:
    ImageInfo info_;
    std::uint64_t serial_;
};

/// An image in memory; `frames` are ordered as ImageInfo::frames.
ImagePtr makeImage(const ImageInfo& info, std::vector<Volume> frames);
ImagePtr makeImage(const Volume& volume, const Geometry& geometry = {});

/// `source` reduced to one channel, one time point, or both. Throws Error when it has no such frame.
ImagePtr selectFrames(const ImagePtr& source, std::optional<int> channel, std::optional<int> time);

/// The voxels of `source` under another geometry.
ImagePtr withGeometry(const ImagePtr& source, const Geometry& geometry);

}  // namespace voxlens
