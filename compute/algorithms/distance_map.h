#pragma once

#include "compute/algorithms/arithmetic.h"
#include "compute/image/geometry.h"

namespace voxlens {

/// Fills `out`, of float32, with the distance to the nearest of `bits`, or infinity, moving along `axes` only.
void distanceToBits(Device& device, const DeviceVolume& bits, const Geometry& geometry, const std::array<bool, 3>& axes,
                    const DeviceVolume& out, const Progress& progress);

/// Erodes or dilates by a ball at a cost that does not depend on its radii, if `in` holds no more than two values.
/// Says whether it did.
bool tryBinaryBall(Device& device, const Vector3& radii, Extreme which, const Border& border, const DeviceVolume& in,
                   const DeviceVolume& out, const Progress& progress);

}  // namespace voxlens
