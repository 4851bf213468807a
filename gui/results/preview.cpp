#include "gui/results/preview.h"

#include <QElapsedTimer>
#include <QPointer>
#include <QTimer>
#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "compute/ops/display.h"
#include "gui/document/aspects.h"
#include "gui/document/layer_images.h"
#include "gui/results/sampling.h"

namespace voxlens::gui {
namespace {

/// After this long without a picture, work for an earlier request is dropped rather than finished.
constexpr std::int64_t previewPatienceMs = 700;

}  // namespace

Preview::Preview(Document& document, Worker& worker, std::int64_t byteLimit)
    : document_(document),
      byteLimit_(byteLimit),
      lane_(worker, Worker::Lane::Preview),
      marks_(document, worker, byteLimit, panes_) {
    connect(&document, &Document::layersChanged, this, &Preview::refresh);
    connect(&document, &Document::pipelineChanged, this, &Preview::refresh);
    connect(&document, &Document::viewChanged, this, &Preview::refresh);
}

void Preview::setPane(int plane, const Pane& pane) {
    panes_.at(plane) = pane;
    QTimer::singleShot(0, this, &Preview::refresh);  // The other panes change in the same layout pass.
}

void Preview::setPaused(bool paused) {
    paused_ = paused;
    lane_.cancel();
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
    marks_.refresh();
    if (const Ruler* ruler = view.ruler()) {
        key += keyOf(ruler->from) + keyOf(ruler->to) + keyOf({view.channel, view.time, ruler->third.has_value()}) +
               ruler->tilt.appliedTo(shown, false).key();
    }
    if (paused_ || key == lane_.key()) {
        return;
    }
    // A slice across the rows of a file on disk takes far longer than the first, which a moving slider should not wait
    // for.
    const bool huge = shown.info().region().voxelCount() > byteLimit_ / bytesOf(shown.info().type);
    const bool otherSteps = std::exchange(submittedSteps_, shown.key()) != shown.key();
    if ((huge && partlyDelivered_) || (otherSteps && lane_.waitedMs() > previewPatienceMs)) {
        lane_.cancel();
        partlyDelivered_ = false;
    }
    lane_.submit(key,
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
                         done[request.plane] = request.fulfil(engine, byteLimit, true, part);
                         if ((huge || timer.elapsed() > 150) && done.size() < requests.size()) {
                             deliver(self, [this, publish, done, key, huge] {
                                 partlyDelivered_ = true;
                                 publish(done);
                                 if (huge && lane_.busy() && lane_.key() != key) {  // A later request waits.
                                     lane_.cancel();
                                     refresh();
                                 }
                             });
                         }
                     }
                     Profile profile;
                     if (const Ruler* ruler = view.ruler(); ruler != nullptr && !ruler->third) {
                         const auto along = [&](const Pipeline& pipeline) {
                             return trace(engine, ruler->tilt.appliedTo(pipeline, false),
                                          chosenFrame(pipeline.info(), view), *ruler, progress.part(1, 1));
                         };
                         profile = {ruler->length(shown.info().geometry), along(before), along(shown)};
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
