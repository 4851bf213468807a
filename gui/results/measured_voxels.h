#pragma once

#include "compute/pipeline/engine.h"
#include "gui/document/document.h"

namespace voxlens::gui {

/// Voxels to take the statistics of.
struct MeasuredVoxels {
    NodePtr image;
    Frame frame;
    Selection selection{};

    /// Equal for equal statistics.
    std::string key() const;
    Region bounds() const;
};

/// What the Statistics panel shows, within the region of interest: the shown stage or, if that has objects, the
/// intensities under them. Without intensities it is the objects' own voxels, which then are only counted.
MeasuredVoxels measuredVoxelsOf(const Document& document);

/// The same, with a selection that serves every channel and time point.
MeasuredVoxels measuredVoxelsOfEveryFrame(const Document& document);

/// The intensities in which the shown objects are measured; null if there are none.
NodePtr intensitiesOf(const Document& document);

}  // namespace voxlens::gui
