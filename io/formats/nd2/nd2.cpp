// Nikon ND2. A frame is a time stamp, then rows of pixels with all their channels.

#include "io/formats/format_table.h"
#include "io/formats/nd2/nd2_chunks.h"
#include "io/formats/nd2/nd2_loops.h"
#include "io/formats/scene_choice.h"
#include "io/storage/array_reader.h"
#include "io/storage/calibration.h"

namespace voxlens {
namespace {

/// Which frames make up each scene. Loops beyond the first of time and of depth count scenes.
struct Nd2Order {
    explicit Nd2Order(const std::vector<Nd2Loop>& loops) {
        std::int64_t stride = 1;
        for (auto loop = loops.rbegin(); loop != loops.rend(); stride *= loop->count, ++loop) {
            if (loop->kind == Nd2Loop::Kind::Time && time.count == 1) {
                time = *loop;
                timeStride = stride;
            } else if (loop->kind == Nd2Loop::Kind::Depth && depth.count == 1) {
                depth = *loop;
                depthStride = stride;
            } else {
                multiplyScenes(*loop, stride);
            }
        }
    }

    void multiplyScenes(const Nd2Loop& loop, std::int64_t stride) {
        requireSound(loop.count <= sceneLimit / std::ssize(scenes));
        std::vector<std::pair<std::int64_t, std::string>> all;
        for (std::int64_t index = 0; index < loop.count; ++index) {
            for (const auto& [first, name] : scenes) {
                all.emplace_back(first + index * stride, index < std::ssize(loop.names) ? loop.names[index] : name);
            }
        }
        scenes = std::move(all);
    }

    Nd2Loop time;
    Nd2Loop depth;
    std::int64_t timeStride = 0;
    std::int64_t depthStride = 0;
    std::vector<std::pair<std::int64_t, std::string>> scenes{{0, ""}};  ///< The first frame and the name of each.
};

class Nd2Frames {
public:
    Nd2Frames(BytesPtr bytes, std::shared_ptr<const Nd2Chunks> chunks, const TagTree& attributes)
        : bytes_(std::move(bytes)), chunks_(std::move(chunks)), rowBytes_(attributes["uiWidthBytes"].count()) {
        const std::int64_t bits = attributes["uiBpcInMemory"].count();
        if (bits != 8 && bits != 16 && bits != 32) {
            throw Error("ND2 samples of " + std::to_string(bits) + " bits cannot be read; " + conversionAdvice(".nd2"));
        }
        encoding_.scalar = bits == 8 ? Scalar::UInt8 : bits == 16 ? Scalar::UInt16 : Scalar::Float32;
        const ArrayShape shape{
            "yxc", {attributes["uiHeight"].count(), attributes["uiWidth"].count(), attributes["uiComp"].count()}};
        info_ = shape.info(encoding_.voxelType());
        tightRowBytes_ = shape.strides(encoding_.bytes()).space[1];
        requireSound(rowBytes_ >= tightRowBytes_ && rowBytes_ < 2 * tightRowBytes_ + 4096);
        const TagTree& compression = attributes["eCompression"];
        if (compression.number == 1) {
            throw Error("ND2 files with lossy JPEG 2000 compression cannot be read; " + conversionAdvice(".nd2"));
        }
        deflated_ = !compression.name.empty() && compression.number == 0;
        info_.chunk = deflated_ ? info_.size : info_.chunk;
    }

    const ImageInfo& info() const { return info_; }

    /// Throws Error unless the frame is there, and long enough.
    Record pixelsOf(std::int64_t frame) const {
        Record pixels = chunks_->data("ImageDataSeq|" + std::to_string(frame) + "!").from(8);
        requireSound(deflated_ ? pixels.size() >= tightRowBytes_ * info_.size[1] / deflateRatioLimit
                               : pixels.size() >= rowBytes_ * (info_.size[1] - 1) + tightRowBytes_);
        return pixels;
    }

    Volume read(std::int64_t frame, int component, const Region& region) const {
        const Record pixels = pixelsOf(frame);
        BytesPtr source = bytes_;
        Strides strides{{info_.channels * encoding_.bytes(), rowBytes_, 0}, encoding_.bytes()};
        if (deflated_) {
            source = bytesInMemory(inflated(bytes_, pixels.start())->text(0, rowBytes_ * info_.size[1] + 1));
            strides.space[1] = source->size() == tightRowBytes_ * info_.size[1] ? tightRowBytes_ : rowBytes_;
            requireSound(source->size() == strides.space[1] * info_.size[1]);
        }
        return readStrided(source, (deflated_ ? 0 : pixels.start()) + strides.offsetOf({component, 0}, region.start),
                           strides.space, encoding_, region.size);
    }

private:
    BytesPtr bytes_;
    std::shared_ptr<const Nd2Chunks> chunks_;
    std::int64_t rowBytes_;
    std::int64_t tightRowBytes_;
    Encoding encoding_;
    bool deflated_;
    ImageInfo info_;
};

/// Names the channels, and gives the component of each: a colour camera's are stored as blue, green and red.
std::vector<int> takeNd2Channels(const TagTree& picture, ImageInfo& info) {
    const TagTree& described = picture["sPicturePlanes"];
    const TagTree& planes = described["sPlaneNew"].children.empty() ? described["sPlane"] : described["sPlaneNew"];
    std::vector<int> components;
    for (std::size_t index = 0; std::ssize(components) < info.channels; ++index) {
        const TagTree& named = planes["a" + std::to_string(index)];
        const TagTree& plane = named.name.empty() ? planes.child(index) : named;
        const auto next = static_cast<int>(components.size());
        if (plane["uiCompCount"].number == 3 && next + 3 <= info.channels) {
            components.insert(components.end(), {next + 2, next + 1, next});
            for (const std::uint32_t colour : {0xff0000, 0xff00, 0xff}) {
                info.acquisition.channels.push_back({plane["sDescription"].text, colour});
            }
            info.colours = pictureColours(info.channels == 3 ? 3 : 1);
        } else {
            components.push_back(next);
            const double abgr = plane["uiColor"].number;
            const auto bits = static_cast<std::uint32_t>(std::abs(abgr) < 0x1p32 ? std::llround(abgr) : 0);
            info.acquisition.channels.push_back({plane["sDescription"].text, __builtin_bswap32(bits) >> 8});
        }
    }
    return components;
}

std::vector<double> nd2Stamps(const Nd2Chunks& chunks, const Nd2Order& order, std::int64_t first) {
    const std::string name = "CustomData|AcqTimesCache!";
    std::vector<double> stamps;
    if (chunks.has(name)) {
        const Record all = chunks.data(name);
        for (std::int64_t at = 8 * first; at + 8 <= all.size() && std::ssize(stamps) < order.time.count;
             at += 8 * order.timeStride) {
            stamps.push_back(all.at<double>(at) / 1000);
        }
    }
    return stamps;
}

StoredImage readNd2(const ReadJob& job) {
    const auto chunks = std::make_shared<const Nd2Chunks>(job.bytes);
    const TagTree attributes = chunks->metadata("ImageAttributes");
    const Nd2Frames frames(job.bytes, chunks, attributes);
    std::int64_t present = 0;
    while (present < attributes["uiSequenceCount"].count() &&
           chunks->has("ImageDataSeq|" + std::to_string(present) + "!")) {
        ++present;
    }
    frames.pixelsOf(0);
    requireSound(present > 0);
    StoredImage stored;
    const Nd2Order order(nd2Loops(chunks->metadata("ImageMetadata"), present, stored.warnings));
    const ImageInfo& one = frames.info();
    stored.info =
        ArrayShape{"xyzct", {one.size[0], one.size[1], order.depth.count, one.channels, order.time.count}}.info(
            one.type);
    stored.info.chunk = one.chunk;
    std::vector<Scene> scenes;
    scenes.reserve(order.scenes.size());
    for (const auto& scene : order.scenes) {
        scenes.push_back({scene.second, describeShape(stored.info)});
    }
    const std::int64_t first = order.scenes[chosenScene(scenes, job.options.part)].first;

    const TagTree picture = chunks->metadata("ImageMetadataSeq", "|0!");
    const double pixel = picture["bCalibrated"].number != 0 ? picture["dCalibration"].number : 0;
    const double aspect = picture["dAspect"].number > 0 ? picture["dAspect"].number : 1;
    setSpacing(stored, {pixel, pixel * aspect, order.depth.step}, Unit::Micrometre);
    if (picture["ePictureXAxis"].number == 2 || picture["ePictureYAxis"].number == 2) {
        stored.warnings.emplace_back("this is a line scan: one axis of its pictures is time, and no length");
    }
    setTimeStep(stored, nd2Stamps(*chunks, order, first), order.time.step);
    const auto readPlane = [frames, first, time = order.timeStride, depth = order.depthStride,
                            components = takeNd2Channels(picture, stored.info)](Frame frame, const Region& region,
                                                                                const Progress& /*progress*/) {
        return frames.read(first + frame.time * time + region.start[2] * depth, components.at(frame.channel), region);
    };
    stored.read = readByConcurrentPlanes(one.type, readPlane);
    return stored;
}

}  // namespace

Format nd2Format() {
    return {.name = "Nikon ND2", .extensions = {".nd2"}, .read = readNd2, .recognises = startsAsNd2};
}

}  // namespace voxlens
