#pragma once

#include <nlohmann/json.hpp>

#include "compute/image/image.h"

namespace voxlens {

// The time step, the channels and the labels of an OME-Zarr image, among the attributes of its group.

/// `axes` has a letter for each axis of its arrays.
void takeZarrDetails(const nlohmann::json& attributes, const std::string& axes, ImageInfo& info);

/// All but the time step, which is part of the scale.
void addZarrDetails(const ImageInfo& info, nlohmann::json& attributes);

}  // namespace voxlens
