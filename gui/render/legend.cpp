#include "gui/render/legend.h"

#include "gui/display/wording.h"
#include "gui/document/aspects.h"
#include "gui/document/layer_images.h"
#include "gui/render/annotations.h"

namespace voxlens::gui {
namespace {

/// What the values of a stage of one channel are.
QString valuesTitleOf(const Document& document, const Pipeline& stage) {
    if (stage.lastStage() == 0) {
        return "Value";
    }
    const Operation& operation = document.steps()[stage.lastStage() - 1].operation();
    return operation.givesLengths ? qt(operation.title) + " (" + unitText(stage.info().geometry.unit) + ')' : "Value";
}

}  // namespace

std::vector<ColourBar> colourBarsOf(const Document& document, bool volumeOnly) {
    std::vector<ColourBar> bars;
    if (const auto colours = document.objectColours(document.tabulatedLayer())) {
        bars.push_back({colours->title, {colours->levels, ObjectColours::map}});
    }
    // The other modes light and blend the colours until they no longer tell a value.
    const RenderMode mode = document.rendering().mode;
    if (volumeOnly &&
        (!solidLayersOf(document).empty() || (mode != RenderMode::Painted && mode != RenderMode::Maximum))) {
        return bars;
    }
    const Aspect aspect = volumeOnly ? Aspect::Result : adjustedAspect(document);
    const Pipeline& stage = pipelineOf(document, aspect);
    const ImageInfo& info = stage.info();
    if (info.content == Content::Intensity && !isColour(info) &&
        layerOf(document, aspect == Aspect::Before ? Layer::beforeId : Layer::resultId)->visible) {
        const std::vector<int> channels = volumeOnly && mode == RenderMode::Painted
                                              ? std::vector{chosenFrame(info, document.view()).channel}
                                              : shownChannels(info, document.view());
        const std::vector<ChannelStyle> styles = stylesOf(document, aspect, info, channels);
        for (std::size_t index = 0; index < channels.size(); ++index) {
            const QString title = aspect == Aspect::Difference ? "After − before"
                                  : info.channels > 1          ? channelTitle(info, channels[index])
                                                               : valuesTitleOf(document, stage);
            if (!info.isAlpha(channels[index])) {
                bars.push_back({title, styles[index]});
            }
        }
    }
    for (const Layer& layer : document.layers()) {
        const NodePtr& image = document.imageOf(layer).node;
        if (!volumeOnly && !layer.isBuiltIn() && layer.visible && image && image->info.channels == 1 &&
            !hasObjects(document, layer)) {
            bars.push_back({titleOf(document, layer), stylesOf(layer, 1).front()});
        }
    }
    return bars;
}

void drawChannelNames(QPainter& painter, const QRectF& area, const Document& document) {
    const Aspect aspect = adjustedAspect(document);
    const ImageInfo& info = pipelineOf(document, aspect).info();
    if (info.content != Content::Intensity || isColour(info) ||
        (info.channels == 1 && info.acquisition.channel(0).name.empty())) {
        return;
    }
    const std::vector<int> channels = shownChannels(info, document.view());
    const std::vector<ChannelStyle> styles = stylesOf(document, aspect, info, channels);
    QRectF line = area;
    for (std::size_t index = 0; index < channels.size(); ++index) {
        if (!info.isAlpha(channels[index])) {
            const QString name = painter.fontMetrics().elidedText(channelTitle(info, channels[index]).simplified(),
                                                                  Qt::ElideRight, qRound(area.width() / 2));
            drawBadge(painter, line, Qt::AlignLeft | Qt::AlignTop, name,
                      QColor(styles[index].colours().back()).lighter(125));
            line.setTop(line.top() + painter.fontMetrics().height() + 8);
        }
    }
}

}  // namespace voxlens::gui
