#pragma once

#include <string>
#include <vector>

#include "compute/image/image.h"

namespace voxlens {

double dotOf(const Vector3& a, const Vector3& b);
Vector3 crossOf(const Vector3& a, const Vector3& b);

/// The unit vector along a voxel axis.
Vector3 directionOf(const Geometry& geometry, int axis);

/// The way from a voxel to its neighbour along an axis.
Vector3 stepOf(const Geometry& geometry, int axis);

/// Sets the spacing and direction of an axis from the way to the next voxel.
void setStep(Geometry& geometry, int axis, const Vector3& step);

/// The same place with these world axes reversed. x and y turn LPS into RAS, and back.
Geometry mirrored(Geometry geometry, bool x = true, bool y = true);

/// How far the voxel axes are from right angles, in degrees.
double shearOf(const Geometry& geometry);

/// Whether the voxel axes differ from the world's.
bool isRotated(const Geometry& geometry);

/// Whether two axes describe the image's place in full.
bool liesInOwnPlane(const ImageInfo& info);

/// Replaces what cannot be used, such as a spacing of zero, and says what it replaced and what looks wrong.
void repairGeometry(Geometry& geometry, std::vector<std::string>& warnings);

/// Sets the unit and scales the lengths for a unit as files name it, centimetres and inches included.
/// For an unknown name, leaves the unit unset and warns.
void setUnit(Geometry& geometry, std::string_view name, std::vector<std::string>& warnings);

}  // namespace voxlens
