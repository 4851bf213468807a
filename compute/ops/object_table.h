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
    std::int64_t sumBytes;  ///< The room for what is added up. More objects than fit take more passes.
};

// Each throws Error unless the labels are whole numbers.

/// A row for each non-zero label, by rising label; docs/operations.md has the columns. `intensity` is on the same grid,
/// or null. `take` gets the rows in one or more pieces.
void measureObjects(const LabelSource& labels, const ImageSource* intensity, const TableSink& take,
                    const Progress& progress = {});

/// How many rows that table has.
std::int64_t countObjects(const LabelSource& labels, const Progress& progress = {});

}  // namespace voxlens
