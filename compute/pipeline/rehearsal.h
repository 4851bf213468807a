#pragma once

#include "compute/pipeline/engine.h"

namespace voxlens {

// A slider can reach another algorithm, whose program then has to be compiled. A rehearsal gets that done beforehand,
// by running a step on a few voxels at several places on each of its sliders.

/// Equal for steps whose sliders reach the same programs on such an input.
std::string rehearsalKey(const Step& step, const ImageInfo& input);

/// `input` gives what the step is given.
void rehearse(Engine& engine, const Step& step, const Pipeline& input, Frame frame, const Progress& progress);

/// The same for the kernels that show masks and labels.
void rehearseDisplay(Engine& engine, const Progress& progress);

}  // namespace voxlens
