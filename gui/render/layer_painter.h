#pragma once

#include <QPainter>

#include "gui/results/slice_request.h"

namespace voxlens::gui {

/// Draws a document's layers in one plane, and keeps their pictures until a tile or its colours change.
class LayerPainter {
public:
    /// With `alone`, only the layer that is compared side by side.
    LayerPainter(const Document& document, int plane, bool alone) : document_(document), plane_(plane), alone_(alone) {}

    /// `marks` are the scribbles, or null.
    void draw(QPainter& painter, const Pane& pane, const Slice& slice, const TilePtr& marks);

private:
    struct Picture {
        TilePtr tile;
        std::vector<ChannelStyle> styles{};  ///< None for objects.
        LabelStyle labels{};
        bool clearsLow = false;
        QImage image{};
    };

    bool isSeen(const Slice& slice, const Layer& layer) const;
    void drawLayer(QPainter& painter, const SliceMapping& mapping, const Slice& slice, const Layer& layer);
    void drawTile(QPainter& painter, const SliceMapping& mapping, int id, const Picture& wanted);

    const Document& document_;
    int plane_;
    bool alone_;
    std::map<int, Picture> pictures_;
};

}  // namespace voxlens::gui
