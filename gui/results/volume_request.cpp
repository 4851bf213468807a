#include "gui/results/volume_request.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "compute/ops/display.h"
#include "gui/display/orientation.h"
#include "gui/document/layers.h"
#include "gui/results/sampling.h"

namespace voxlens::gui {
namespace {

/// Objects take twice the bytes of an image, and VTK's CPU mapper finds their gradients on one core.
constexpr std::int64_t costOfObjects = 2;

void encodeImage(Engine& engine, const NodePtr& sample, int time, DisplayVolume& volume, const Progress& progress) {
    std::vector<NodePtr> channels;
    std::vector<ValueRange> ranges;
    for (const int channel : volume.channels) {
        const ValueRange found =
            engine.range(sample, {channel, time}, progress.part(0, 0.7).share(ranges.size(), volume.channels.size()));
        const Levels levels = found.empty()            ? Levels()
                              : found.low < found.high ? Levels{found.low, found.high}
                                                       : Levels{found.low, found.low + 1 + std::abs(found.low)};
        volume.ranges.push_back(levels);
        ranges.push_back({levels.low, levels.high});
        channels.push_back(channelNode(sample, channel));
    }
    volume.size = sample->info.size;
    volume.codes = fetch(engine, codesNode(channels, ranges, DisplayVolume::topCode), {0, time}, progress.part(0.7, 1));
}

void encodeObjects(Engine& engine, const NodePtr& sample, const VolumeRequest& request, DisplayVolume& volume,
                   const Progress& progress) {
    Region box;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto voxelAt = [&](double share) { return std::llround(share * (sample->info.size[axis] - 1)); };
        box.start[axis] = voxelAt(request.clip[2 * axis]);
        box.size[axis] = std::max(voxelAt(request.clip[2 * axis + 1]) - box.start[axis], 0LL) + 1;
        volume.first[axis] = (box.start[axis] - surfaceMargin) * volume.stride[axis];
    }
    std::vector<std::uint32_t> palette;
    for (std::uint32_t label = 1; label <= labelColourCount; ++label) {
        palette.push_back(request.chosenLabel != 0 ? chosenLabelColour : labelColour(label));
    }
    const Frame frame{request.channels.front(), request.time};
    engine.keep(*sample, frame, progress.part(0, 0.5));
    volume.codes = fetch(engine, surfacesNode(sample, box, palette, request.chosenLabel), frame, progress.part(0.5, 1));
    volume.size = volume.codes.size();
}

}  // namespace

std::string VolumeRequest::key() const {
    return Signature("volume", part, pipeline.key(), channels, time, clip, chosenLabel).digest();
}

Index3 VolumeRequest::strideFor(const ImageInfo& image, std::int64_t voxelLimit) const {
    return strideWithin(image, voxelLimit / (part == DisplayVolume::Image ? std::ssize(channels) : costOfObjects));
}

DisplayVolume VolumeRequest::fulfil(Engine& engine, const VolumeLimits& limits, std::int64_t byteLimit,
                                    const Progress& progress) const {
    const ImageInfo& info = pipeline.info();
    Index3 stride = strideFor(info, std::min(limits.still, byteLimit / bytesOf(info.type)));
    if (pipeline.unchangedInput() && !pipeline.unchangedInput()->reducedLevels().empty()) {
        std::ranges::transform(stride, stride.begin(), std::bit_ceil<std::uint64_t>);
    }
    const NodePtr sample = Sampler{pipeline, byteLimit, true}.sample(info.region(), stride);
    DisplayVolume volume = fromSample(engine, sample, pointOf(stride), progress.part(0, 0.95));
    const Index3 further = limits.turning > 0 ? strideFor(sample->info, limits.turning) : Index3{1, 1, 1};
    if (productOf(further) > 1) {
        const Lattice lattice = Lattice::over(sample->info.region(), further);
        const Index3 both{stride[0] * further[0], stride[1] * further[1], stride[2] * further[2]};
        volume.draft = std::make_shared<DisplayVolume>(fromSample(
            engine, gatheredNode(sample, lattice, lattice.size, false), pointOf(both), progress.part(0.95, 1)));
    }
    return volume;
}

DisplayVolume VolumeRequest::fromSample(Engine& engine, const NodePtr& sample, const Vector3& stride,
                                        const Progress& progress) const {
    DisplayVolume volume{.key = key(),
                         .info = pipeline.info(),
                         .stride = stride,
                         .reducedTo = sample->info.size,
                         .channels = channels,
                         .styles = styles};
    if (part == DisplayVolume::Image) {
        encodeImage(engine, sample, time, volume, progress);
    } else {
        encodeObjects(engine, sample, *this, volume, progress);
    }
    return volume;
}

std::vector<VolumeRequest> volumeRequestsOf(const Document& document) {
    const ViewState& view = document.view();
    const Pipeline& shown = document.shown();
    const bool objects = document.showsOverlay();
    std::vector<VolumeRequest> requests;
    if (!isVolume(shown.info())) {
        return requests;
    }
    if (objects) {
        const Frame frame = chosenFrame(shown.info(), view);
        const VolumeRequest all{DisplayVolume::Objects,   shown, {frame.channel}, frame.time, {},
                                document.rendering().clip};
        requests.push_back(all);
        if (view.chosenLabel != 0) {
            requests.push_back(all);
            requests.back().part = DisplayVolume::ChosenObject;
            requests.back().chosenLabel = view.chosenLabel;
        }
    }
    // The 3D view has no difference to show, so it keeps the contrast that the result last had.
    const Layer layer = objects ? Layer::Before : Layer::Result;
    const Pipeline& image = pipelineOf(document, layer);
    const ImageInfo& info = image.info();
    if (info.content == Content::Intensity && (!objects || document.rendering().imageAround)) {
        std::vector<int> channels = shownChannels(info, view);
        std::erase_if(channels, [&](int channel) { return info.isAlpha(channel); });
        if (objects || channels.empty()) {
            channels = {chosenFrame(info, view).channel};
        }
        channels.resize(std::min(channels.size(), DisplayVolume::channelLimit));
        requests.push_back({DisplayVolume::Image, image, channels, chosenFrame(info, view).time,
                            stylesOf(document, layer, info, channels)});
    }
    return requests;
}

}  // namespace voxlens::gui
