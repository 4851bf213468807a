#pragma once

#include "compute/algorithms/arithmetic.h"
#include "compute/algorithms/sweep.h"

namespace voxlens {

/// The weights of a correlation: the result at p is Σ w(b) f(p + b).
class LinearKernel {
public:
    /// Weights along one axis, centred on the middle one. Their number is odd.
    using Line = std::vector<double>;

    /// The product of a line along each of x, y and z.
    using Term = std::array<Line, 3>;

    /// The sum of separable terms.
    explicit LinearKernel(std::vector<Term> terms) : terms_(std::move(terms)) {}

    /// The cells of a box with odd sides, x fastest. If they are a product of lines, to within `tolerance` times Σ|w|
    /// (exactly, for whole numbers), they will run as three short passes.
    LinearKernel(const Index3& size, const std::vector<double>& cells, double tolerance);

    const std::vector<Term>& terms() const { return terms_; }
    Index3 reach() const;
    WeightBound bound() const;

    /// Whether its sweep suits runLongLines. Each term then has a level of its own in the second pass.
    bool hasLongLines() const;

    /// Visits the non-zero weights of each term; those at one offset add up.
    void forEachCell(const std::function<void(const Index3& offset, double weight)>& visit) const;

    /// With `swapsYZ` the kernel must be flat in z. The sums are then the same, bit for bit.
    Sweep sweep(bool swapsYZ) const;

private:
    std::vector<Term> terms_;
};

}  // namespace voxlens
