#include "gui/display/display_volume.h"

#include <algorithm>
#include <array>
#include <limits>

namespace voxlens::gui {

Index3 strideWithin(const ImageInfo& info, std::int64_t voxelLimit) {
    constexpr std::int64_t sideLimit = 2048;  // The largest 3D texture of many graphics cards.
    Index3 stride{};
    std::ranges::transform(info.size, stride.begin(), [](std::int64_t side) { return (side - 1) / sideLimit + 1; });
    const auto side = [&](int axis) { return (info.size[axis] - 1) / stride[axis] + 1; };
    while (side(0) * side(1) * side(2) > voxelLimit) {
        constexpr std::array axes{2, 1, 0};
        ++stride[*std::ranges::min_element(axes, {}, [&](int axis) {
            return side(axis) > 4 ? stride[axis] * info.geometry.spacing[axis] : std::numeric_limits<double>::max();
        })];
    }
    return stride;
}

}  // namespace voxlens::gui
