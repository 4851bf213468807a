#pragma once

#include "compute/pipeline/engine.h"
#include "gui/results/measured_voxels.h"

namespace voxlens::gui {

/// The mean of some voxels at each time point. It can be found on the worker's thread.
struct TimeCourse {
    MeasuredVoxels measuredVoxels;  ///< Its time point does not matter.
    std::vector<double> means{};    ///< NaN where no voxel counts.

    /// Of the region of interest or, without one, of the voxel at the crosshair. Under objects it takes their
    /// intensities.
    static TimeCourse wantedBy(const Document& document);

    std::string key() const { return "course " + measuredVoxels.key(); }
    void find(Engine& engine, const Progress& progress);
};

}  // namespace voxlens::gui
