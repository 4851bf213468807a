#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "gui/results/measured_voxels.h"
#include "gui/results/volume_request.h"

namespace voxlens::gui {

/// Statistics and volumes for one place of a moving slider, in tens of milliseconds: exact where that is quick enough,
/// else estimates. It runs on the worker's thread.
///
/// Estimates come from a few layers of the exact result. Where too few could be had in time to show a shape, as with
/// wide filters, the 3D view gets the same steps on a coarser grid instead.
struct LiveUpdate {
    std::optional<MeasuredVoxels> measuredVoxels{};
    std::vector<VolumeRequest> volumes{};
    VolumeLimits limits{};
    double expectedMs = 0;    ///< What exact statistics are likely to take.
    bool mayEstimate = true;  ///< Samples of an image on disk take too long to be worth it.

    struct Figures {
        std::string key;
        Statistics statistics;
        bool estimate = false;
        double milliseconds = 0;  ///< That they took, interruptions apart.
    };

    /// Each listener is called as soon as there is something for it.
    void run(Engine& engine, const Progress& progress, const std::function<void(const Figures&)>& measured,
             const std::function<void(DisplayVolume::Part, const DisplayVolumePtr&)>& encoded) const;
};

}  // namespace voxlens::gui
