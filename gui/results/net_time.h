#pragma once

#include <cmath>
#include <functional>
#include <optional>

#include "compute/image/progress.h"

namespace voxlens::gui {

/// Runs `work`, and gives its time in milliseconds without that of the jobs that interrupted it.
/// Past `limitMs` it stops the work and gives nothing.
std::optional<double> netTimeOf(const std::function<void(const Progress&)>& work, const Progress& progress,
                                double limitMs = INFINITY);

}  // namespace voxlens::gui
