#pragma once

#include "compute/pipeline/step.h"

namespace voxlens::gui {

/// Whether the operation's parameters describe a box of voxels.
bool takesRegion(const Operation& operation);

/// Gives such a step `box`. On each axis, its first position parameter is the start and its second the count.
void setRegion(Step& step, const Region& box);

}  // namespace voxlens::gui
