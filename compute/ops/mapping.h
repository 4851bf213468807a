#pragma once

#include "compute/ops/node.h"

namespace voxlens {

// The nodes that put an image on another grid. Each throws Error when that grid is too large.

/// Twin of the struct in resample.cl: row i gives the input's coordinate i from the result's (x, y, z, 1).
struct Affine {
    std::array<double, 12> rows{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};

    double& at(int row, int column) { return rows.at(4 * row + column); }

    Vector3 operator()(const Vector3& index) const {
        Vector3 mapped{};
        for (std::size_t row = 0; row < 3; ++row) {
            mapped[row] = rows[4 * row] * index[0] + rows[4 * row + 1] * index[1] + rows[4 * row + 2] * index[2] +
                          rows[4 * row + 3];
        }
        return mapped;
    }
};

/// Twin of the constants in pool.cl.
enum class Pooling { Maximum, Minimum, Mean };

/// A node of `size` whose geometry keeps every voxel where `map` took it from in space. It has yet to be told what it
/// needs and how it runs.
Node mappedNode(const NodePtr& input, const Index3& size, const Affine& map);

/// Takes the nearest voxel, or with `linear` interpolates. Places beyond the input give `outside`.
NodePtr resampledNode(const NodePtr& input, const Index3& size, const Affine& map, bool linear = false,
                      double outside = 0);

/// Reduces each whole block of `factors` voxels to one of `type`.
NodePtr pooledNode(const NodePtr& input, const Index3& factors, Pooling pooling, VoxelType type);

}  // namespace voxlens
