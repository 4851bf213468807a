#include "voxlens/io.h"

#include <cstring>

#include "compute/image/duration.h"
#include "io/image_writer.h"
#include "library/translation.h"

namespace voxlens::io {
namespace {

static_assert(static_cast<int>(Colours::Rgba) == static_cast<int>(ColourModel::Rgba));

std::span<std::byte> bytesIn(compute::Image image) {
    return withVoxelType(static_cast<VoxelType>(image.type()),
                         [&]<class T>(T) { return std::as_writable_bytes(image.voxels<T>()); });
}

ImageInfo infoOfScan(const Scan& scan) {
    if (scan.frames.empty() || scan.channels.empty() || scan.frames.size() % scan.channels.size() != 0) {
        throw Error("a scan needs a frame for each of its channels at each time point");
    }
    ImageInfo info = compute::infoOf(scan.frames.front());
    for (const compute::Image& frame : scan.frames) {
        if (const ImageInfo own = compute::infoOf(frame); own.grid() != info.grid() || own.type != info.type) {
            throw Error("the frames of a scan must have one type, size and place");
        }
    }
    info.channels = static_cast<int>(scan.channels.size());
    info.times = scan.timeCount();
    info.colours = static_cast<ColourModel>(scan.colours);
    if (scan.colours != Colours::Channels && info.channels != static_cast<int>(scan.colours) + 1) {
        throw Error("the scan's colours do not suit its " + std::to_string(info.channels) + " channels");
    }
    info.acquisition.timeStep = info.times > 1 ? secondsOf(scan.timeStep.value_or(0), "s") : std::nullopt;
    for (const Channel& channel : scan.channels) {
        info.acquisition.channels.push_back({channel.name, channel.colour});
    }
    return info;
}

/// Copies only the regions that are asked for.
class ScanImage final : public ImageSource {
public:
    explicit ScanImage(const Scan& scan) : ImageSource(infoOfScan(scan)), scan_(scan) {}

    Volume read(Frame frame, const Region& region, const Progress& /*progress*/) const override {
        const std::shared_ptr<std::byte> borrowed(bytesIn(scan_.frame(frame.channel, frame.time)).data(),
                                                  [](std::byte*) {});
        return Volume(info().type, info().size, borrowed).cropped(region);
    }

private:
    const Scan& scan_;
};

}  // namespace

int Scan::timeCount() const {
    return channels.empty() ? 0 : static_cast<int>(frames.size() / channels.size());
}

const compute::Image& Scan::frame(int channel, int time) const {
    if (channel < 0 || channel >= std::ssize(channels) || time < 0 || time >= timeCount()) {
        throw compute::Error("the scan has no channel " + std::to_string(channel) + " at time " + std::to_string(time));
    }
    return frames[time * channels.size() + channel];
}

Scan read(const std::filesystem::path& path, const ReadOptions& options) {
    return compute::withPublicErrors([&] {
        const Progress progress(options.progress);
        OpenedImage opened;
        try {
            // Left on disk where it can be, so that only the chosen frames are read, and none is held twice.
            opened = readImage(
                {path}, {.part = options.series, .content = compute::declaredBy(options.content), .residentBytes = 1},
                progress.part(0, 0.2));
        } catch (const PartNeeded& need) {
            std::string message = need.what() + std::string("; set ReadOptions::series to one of:");
            for (const PartNeeded::Part& part : need.parts()) {
                message += "\n  " + part.id + "   " + part.description;
            }
            throw Error(message);
        }
        const ImagePtr image = selectFrames(opened.image, options.channel, options.time);
        const ImageInfo& info = image->info();
        Scan scan{{}, {}, static_cast<Colours>(info.colours), info.acquisition.timeStep, opened.warnings};
        for (int channel = 0; channel < info.channels; ++channel) {
            scan.channels.push_back({info.acquisition.channel(channel).name, info.acquisition.channel(channel).colour});
        }
        const std::vector<Frame> frames = info.frames();
        for (const Frame frame : frames) {
            const Volume voxels =
                image->read(frame, info.region(), progress.part(0.2, 1).share(scan.frames.size(), frames.size()));
            compute::Image& copy = scan.frames.emplace_back(static_cast<compute::VoxelType>(info.type), info.size);
            std::memcpy(bytesIn(copy).data(), voxels.data(), voxels.byteCount());
            compute::describe(copy, info);
        }
        return scan;
    });
}

std::vector<std::string> write(const Scan& scan, const std::filesystem::path& path, const WriteOptions& options) {
    return compute::withPublicErrors([&] {
        return writeImage(ScanImage(scan), path, {.overwrite = options.overwrite}, Progress(options.progress));
    });
}

}  // namespace voxlens::io
