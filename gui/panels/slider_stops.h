#pragma once

#include <vector>

#include "compute/ops/parameter.h"
#include "compute/ops/statistics.h"

namespace voxlens::gui {

/// The values at a slider's evenly spaced notches, rising. There is at least one.
using Stops = std::vector<double>;

/// The largest of 1, 2, 5, 10, 20 and so on, up and down, that is no more than `value`.
double roundStepBelow(double value);

Stops evenStops(const Range& span, double increment);

/// `increment` apart near 0, and about a tenth of the value further out, so that small sizes get most of the slider.
Stops growingStops(const Range& span, double increment);

/// Even across the bulk of an image's values, and ever wider through its outliers. The histogram must not be empty.
Stops intensityStops(const Statistics& statistics, bool wholeNumbers);

}  // namespace voxlens::gui
