#pragma once

#include <map>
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
inline constexpr std::array contentNames{"intensity", "mask", "labels"};

using LabelNames = std::map<std::int64_t, std::string>;

/// What is known of an image's values. content.h has the rules.
struct Meaning {
    bool declared = false;  ///< Intensity is stated, rather than the lack of a statement. Masks and labels always are.
    std::vector<Content> looks{};  ///< What each channel of an undeclared file looks like, once that has been guessed.
    bool looksAreUnsure = false;   ///< Too little of the file was read to tell a mask from labels.
    bool madeFromLabels = false;   ///< A step has taken labels for intensities.
    std::shared_ptr<const LabelNames> labelNames{};
};

struct Channel {
    std::string name{};
    std::optional<std::uint32_t> colour{};  ///< 0xRRGGBB.

    bool operator==(const Channel&) const = default;
};

/// How an image was taken, as far as its file says.
struct Acquisition {
    std::optional<double> timeStep{};  ///< In seconds.
    std::vector<Channel> channels{};   ///< May end early.

    Channel channel(int index) const { return index < std::ssize(channels) ? channels[index] : Channel(); }

    /// Whether any channel has a name or a colour.
    bool describesChannels() const { return std::ranges::count(channels, Channel()) != std::ssize(channels); }

    bool operator==(const Acquisition&) const = default;
};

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

    Meaning meaning{};
    Acquisition acquisition{};

    VoxelGrid grid() const { return {size, geometry}; }
    Region region() const { return Region::whole(size); }
    bool isAlpha(int channel) const;
    int channelsWithoutAlpha() const { return channels - (isAlpha(channels - 1) ? 1 : 0); }

    /// The same image with only this channel.
    ImageInfo channelAlone(int channel) const;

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

/// The voxels of `source` under another description, of the same shape and type.
ImagePtr describedAs(const ImagePtr& source, const ImageInfo& info);

}  // namespace voxlens
