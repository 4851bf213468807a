#pragma once

#include <functional>

#include "compute/algorithms/sweep.h"
#include "compute/image/geometry.h"

namespace voxlens {

enum class Shape { Ball, Box, Diamond, Cross };

/// A structuring element, as the runs of cells that it has along z. Offsets are from its origin.
class Element {
public:
    struct Chord {
        int x;
        int y;
        int first;
        int last;
    };

    /// The part of a shape that lies within `reach`.
    static Element ofShape(Shape shape, const Vector3& radii, const Index3& reach);

    /// The cells for which `contains` holds, among the offsets of `bounds`.
    static Element ofCells(const Region& bounds, const std::function<bool(const Index3&)>& contains);

    bool empty() const { return chords_.empty(); }

    /// Ordered by x, then y, then z.
    const std::vector<Chord>& chords() const { return chords_; }

    /// The sweep that takes the minimum over the element, sharing whatever work its chords have in common.
    Sweep sweep() const;

private:
    std::vector<Chord> chords_;
};

/// The whole voxels that a radius reaches on each axis.
Index3 reachOf(const Vector3& radii);

/// About how many taps the sweep of a ball or a diamond has.
std::int64_t tapsOfRound(const Index3& reach);

/// A ball holds the offsets d with Σ weights[i] · d[i]² ≤ limit. For whole radii all of these numbers are whole, so the
/// test is exact; for others the limit is widened by a hair, so that rounding cannot lose a cell on the surface.
struct BallEquation {
    Vector3 weights;
    double limit;
};

BallEquation ballEquation(const Vector3& radii);

}  // namespace voxlens
