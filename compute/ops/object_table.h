#pragma once

#include "compute/image/image.h"
#include "compute/image/table.h"

namespace voxlens {

/// A row for each non-zero value of a frame of `labels`, by rising label; docs/operations.md has the columns.
/// `intensity` is on the same grid, or null. It reads slab by slab, and throws Error unless the labels are whole
/// numbers.
Table measureObjects(const ImageSource& labels, Frame frame, const ImageSource* intensity,
                     const Progress& progress = {});

}  // namespace voxlens
