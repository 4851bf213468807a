#pragma once

#include <span>

#include "compute/algorithms/border.h"
#include "compute/device/device.h"

namespace voxlens {

enum class Extreme { Minimum, Maximum };

/// What becomes of a weighted sum: sum · scale / divisor + delta, rounded and saturated to `type`.
struct Finish {
    VoxelType type = VoxelType::Float32;
    double scale = 1;
    double divisor = 1;
    double delta = 0;
    bool truncates = false;
};

/// What is known of a kernel's weights before any voxel is seen.
struct WeightBound {
    double absoluteSum = 1;
    bool integers = true;
};

/// How a kernel decodes voxels, folds them and encodes the result: the host's side of algebra.cl.
class Arithmetic {
public:
    static Arithmetic extreme(VoxelType type, Extreme which, const Border& border);

    /// Picks the cheapest accumulator that keeps an integer result exact.
    static Arithmetic sum(VoxelType input, const WeightBound& weights, const Finish& finish, const Border& border,
                          bool hasFp64);

    bool weighted() const { return accumulator_ != Accumulator::Key; }
    std::int64_t accumulatorBytes() const;
    VoxelType input() const { return input_; }
    VoxelType output() const { return output_; }
    const Border& border() const { return border_; }

    /// The bits that differ between a voxel and its key, for a minimum.
    std::uint64_t flip() const { return flip_; }

    /// The voxels in one register of a GPU: see cells.cl.
    std::int64_t gpuPack() const { return !weighted() && bytesOf(input_) <= 2 ? 2 : 1; }

    /// `file`, with the macros that algebra.cl expects.
    ProgramSource program(std::string_view file, std::int64_t lanes) const;

    /// The struct Coding of algebra.cl.
    const ArgumentBytes& coding() const { return coding_; }

    /// `values` as an array of accumulators. A minimum has no use for them, and gets its constant border in their
    /// place.
    ArgumentBytes accumulators(std::span<const double> values) const;

private:
    enum class Accumulator { Key, Float, Double, Long };

    Arithmetic(Accumulator accumulator, VoxelType input, VoxelType output, const Border& border)
        : accumulator_(accumulator), input_(input), output_(output), border_(border) {}

    Accumulator accumulator_;
    VoxelType input_;
    VoxelType output_;
    Border border_;
    ArgumentBytes coding_;
    std::uint64_t flip_ = 0;
};

}  // namespace voxlens
