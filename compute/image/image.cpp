#include "compute/image/image.h"

#include <atomic>

#include "compute/image/error.h"

namespace voxlens {
namespace {

class MemoryImage final : public ImageSource {
public:
    MemoryImage(const ImageInfo& info, std::vector<Volume> frames) : ImageSource(info), frames_(std::move(frames)) {}

    Volume read(Frame frame, const Region& region, const Progress& /*progress*/) const override {
        return resident(frame).cropped(region);
    }

    Volume resident(Frame frame) const override { return frames_.at(frame.time * info().channels + frame.channel); }
    bool readsConcurrently() const override { return true; }

private:
    std::vector<Volume> frames_;
};

/// The frames of another image from `first` on, under a description of their own.
class ImageView final : public ImageSource {
public:
    ImageView(const ImageInfo& info, ImagePtr source, Frame first)
        : ImageSource(info), source_(std::move(source)), first_(first) {}

    Volume read(Frame frame, const Region& region, const Progress& progress) const override {
        return source_->read(shifted(frame), region, progress);
    }

    Volume resident(Frame frame) const override { return source_->resident(shifted(frame)); }
    bool readsConcurrently() const override { return source_->readsConcurrently(); }
    void expect(const Block& block) const override { source_->expect({shifted(block.frame), block.region}); }

    std::vector<ImagePtr> reducedLevels() const override {
        std::vector<ImagePtr> levels = source_->reducedLevels();
        for (ImagePtr& level : levels) {
            ImageInfo viewed = level->info();
            viewed.channels = info().channels;
            viewed.times = info().times;
            viewed.colours = info().colours;
            level = std::make_shared<ImageView>(viewed, level, first_);
        }
        return levels;
    }

private:
    Frame shifted(Frame frame) const { return {frame.channel + first_.channel, frame.time + first_.time}; }

    ImagePtr source_;
    Frame first_;
};

void requireIndex(const std::string& what, std::optional<int> index, int count) {
    if (index && (*index < 0 || *index >= count)) {
        throw Error(what + " " + std::to_string(*index) + " does not exist; the image has " + std::to_string(count) +
                    ", counted from 0");
    }
}

}  // namespace

bool ImageInfo::isAlpha(int channel) const {
    return (colours == ColourModel::GreyAlpha || colours == ColourModel::Rgba) && channel == channels - 1;
}

ImageInfo ImageInfo::channelAlone(int channel) const {
    ImageInfo alone = *this;
    alone.channels = 1;
    alone.colours = ColourModel::Channels;
    alone.acquisition.channels = {acquisition.channel(channel)};
    if (!meaning.looks.empty()) {
        alone.meaning.looks = {meaning.looks.at(channel)};
    }
    return alone;
}

std::vector<Frame> ImageInfo::frames() const {
    std::vector<Frame> all;
    for (int time = 0; time < times; ++time) {
        for (int channel = 0; channel < channels; ++channel) {
            all.push_back({channel, time});
        }
    }
    return all;
}

ImageSource::ImageSource(const ImageInfo& info) : info_(info) {
    static std::atomic<std::uint64_t> count = 0;
    serial_ = ++count;
}

ImagePtr makeImage(const ImageInfo& info, std::vector<Volume> frames) {
    return std::make_shared<MemoryImage>(info, std::move(frames));
}

ImagePtr makeImage(const Volume& volume, const Geometry& geometry) {
    return makeImage({.size = volume.size(), .type = volume.type(), .geometry = geometry}, {volume});
}

ImagePtr selectFrames(const ImagePtr& source, std::optional<int> channel, std::optional<int> time) {
    ImageInfo info = source->info();
    requireIndex("channel", channel, info.channels);
    requireIndex("time point", time, info.times);
    if (channel) {
        info = info.channelAlone(*channel);
    }
    if (time) {
        info.times = 1;
        info.acquisition.timeStep.reset();
    }
    return std::make_shared<ImageView>(info, source, Frame{channel.value_or(0), time.value_or(0)});
}

ImagePtr describedAs(const ImagePtr& source, const ImageInfo& info) {
    return std::make_shared<ImageView>(info, source, Frame{});
}

}  // namespace voxlens
