#pragma once

#include "compute/algorithms/linear_kernel.h"

namespace voxlens {

/// Correlation by Fourier transform, on blocks that are anchored to the image's origin, so that a voxel comes out the
/// same whatever region it is computed in. For float results only.
class SpectralCorrelation {
public:
    /// The terms of `kernel` must not overlap, as those of a dense one do not.
    SpectralCorrelation(LinearKernel kernel, const Index3& imageSize);

    /// `region`, grown to whole blocks. The input must cover the kernel's reach around that.
    Region aligned(const Region& region) const;

    void run(Device& device, const Arithmetic& arithmetic, const DeviceVolume& in, const DeviceVolume& out,
             const Progress& progress) const;

private:
    LinearKernel kernel_;
    Index3 imageSize_;
    Index3 reach_;
    Index3 lengths_{};           ///< Of the transforms along y and z.
    Index3 block_{};             ///< The results that one pair of blocks gives.
    std::vector<double> cells_;  ///< The weights, x fastest, scaled for the inverse transform.
};

}  // namespace voxlens
