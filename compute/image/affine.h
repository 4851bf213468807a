#pragma once

#include <array>

#include "compute/image/region.h"

namespace voxlens {

using Vector3 = std::array<double, 3>;

constexpr Vector3 pointOf(const Index3& index) {
    return {static_cast<double>(index[0]), static_cast<double>(index[1]), static_cast<double>(index[2])};
}

constexpr double dotOf(const Vector3& a, const Vector3& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

constexpr Vector3 crossOf(const Vector3& a, const Vector3& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// A linear map and a shift: row i gives coordinate i from (x, y, z, 1). Twin of the struct in resample.cl.
struct Affine {
    std::array<double, 12> rows{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};

    double& at(int row, int column) { return rows.at(4 * row + column); }
    double at(int row, int column) const { return rows.at(4 * row + column); }
    Vector3 column(int index) const { return {at(0, index), at(1, index), at(2, index)}; }

    Vector3 operator()(const Vector3& point) const;

    /// `inner`, then this.
    Affine after(const Affine& inner) const;
    Affine inverse() const;

    /// The least and the greatest coordinates that the voxels of `region` are taken to.
    std::array<Vector3, 2> boundsOf(const Region& region) const;
};

}  // namespace voxlens
