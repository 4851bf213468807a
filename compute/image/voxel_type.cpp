#include "compute/image/voxel_type.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace voxlens {

std::string_view nameOf(VoxelType type) {
    constexpr std::array names{"uint8", "int8", "uint16", "int16", "uint32", "int32", "float32", "float64"};
    return names.at(static_cast<std::size_t>(type));
}

std::optional<VoxelType> voxelTypeNamed(std::string_view name) {
    const auto* found = std::ranges::find(allVoxelTypes, name, [](VoxelType type) { return nameOf(type); });
    return found == allVoxelTypes.end() ? std::nullopt : std::optional(*found);
}

std::int64_t bytesOf(VoxelType type) {
    return withVoxelType(type, []<class T>(T) { return std::int64_t{sizeof(T)}; });
}

bool isFloat(VoxelType type) {
    return type == VoxelType::Float32 || type == VoxelType::Float64;
}

double lowestOf(VoxelType type) {
    return withVoxelType(type, []<class T>(T) { return static_cast<double>(std::numeric_limits<T>::lowest()); });
}

double highestOf(VoxelType type) {
    return withVoxelType(type, []<class T>(T) { return static_cast<double>(std::numeric_limits<T>::max()); });
}

double nearestOf(VoxelType type, double value) {
    if (isFloat(type)) {
        return type == VoxelType::Float32 ? static_cast<float>(value) : value;
    }
    return std::isnan(value) ? 0 : std::clamp(std::nearbyint(value), lowestOf(type), highestOf(type));
}

VoxelType floatHolding(VoxelType type) {
    return bytesOf(type) <= 2 || type == VoxelType::Float32 ? VoxelType::Float32 : VoxelType::Float64;
}

}  // namespace voxlens
