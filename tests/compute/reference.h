#pragma once

// Brute-force versions of the filters, written straight from their definitions.

#include <functional>

#include "compute/ops/parameter.h"

namespace voxlens::reference {

struct Edge {
    std::string mode;
    double value = 0;
};

void forEachVoxel(const Index3& size, const std::function<void(const Index3&)>& visit);

/// A volume whose voxels are `valueAt`, each taken to the nearest value of `type`.
Volume tabulate(VoxelType type, const Index3& size, const std::function<double(const Index3&)>& valueAt);

/// The voxel at `at`, which may be anywhere; nothing beyond an ignored border.
std::optional<double> voxelThrough(const Volume& volume, Index3 at, const Edge& edge);

/// Calls `visit(weight, voxel)` for f(at + sign · b) of each cell b that the border gives a voxel.
void forEachNeighbour(const Volume& volume, const Index3& at, const Grid& grid, int sign, const Edge& edge,
                      const std::function<void(double, double)>& visit);

Grid shape(const std::string& name, const Vector3& radii);
Volume morphology(const std::string& name, const Volume& volume, const Grid& element, const Edge& edge,
                  bool mirror = true);

/// Σ w(b) f(p + sign · b), as float64.
Volume weightedSum(const Volume& volume, const Grid& weights, int sign, const Edge& edge);

/// The product of three lines of weights.
Grid outerProduct(const std::array<std::vector<double>, 3>& lines);

}  // namespace voxlens::reference
