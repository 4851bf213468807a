#include "gui/results/results.h"

#include <span>
#include <utility>

#include "gui/document/layers.h"

namespace voxlens::gui {
namespace {

/// The steps up to a stage without their numbers: what stays the same while a slider moves.
std::string outlineOf(const Document& document, std::size_t stage) {
    std::string outline = std::to_string(document.image()->serial());
    for (const Step& step : std::span(document.steps()).first(stage)) {
        outline += step.enabled ? step.operation().name : "";
        for (const Parameter& parameter : step.operation().parameters) {
            const auto* choice = std::get_if<std::string>(&step.value(parameter.name));
            outline += choice != nullptr                          ? *choice
                       : parameter.kind == Parameter::Kind::Stage ? formatValue(step.value(parameter.name))
                                                                  : "";
        }
    }
    return outline;
}

bool sharesContrast(const ImageInfo& info) {
    return info.channels > 1 && contrastChannel(info, 1) == 0;
}

}  // namespace

Results::Results(Document& document, Worker& worker, std::int64_t byteLimit)
    : document_(document), preview_(document, worker, byteLimit), survey_(document, preview_, worker, byteLimit) {
    connect(&preview_, &Preview::changed, this, &Results::followValues);
    connect(&survey_, &Survey::changed, this, &Results::followValues);
    connect(&document, &Document::gestureEnded, this, &Results::followValues);
    connect(&preview_.line(), &JobLine::failed, this, &Results::failed);
    connect(&survey_, &Survey::failed, this, &Results::failed);
    connect(&document, &Document::pipelineChanged, this, [this] { setPaused(false); });
}

void Results::setPaused(bool paused) {
    if (std::exchange(paused_, paused) != paused) {
        preview_.setPaused(paused);
        survey_.setPaused(paused);
        emit pausedChanged();
    }
}

void Results::fitContrast() {
    const Layer layer = adjustedLayer(document_);
    const ImageInfo& info = pipelineOf(document_, layer).info();
    const int channel = contrastChannel(info, chosenFrame(info, document_.view()).channel);
    const Statistics* whole = wholeStatisticsOf(layer, channel);
    if (const auto spread = whole != nullptr ? spreadOf(*whole) : spreadInSight(layer, channel)) {
        document_.changeContrast(channel, [&](ContrastMemory& memory) { memory.refit(layer, *spread); });
    }
}

void Results::followValues() {
    for (const Layer layer : {Layer::Before, Layer::Result, Layer::Difference}) {
        const ImageInfo& info = pipelineOf(document_, layer).info();
        const bool used = layer == Layer::Before || layer == adjustedLayer(document_);
        for (const int channel : used ? shownChannels(info, document_.view()) : std::vector<int>()) {
            followLayer(layer, contrastChannel(info, channel));
        }
    }
}

void Results::followLayer(Layer layer, int channel) {
    const Pipeline& pipeline = pipelineOf(document_, layer);
    const ImageInfo& info = pipeline.info();
    Followed& followed = followed_[{layer, channel}];
    const Followed now{outlineOf(document_, pipeline.lastStage()),
                       pipeline.key() + std::to_string(document_.view().time)};
    const bool reshaped = now.outline != followed.outline;
    if (!reshaped && (document_.inGesture() || now.key == followed.key)) {
        return;
    }
    // The slices give a first guess. After that only whole frames count, where there will be any.
    const bool surveyed =
        layer != Layer::Difference && !sharesContrast(info) && channel == chosenFrame(info, document_.view()).channel;
    const Statistics* whole = wholeStatisticsOf(layer, channel);
    std::optional<Spread> spread;
    if (whole != nullptr) {
        spread = spreadOf(*whole);
    } else if (reshaped || !surveyed) {
        spread = spreadInSight(layer, channel);
    }
    if (!spread) {
        return;
    }
    if (sharesContrast(info) && info.type == VoxelType::UInt8 && layer != Layer::Difference) {
        spread = {0, 128, 255};  // A photograph is shown as it is.
    }
    followed = {now.outline, whole != nullptr || !surveyed ? now.key : ""};
    const bool mayCentre = pipeline.lastStage() > 0 || isFloat(info.type);
    document_.changeContrast(channel, [&](ContrastMemory& memory) { memory.follow(layer, *spread, mayCentre); });
}

std::optional<Spread> Results::spreadInSight(Layer layer, int channel) const {
    std::vector<Volume> planes;
    for (int plane = 0; plane < planeCount; ++plane) {
        const TilePtr& tile = preview_.slice(plane).tile(layer);
        if (!tile || !preview_.isCurrent(plane) || preview_.pipelineKey() != document_.shown().key()) {
            continue;
        }
        for (std::size_t index = 0; index < tile->planes.size(); ++index) {
            if (contrastChannel(pipelineOf(document_, layer).info(), tile->channels[index]) == channel) {
                planes.push_back(tile->planes[index]);
            }
        }
    }
    return planes.empty() ? std::nullopt : std::optional(spreadOf(planes));
}

const Statistics* Results::wholeStatisticsOf(Layer layer, int channel) const {
    const Pipeline& pipeline = pipelineOf(document_, layer);
    if (layer == Layer::Difference || sharesContrast(pipeline.info())) {
        return nullptr;
    }
    return survey_.wholeStatistics(pipeline, {channel, chosenFrame(pipeline.info(), document_.view()).time});
}

}  // namespace voxlens::gui
