#pragma once

#include <vector>

#include "compute/pipeline/engine.h"
#include "gui/document/view_state.h"

namespace voxlens::gui {

/// Says which voxels of a result a display needs, in pieces that suit where the image lies.
struct Sampler {
    const Pipeline& pipeline;
    std::int64_t byteLimit;  ///< The most that is computed at once, however large the image.

    /// Whether the file's own reduced levels may stand in for an input that no step has changed.
    bool mayUseLevels = false;

    /// Whether `sample` takes its values from such a level, so that they are not single voxels.
    bool usesLevel(const Region& region, const Index3& stride) const;

    /// Every `stride`-th voxel of `region`, keeping the maximum along `flattened`.
    NodePtr sample(const Region& region, const Index3& stride, std::optional<int> flattened = {}) const;
};

/// All of a frame of `node`. It leaves the device in pieces, between which more urgent work can run.
Volume fetch(Engine& engine, const NodePtr& node, Frame frame, const Progress& progress);

/// The voxels that a line passes through, one for each step along its longest axis.
std::vector<double> trace(Engine& engine, const Pipeline& pipeline, Frame frame, const Ruler& line,
                          const Progress& progress);

}  // namespace voxlens::gui
