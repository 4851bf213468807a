#pragma once

#include <limits>

#include "io/storage/stored_image.h"

namespace voxlens {

/// Of the finite values in all frames; `low` exceeds `high` when there is none.
struct ValueRange {
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();
    bool whole = true;  ///< Every value is a finite whole number.

    /// Whether `type` holds every value exactly; false for floating-point types unless the values are whole.
    bool fits(VoxelType type) const;
};

ValueRange valueRangeOf(const StoredImage& image, std::int64_t blockBytes, const Progress& progress);

/// The image as value · scale + shift, taken to the nearest value of `type`. It converts as it is read.
StoredImage converted(StoredImage image, VoxelType type, double scale = 1, double shift = 0);

}  // namespace voxlens
