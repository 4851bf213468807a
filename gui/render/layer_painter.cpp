#include "gui/render/layer_painter.h"

#include "gui/document/aspects.h"
#include "gui/document/layer_images.h"
#include "gui/render/scene.h"

namespace voxlens::gui {
namespace {

constexpr int marksId = Slice::doubtsId - 1;

QPainter::CompositionMode compositionOf(Blending blending) {
    switch (blending) {
        case Blending::Add:
            return QPainter::CompositionMode_Plus;
        case Blending::Multiply:
            return QPainter::CompositionMode_Multiply;
        case Blending::Lighten:
            return QPainter::CompositionMode_Lighten;
        default:
            return QPainter::CompositionMode_SourceOver;
    }
}

}  // namespace

void LayerPainter::draw(QPainter& painter, const Pane& pane, const Slice& slice, const TilePtr& marks) {
    const ViewState& view = document_.view();
    const SliceMapping mapping(slice.info, view, plane_, pane);  // The size may have changed since they were computed.
    const Layer plain{Layer::beforeId};
    std::erase_if(pictures_,
                  [this](const auto& entry) { return entry.first >= 0 && layerOf(document_, entry.first) == nullptr; });
    painter.save();
    painter.setRenderHint(QPainter::SmoothPixmapTransform, view.smooth);
    if (view.peeking || view.comparison == Comparison::Split) {
        drawLayer(painter, mapping, slice, plain);
        const QRectF after(QPointF(view.peeking ? pane.size.width() : qRound(view.split * pane.size.width()), 0),
                           pane.size);
        painter.setClipRect(after);
        painter.fillRect(after, canvasColour);
    }
    for (const Layer& layer : document_.layers()) {
        if (!view.peeking && isSeen(slice, layer)) {
            const bool compared = alone_ && layer.id == view.beside && !hasObjects(document_, layer);
            Layer full = layer;
            full.opacity = compared ? 1 : layer.opacity;
            full.blending = compared ? Blending::Normal : layer.blending;
            drawLayer(painter, mapping, slice, full);
        }
    }
    if (!view.peeking && !alone_) {
        drawTile(painter, mapping, Slice::doubtsId, {view.showsDoubts ? slice.tileOf(Slice::doubtsId) : nullptr});
        drawTile(painter, mapping, marksId, {.tile = marks, .labels = {1}});
    }
    painter.restore();
}

bool LayerPainter::isSeen(const Slice& slice, const Layer& layer) const {
    const ViewState& view = document_.view();
    const bool greyBefore = layer.id == Layer::beforeId && slice.beforeInfo.content == Content::Intensity;
    const Layer* compared = view.comparison == Comparison::Beside ? layerOf(document_, view.beside) : nullptr;
    if (alone_) {
        return compared == nullptr ? layer.id == Layer::beforeId
                                   : &layer == compared || (greyBefore && hasObjects(document_, *compared));
    }
    if (layer.id != Layer::beforeId) {
        return layer.visible && (&layer != compared || layer.isBuiltIn());
    }
    const Layer& result = *layerOf(document_, Layer::resultId);
    const bool covered = slice.info.content == Content::Intensity && &layer < &result && result.visible &&
                         result.opacity == 1 && result.blending == Blending::Normal;
    return layer.visible && greyBefore && !covered && slice.before != slice.result;
}

void LayerPainter::drawLayer(QPainter& painter, const SliceMapping& mapping, const Slice& slice, const Layer& layer) {
    const Aspect aspect = layer.id == Layer::beforeId ? Aspect::Before
                          : slice.difference          ? Aspect::Difference
                                                      : Aspect::Result;
    Picture wanted{layer.isBuiltIn() ? slice.tile(aspect) : slice.tileOf(layer.id)};
    if (!wanted.tile) {
        return;
    }
    const bool objects = !wanted.tile->outlines.empty();
    if (objects) {
        wanted.labels = {layer.isBuiltIn() ? document_.view().overlayOpacity : layer.opacity, layer.outlines,
                         layer.table, document_.objectColours(layer.id)};
    } else if (layer.isBuiltIn()) {
        wanted.styles = stylesOf(document_, aspect, aspect == Aspect::Before ? slice.beforeInfo : slice.info,
                                 wanted.tile->channels);
    } else {
        wanted.styles = stylesOf(layer, wanted.tile->channels.size());
    }
    wanted.clearsLow = !objects && layer.blending == Blending::AboveLowLevel;
    painter.setOpacity(objects ? 1 : layer.opacity);
    painter.setCompositionMode(compositionOf(layer.blending));
    drawTile(painter, mapping, layer.id, wanted);
    painter.setOpacity(1);
    painter.setCompositionMode(QPainter::CompositionMode_SourceOver);
}

void LayerPainter::drawTile(QPainter& painter, const SliceMapping& mapping, int id, const Picture& wanted) {
    const PlaneAxes& axes = mapping.axes();
    if (!wanted.tile || wanted.tile->region.size[axes.normal] != 1) {
        pictures_.erase(id);
        return;
    }
    const Tile& tile = *wanted.tile;
    Picture& picture = pictures_[id];
    if (picture.tile != wanted.tile || picture.styles != wanted.styles || picture.labels != wanted.labels ||
        picture.clearsLow != wanted.clearsLow) {
        picture = wanted;
        picture.image = id == Slice::doubtsId   ? colourDoubts(tile, axes)
                        : wanted.styles.empty() ? colourLabels(tile, axes, wanted.labels)
                                                : colourTile(tile, axes, wanted.styles);
        if (wanted.clearsLow) {
            clearUpTo(wanted.styles.front().levels.low, tile, axes, picture.image);
        }
    }
    const Region& region = tile.region;
    const QSizeF covered(region.size[axes.across], region.size[axes.down]);
    painter.setTransform(mapping.transform());
    painter.drawImage(
        QRectF(QPointF(region.start[axes.across], region.start[axes.down]), covered), picture.image,
        QRectF(0, 0, covered.width() / tile.stride[axes.across], covered.height() / tile.stride[axes.down]));
    painter.resetTransform();
}

}  // namespace voxlens::gui
