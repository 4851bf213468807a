#pragma once

#include <QByteArray>
#include <optional>

#include "compute/image/image.h"

namespace voxlens::gui {

/// The surface around the voxels above `level`, or without one the non-zero voxels, as a binary STL file.
///
/// Its coordinates are the image's own (LPS, in its unit). It is closed where it meets the image's border, and its
/// triangles face outwards. Throws Error when no voxel is above the level.
QByteArray isosurfaceAsStl(const Volume& volume, const Geometry& geometry, std::optional<double> level);

}  // namespace voxlens::gui
