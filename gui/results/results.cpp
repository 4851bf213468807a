#include "gui/results/results.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "gui/document/aspects.h"
#include "gui/document/layer_images.h"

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

/// Not for integers of the input's own type, such as a dilated CT: their zero is a value like any other.
bool mayCentre(const Pipeline& pipeline) {
    return isFloat(pipeline.info().type) || pipeline.info().type != pipeline.upTo(0).info().type;
}

bool sharesContrast(const ImageInfo& info) {
    return info.channels > 1 && contrastChannel(info, 1) == 0;
}

}  // namespace

Results::Results(Document& document, Worker& worker, std::int64_t byteLimit)
    : document_(document), preview_(document, worker, byteLimit), wholeFrame_(document, preview_, worker, byteLimit) {
    connect(&preview_, &Preview::changed, this, &Results::followValues);
    connect(&wholeFrame_, &WholeFrameResults::changed, this, &Results::followValues);
    connect(&preview_, &Preview::changed, this, &Results::fitLayers);
    connect(&document, &Document::layersChanged, this, &Results::fitLayers, Qt::QueuedConnection);
    connect(&document, &Document::gestureEnded, this, &Results::followValues);
    connect(&preview_.lane(), &WorkerLane::failed, this, &Results::failed);
    connect(&wholeFrame_, &WholeFrameResults::failed, this, &Results::failed);
    connect(&document, &Document::pipelineChanged, this, [this] { setPaused(false); });
}

void Results::setPaused(bool paused) {
    if (std::exchange(paused_, paused) != paused) {
        preview_.setPaused(paused);
        wholeFrame_.setPaused(paused);
        emit pausedChanged();
    }
}

void Results::fitContrast() {
    const Aspect aspect = adjustedAspect(document_);
    const ImageInfo& info = pipelineOf(document_, aspect).info();
    const int channel = contrastChannel(info, chosenFrame(info, document_.view()).channel);
    const Statistics* whole = wholeStatisticsOf(aspect, channel);
    if (const auto spread = whole != nullptr ? spreadOf(*whole) : spreadInSight(aspect, channel)) {
        followed_[{aspect, channel}].expected.reset();
        document_.changeContrast(channel, [&](ContrastMemory& memory) { memory.refit(aspect, *spread); });
    }
}

void Results::fitLayers() {
    for (const Layer& layer : Layers(document_.layers())) {
        const NodePtr image = document_.imageOf(layer).node;
        if (layer.isBuiltIn() || !image || hasObjects(document_, layer) ||
            layer.fittedTo.value_or(image->key) == image->key) {
            continue;
        }
        std::vector<Volume> planes;
        for (int plane = 0; plane < planeCount; ++plane) {
            if (const TilePtr tile = preview_.slice(plane).tileOf(layer.id); tile && preview_.isCurrent(plane)) {
                planes.insert(planes.end(), tile->planes.begin(), tile->planes.end());
            }
        }
        if (!planes.empty()) {
            changeLayer(document_, layer.id, [&](Layer& fitted) {
                fitted.levels = levelsFor(spreadOf(planes), layer.map == ColourMap::Diverging);
                fitted.fittedTo = image->key;
            });
        }
    }
}

void Results::followValues() {
    for (const Aspect aspect : {Aspect::Before, Aspect::Result, Aspect::Difference}) {
        const ImageInfo& info = pipelineOf(document_, aspect).info();
        const bool used = aspect == Aspect::Before || aspect == adjustedAspect(document_);
        for (const int channel : used ? shownChannels(info, document_.view()) : std::vector<int>()) {
            followAspect(aspect, contrastChannel(info, channel));
        }
    }
}

void Results::followAspect(Aspect aspect, int channel) {
    const Pipeline& pipeline = pipelineOf(document_, aspect);
    const ImageInfo& info = pipeline.info();
    Followed& followed = followed_[{aspect, channel}];
    const std::string outline = outlineOf(document_, pipeline.lastStage());
    const std::string key = pipeline.key() + std::to_string(document_.view().time);
    const bool reshaped = outline != followed.outline;
    if (!reshaped) {
        trackSlices(aspect, channel);
        if (document_.inGesture() || key == followed.key || document_.contrast(aspect, channel).isSetByUser()) {
            return;
        }
    }
    // The slices give a first guess. After that only whole frames count, where there will be any.
    const bool wholeComes =
        aspect != Aspect::Difference && !sharesContrast(info) && channel == chosenFrame(info, document_.view()).channel;
    const Statistics* whole = wholeStatisticsOf(aspect, channel);
    std::optional<Spread> spread;
    if (whole != nullptr) {
        spread = spreadOf(*whole);
    } else if (reshaped || !wholeComes) {
        spread = spreadInSight(aspect, channel);
    }
    if (!spread) {
        return;
    }
    if (sharesContrast(info) && info.type == VoxelType::UInt8 && aspect != Aspect::Difference) {
        spread = {0, 128, 255};  // A photograph is shown as it is.
    }
    followed = {outline, whole != nullptr || !wholeComes ? key : ""};
    document_.changeContrast(channel, [&](ContrastMemory& memory) {
        if (reshaped) {
            memory.release(aspect);
        }
        memory.follow(aspect, *spread, mayCentre(pipeline));
    });
    trackSlices(aspect, channel);
}

/// Changes the contrast as the same slices have changed from one value of a slider to the next.
void Results::trackSlices(Aspect aspect, int channel) {
    Followed& followed = followed_[{aspect, channel}];
    const std::vector<TilePtr> tiles = newestTiles(aspect);
    // The first slices to compare with have to be of the steps that the contrast was chosen for.
    const bool outdated = followed.steps.empty() && preview_.pipelineKey() != document_.shown().key();
    if (outdated || preview_.isPartial() || std::exchange(followed.tiles, tiles) == tiles) {
        return;
    }
    const std::optional<Spread> spread = spreadInTiles(aspect, channel);
    if (!spread || spread->high <= spread->low) {
        return;
    }
    std::string places = keyOf({document_.view().time, document_.view().slab, 0});
    for (const TilePtr& tile : tiles) {
        places += keyOf(tile->region.start) + keyOf(tile->region.size) + keyOf(tile->stride);
    }
    const Spread earlier = std::exchange(followed.inSight, *spread);
    const bool otherSteps = std::exchange(followed.steps, preview_.pipelineKey()) != preview_.pipelineKey();
    const Contrast contrast = document_.contrast(aspect, channel);
    if (std::exchange(followed.places, places) != places || !otherSteps || contrast.isSetByUser()) {
        return;
    }
    const Spread expected = carriedOver(followed.expected.value_or(contrast.fittedTo), earlier, *spread);
    followed.expected = expected;
    document_.changeContrast(channel, [&](ContrastMemory& memory) { memory.track(aspect, expected); });
}

std::optional<Spread> Results::spreadInSight(Aspect aspect, int channel) const {
    const bool current = preview_.pipelineKey() == document_.shown().key() &&
                         std::ranges::any_of(std::array{0, 1, 2}, [this](int plane) {
                             return preview_.slice(plane).result && preview_.isCurrent(plane);
                         });
    return current ? spreadInTiles(aspect, channel) : std::nullopt;
}

std::vector<TilePtr> Results::newestTiles(Aspect aspect) const {
    std::vector<TilePtr> tiles;
    for (int plane = 0; plane < planeCount; ++plane) {
        const Slice& slice = preview_.slice(plane);
        if (slice.tile(aspect) && slice.pipelineKey == preview_.pipelineKey()) {
            tiles.push_back(slice.tile(aspect));
        }
    }
    return tiles;
}

std::optional<Spread> Results::spreadInTiles(Aspect aspect, int channel) const {
    std::vector<Volume> planes;
    for (const TilePtr& tile : newestTiles(aspect)) {
        for (std::size_t index = 0; index < tile->planes.size(); ++index) {
            if (contrastChannel(pipelineOf(document_, aspect).info(), tile->channels[index]) == channel) {
                planes.push_back(tile->planes[index]);
            }
        }
    }
    return planes.empty() ? std::nullopt : std::optional(spreadOf(planes));
}

const Statistics* Results::wholeStatisticsOf(Aspect aspect, int channel) const {
    const Pipeline& pipeline = pipelineOf(document_, aspect);
    if (aspect == Aspect::Difference || sharesContrast(pipeline.info())) {
        return nullptr;
    }
    return wholeFrame_.statisticsOf(pipeline, {channel, chosenFrame(pipeline.info(), document_.view()).time});
}

}  // namespace voxlens::gui
