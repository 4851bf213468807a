#pragma once

#include "compute/image/image.h"
#include "compute/image/table.h"

namespace voxlens {

/// Where objects are looked for. The labels are read in slabs of about `slabVoxels`.
struct LabelSource {
    ImagePtr image;
    Frame frame;
    Region region;
    std::int64_t slabVoxels;
};

// Each throws Error unless the labels are whole numbers.

/// A row for each non-zero label, by rising label; docs/operations.md has the columns. `intensity` is on the same grid,
/// or null.
Table measureObjects(const LabelSource& labels, const ImageSource* intensity, const Progress& progress = {});

/// How many rows that table has.
std::int64_t countObjects(const LabelSource& labels, const Progress& progress = {});

}  // namespace voxlens
