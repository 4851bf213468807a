#pragma once

#include <string>
#include <vector>

#include "compute/image/image.h"

namespace voxlens {

/// How much of the geometry a format's own fields hold, each level including those before it.
enum class Keeps { Nothing, Spacing, Position, Direction };

/// The same place with these world axes reversed. x and y turn LPS into RAS, and back.
Geometry mirrored(Geometry geometry, bool x = true, bool y = true);

/// Whether the voxel axes differ from the world's.
bool isRotated(const Geometry& geometry);

/// Whether two axes describe the image's place in full.
bool liesInOwnPlane(const ImageInfo& info);

/// Replaces what cannot be used, such as a spacing of zero, and says what it replaced and what looks wrong.
void repairGeometry(Geometry& geometry, std::vector<std::string>& warnings);

/// Sets the unit and scales the lengths for a unit as files name it, centimetres and inches included.
/// For an unknown name, leaves the unit unset and warns.
void setUnit(Geometry& geometry, std::string_view name, std::vector<std::string>& warnings);

/// The same for lengths that have a unit for each axis. All are converted to the unit along x.
void setUnits(Geometry& geometry, const std::array<std::string, 3>& names, std::vector<std::string>& warnings);

}  // namespace voxlens
