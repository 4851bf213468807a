#pragma once

#include <QString>
#include <optional>
#include <vector>

#include "gui/document/document.h"

namespace voxlens::gui {

/// The pipeline whose channels a layer has.
const Pipeline& pipelineOf(const Document& document, Layer layer);

/// The frame of an image that the chosen channel and time point come to.
Frame chosenFrame(const ImageInfo& info, const ViewState& view);

/// The channels of an image that a view draws.
std::vector<int> shownChannels(const ImageInfo& info, const ViewState& view);

/// The layer that the contrast controls act on: the one whose intensities fill the views.
Layer adjustedLayer(const Document& document);

/// The channel whose contrast `channel` uses. Red, green and blue share one, which keeps their balance.
int contrastChannel(const ImageInfo& info, int channel);

/// The style of each of `channels` of a layer that `info` describes.
std::vector<ChannelStyle> stylesOf(const Document& document, Layer layer, const ImageInfo& info,
                                   const std::vector<int>& channels);

/// The style of the chosen channel of a layer.
ChannelStyle chosenStyle(const Document& document, Layer layer);

/// Sets the levels of the chosen channel of the adjusted layer.
void adjustLevels(Document& document, const Levels& levels);

/// "Input", or a step's number and title.
QString stageTitle(const Document& document, std::size_t stage);

/// The value at which the isosurface lies.
double isosurfaceLevel(const Document& document);

}  // namespace voxlens::gui
