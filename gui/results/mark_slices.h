#pragma once

#include "gui/document/document.h"
#include "gui/results/tile_request.h"
#include "gui/results/worker_lane.h"

namespace voxlens::gui {

/// Keeps the visible part of a document's marks up to date. They come before everything else, as the brush paints them.
class MarkSlices : public QObject {
    Q_OBJECT

public:
    MarkSlices(Document& document, Worker& worker, std::int64_t byteLimit, const std::array<Pane, planeCount>& panes);

    /// Null without marks.
    const TilePtr& tile(int plane) const { return tiles_.at(plane); }
    bool busy() const { return lane_.busy(); }
    void refresh();

signals:
    void changed(int plane);

private:
    Document& document_;
    std::int64_t byteLimit_;
    const std::array<Pane, planeCount>& panes_;
    WorkerLane lane_;
    std::array<TilePtr, planeCount> tiles_;
};

}  // namespace voxlens::gui
