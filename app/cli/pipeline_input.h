#pragma once

#include "app/cli/request.h"

namespace voxlens {

/// Reads `inputs` as the request says, prints the warnings, and takes the chosen channel and time point.
OpenedImage openRequested(const Request& request, const std::vector<std::filesystem::path>& inputs);

/// Reads a mask or an intensity image. The chosen channel and time point apply where it has several.
ImagePtr openCompanion(const Request& request, const std::string& path);

/// The recipe's steps, then those of --step.
std::vector<Step> stepsOf(const Request& request);

}  // namespace voxlens
