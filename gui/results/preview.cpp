#include "gui/results/preview.h"

#include <QElapsedTimer>
#include <QPointer>
#include <QTimer>
#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "compute/ops/display.h"
#include "gui/document/layers.h"
#include "gui/results/sampling.h"

namespace voxlens::gui {
namespace {

/// After this long without a picture, work for an earlier request is dropped rather than finished.
constexpr std::int64_t previewPatienceMs = 700;

struct TileRequest {
    Pipeline pipeline;
    int time = 0;
    int normal = 2;
    Region slab;
    Tile tile;  ///< Without its planes.
    TilePtr known;
    std::uint32_t chosenLabel = 0;

    TilePtr fulfil(Engine& engine, std::int64_t byteLimit, bool mayUseLevels, const Progress& progress) const {
        const Sampler sampler{pipeline, byteLimit, mayUseLevels};
        const bool averaged = sampler.usesLevel(slab, tile.stride);
        if (known && known->key == tile.key && known->region == tile.region && known->averaged == averaged) {
            return known;
        }
        auto filled = std::make_shared<Tile>(tile);
        filled->averaged = averaged;
        const NodePtr plane = sampler.sample(slab, tile.stride, normal);
        // The host is slow to gather a slice across the rows of an image.
        const bool dense = productOf(plane->info.size) == slab.voxelCount() && !averaged &&
                           slab.voxelCount() * bytesOf(plane->info.type) <= byteLimit &&
                           !(normal == 0 && pipeline.unchangedInput());
        for (const int channel : tile.channels) {
            const Progress part = progress.share(filled->planes.size(), tile.channels.size());
            filled->planes.push_back(dense ? engine.compute(pipeline, {channel, time}, slab, part)
                                           : engine.compute(*plane, {{channel, time}, plane->info.region()}, part));
        }
        if (pipeline.info().content != Content::Intensity) {
            filled->outlines =
                engine.compute(*outlinesNode(plane, labelColourCount, chosenLabel),
                               {{tile.channels.front(), time}, plane->info.region()}, progress.part(1, 1));
        }
        return filled;
    }
};

TileRequest tileRequest(const Pipeline& pipeline, const ViewState& view, const SliceMapping& mapping, TilePtr known) {
    const ImageInfo& info = pipeline.info();
    const int normal = mapping.axes().normal;
    const int time = chosenFrame(info, view).time;
    const Region region = mapping.visible();
    const Region slab = region.slab(normal, region.start[normal] - view.slab / 2, view.slab).intersected(info.region());
    const std::vector<int> channels = shownChannels(info, view);
    const std::uint32_t chosen = info.content == Content::Labels ? view.chosenLabel : 0;
    const std::string key = pipeline.key() + keyOf({channels.front(), std::ssize(channels), time}) +
                            keyOf(mapping.stride()) + std::to_string(view.slab) +
                            keyOf({static_cast<int>(info.content), chosen, 0});
    return {pipeline, time, normal, slab, {key, region, mapping.stride(), channels, {}}, std::move(known), chosen};
}

struct SliceRequest {
    int plane;
    TileRequest result;
    TileRequest before;
    bool difference;

    std::string key() const {
        return result.tile.key + before.tile.key + keyOf(result.tile.region.start) + keyOf(result.tile.region.size) +
               (difference ? "difference" : "");
    }

    Slice fulfil(Engine& engine, std::int64_t byteLimit, const Progress& progress) const {
        Slice slice{key(), result.pipeline.key(), result.pipeline.info(), before.pipeline.info(), {}, {}, {}};
        // Once there are steps, both sides of a comparison are single voxels.
        slice.result = result.fulfil(engine, byteLimit, true, progress.part(0, 0.95));
        slice.before = before.tile.key == result.tile.key
                           ? slice.result
                           : before.fulfil(engine, byteLimit, false, progress.part(0.95, 1));
        if (difference) {
            slice.difference = std::make_shared<Tile>(differenceOf(*slice.result, *slice.before));
        }
        return slice;
    }
};

SliceRequest sliceRequest(const Document& document, int plane, const Pane& pane, const Slice& known) {
    const ViewState& view = document.view();
    const SliceMapping mapping(document.shown().info(), view, plane, pane);
    return {plane, tileRequest(document.shown(), view, mapping, known.result),
            tileRequest(document.before(), view, mapping, known.before), adjustedLayer(document) == Layer::Difference};
}

}  // namespace

std::string keyOf(const Index3& index) {
    return " " + std::to_string(index[0]) + "," + std::to_string(index[1]) + "," + std::to_string(index[2]) + " ";
}

Preview::Preview(Document& document, Worker& worker, std::int64_t byteLimit)
    : document_(document), byteLimit_(byteLimit), line_(worker, Worker::Lane::Preview) {
    connect(&document, &Document::pipelineChanged, this, &Preview::refresh);
    connect(&document, &Document::viewChanged, this, &Preview::refresh);
}

void Preview::setPane(int plane, const Pane& pane) {
    panes_.at(plane) = pane;
    QTimer::singleShot(0, this, &Preview::refresh);  // The other panes change in the same layout pass.
}

void Preview::setPaused(bool paused) {
    paused_ = paused;
    line_.cancel();
    refresh();
}

void Preview::refresh() {
    const ViewState& view = document_.view();
    const Pipeline& shown = document_.shown();
    std::vector<SliceRequest> requests;
    std::string key = shown.key();
    for (int plane = 0; plane < (isVolume(shown.info()) ? planeCount : 1); ++plane) {
        if (!panes_[plane].size.isEmpty()) {
            wantedKeys_[plane] =
                requests.emplace_back(sliceRequest(document_, plane, panes_[plane], slices_[plane])).key();
            key += wantedKeys_[plane];
        }
    }
    // Planes that lie in one piece in a file come first, so that a volume read on demand shows something soon.
    std::ranges::sort(requests, std::greater(), [](const SliceRequest& request) { return request.result.normal; });
    if (view.ruler) {
        key += keyOf(view.ruler->from) + keyOf(view.ruler->to) + keyOf({view.channel, view.time, 0});
    }
    if (paused_ || key == line_.key()) {
        return;
    }
    // A slice across the rows of a file on disk takes far longer than the first, which a moving slider should not wait
    // for.
    const bool huge = shown.info().region().voxelCount() > byteLimit_ / bytesOf(shown.info().type);
    const bool otherSteps = std::exchange(submittedSteps_, shown.key()) != shown.key();
    if ((huge && partlyDelivered_) || (otherSteps && line_.waitedMs() > previewPatienceMs)) {
        line_.cancel();
        partlyDelivered_ = false;
    }
    line_.submit(key,
                 [this, self = QPointer<QObject>(this), key, requests, view, shown, huge, before = document_.before(),
                  byteLimit = byteLimit_](Engine& engine, const Progress& progress) -> Delivery {
                     QElapsedTimer timer;
                     timer.start();
                     std::map<int, Slice> done;
                     const auto publish = [this, shown](const std::map<int, Slice>& slices) {
                         for (const auto& [plane, slice] : slices) {
                             slices_[plane] = slice;
                         }
                         pipelineKey_ = shown.key();
                         emit changed();
                     };
                     for (const SliceRequest& request : requests) {
                         const Progress part = progress.share(done.size(), requests.size());
                         done[request.plane] = request.fulfil(engine, byteLimit, part);
                         if ((huge || timer.elapsed() > 150) && done.size() < requests.size()) {
                             deliver(self, [this, publish, done, key, huge] {
                                 partlyDelivered_ = true;
                                 publish(done);
                                 if (huge && line_.busy() && line_.key() != key) {  // A later request waits.
                                     line_.cancel();
                                     refresh();
                                 }
                             });
                         }
                     }
                     Profile profile;
                     if (view.ruler) {
                         const auto along = [&](const Pipeline& pipeline) {
                             return trace(engine, pipeline, chosenFrame(pipeline.info(), view), *view.ruler,
                                          progress.part(1, 1));
                         };
                         profile = {view.ruler->length(shown.info().geometry), along(before), along(shown)};
                     }
                     return [this, publish, done, profile, device = engine.device().name] {
                         device_ = device;
                         profile_ = profile;
                         partlyDelivered_ = false;
                         publish(done);
                     };
                 });
}

}  // namespace voxlens::gui
