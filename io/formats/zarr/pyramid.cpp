#include "io/formats/zarr/pyramid.h"

#include <cmath>

namespace voxlens {
namespace {

Index3 dividedRoundingUp(const Index3& size, const Index3& factors) {
    return {(size[0] + factors[0] - 1) / factors[0], (size[1] + factors[1] - 1) / factors[1],
            (size[2] + factors[2] - 1) / factors[2]};
}

}  // namespace

Index3 nextReduction(const ImageInfo& info) {
    constexpr std::int64_t smallEnough = 256;
    double finest = INFINITY;
    for (int axis = 0; axis < 3; ++axis) {
        finest = info.size[axis] > smallEnough ? std::min(finest, info.geometry.spacing[axis]) : finest;
    }
    Index3 factors{1, 1, 1};
    for (int axis = 0; axis < 3 && std::isfinite(finest); ++axis) {
        factors[axis] = info.size[axis] > 1 && info.geometry.spacing[axis] < 1.5 * finest ? 2 : 1;
    }
    return factors;
}

ImageInfo reducedInfo(const ImageInfo& info, const Index3& factors) {
    ImageInfo reduced = info;
    reduced.size = dividedRoundingUp(info.size, factors);
    for (int axis = 0; axis < 3; ++axis) {
        const auto factor = static_cast<double>(factors[axis]);
        reduced.geometry.origin[axis] +=
            info.content == Content::Intensity ? info.geometry.spacing[axis] * (factor - 1) / 2 : 0;
        reduced.geometry.spacing[axis] *= factor;
    }
    return reduced;
}

Volume reducedVolume(const Volume& volume, const Index3& factors, Content content) {
    const Index3 size = volume.size();
    Volume reduced(volume.type(), dividedRoundingUp(size, factors));
    // A group that the edge cuts short repeats its last voxel, which gives the mean of those it has.
    const auto second = [&](int axis, std::int64_t first) {
        return content == Content::Intensity ? std::min(first + factors[axis], size[axis]) - 1 : first;
    };
    withVoxelType(volume.type(), [&]<class T>(T) {
        T* to = reduced.values<T>().data();
        const auto row = [&](std::int64_t y, std::int64_t z) {
            return volume.values<T>().data() + volume.indexOf({0, y, z});
        };
        for (std::int64_t z = 0; z < size[2]; z += factors[2]) {
            for (std::int64_t y = 0; y < size[1]; y += factors[1]) {
                const std::array rows{row(y, z), row(second(1, y), z), row(y, second(2, z)),
                                      row(second(1, y), second(2, z))};
                for (std::int64_t x = 0; x < size[0]; x += factors[0]) {
                    const std::int64_t next = second(0, x);
                    std::conditional_t<std::is_integral_v<T>, std::int64_t, double> sum = 0;
                    for (const T* from : rows) {
                        sum = sum + from[x] + from[next];
                    }
                    if constexpr (std::is_integral_v<T>) {
                        *to++ = static_cast<T>((sum + 4) >> 3);
                    } else {
                        *to++ = static_cast<T>(sum / 8);
                    }
                }
            }
        }
    });
    return reduced;
}

}  // namespace voxlens
