#pragma once

#include <vector>

#include "compute/pipeline/engine.h"
#include "gui/document/view_state.h"

namespace voxlens::gui {

/// Takes from a frame of a result just the voxels that a display needs. For use on the worker's thread.
struct Sampler {
    Engine& engine;
    const Pipeline& pipeline;
    Frame frame;
    std::int64_t byteLimit;  ///< The most that is computed at once, however large the image.

    /// Whether the file's own reduced levels may stand in for an input that no step has changed.
    bool mayUseLevels = false;

    /// Whether `sample` takes its values from such a level, so that they are not single voxels.
    bool usesLevel(const Region& region, const Index3& stride) const;

    /// Every `stride`-th voxel of `region`.
    Volume sample(const Region& region, const Index3& stride, const Progress& progress) const;

    /// The same for a slab, keeping the maximum along `axis`.
    Volume project(const Region& slab, int axis, const Index3& stride, const Progress& progress) const;

    /// The voxels that a line passes through, one for each step along its longest axis.
    std::vector<double> trace(const Ruler& line, const Progress& progress) const;
};

}  // namespace voxlens::gui
