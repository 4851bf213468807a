#pragma once

#include <QImage>

#include "compute/image/image.h"

namespace voxlens::gui {

/// The middle slice at the first time point, within `side` pixels, in the colours of its first channels.
/// Of a huge slice without a pyramid, only the centre.
QImage thumbnailOf(const ImagePtr& image, int side, const Progress& progress = {});

}  // namespace voxlens::gui
