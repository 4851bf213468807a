#pragma once

#include <QPainter>

#include "gui/display/colour_bar.h"
#include "gui/document/document.h"

namespace voxlens::gui {

/// One for each range of values that a document's slices show in colours, or with `volumeOnly` its 3D view.
std::vector<ColourBar> colourBarsOf(const Document& document, bool volumeOnly);

/// The names of the channels on show, each in its colour, in the top left of `area`. An only channel without a name has
/// none.
void drawChannelNames(QPainter& painter, const QRectF& area, const Document& document);

}  // namespace voxlens::gui
