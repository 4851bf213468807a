#include "gui/results/mark_slices.h"

namespace voxlens::gui {

MarkSlices::MarkSlices(Document& document, Worker& worker, std::int64_t byteLimit,
                       const std::array<Pane, planeCount>& panes)
    : document_(document), byteLimit_(byteLimit), panes_(panes), lane_(worker, Worker::Lane::Brush) {
    connect(&document, &Document::marksChanged, this, &MarkSlices::refresh);
}

void MarkSlices::refresh() {
    const NodePtr& marks = document_.marks();
    std::map<int, TileRequest> requests;
    std::string key;
    for (int plane = 0; plane < planeCount; ++plane) {
        if (marks && !panes_[plane].size.isEmpty() && (plane == 0 || isVolume(marks->info))) {
            const SliceMapping mapping(marks->info, document_.view(), plane, panes_[plane]);
            key +=
                requests.emplace(plane, tileRequest(Pipeline(marks), {0}, 0, document_.view(), mapping, tiles_[plane]))
                    .first->second.key();
        } else if (std::exchange(tiles_[plane], nullptr)) {
            emit changed(plane);
        }
    }
    if (requests.empty()) {
        lane_.cancel();
    } else if (key != lane_.key()) {
        lane_.submit(key,
                     [this, requests, byteLimit = byteLimit_](Engine& engine, const Progress& progress) -> Delivery {
                         std::map<int, TilePtr> done;
                         for (const auto& [plane, request] : requests) {
                             done[plane] = request.fulfil(engine, byteLimit, false, progress);
                         }
                         return [this, done] {
                             for (const auto& [plane, tile] : done) {
                                 if (std::exchange(tiles_.at(plane), tile) != tile) {
                                     emit changed(plane);
                                 }
                             }
                         };
                     });
    }
}

}  // namespace voxlens::gui
