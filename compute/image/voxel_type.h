#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace voxlens {

enum class VoxelType { UInt8, Int8, UInt16, Int16, UInt32, Int32, Float32, Float64 };

inline constexpr std::array allVoxelTypes{VoxelType::UInt8,  VoxelType::Int8,  VoxelType::UInt16,  VoxelType::Int16,
                                          VoxelType::UInt32, VoxelType::Int32, VoxelType::Float32, VoxelType::Float64};

/// Calls `function` with a zero of the C++ type that stores `type`.
template <class Function>
decltype(auto) withVoxelType(VoxelType type, Function&& function) {
    // NOLINTBEGIN(bugprone-branch-clone): the branches differ in their argument's type.
    switch (type) {
        case VoxelType::UInt8:
            return function(std::uint8_t{});
        case VoxelType::Int8:
            return function(std::int8_t{});
        case VoxelType::UInt16:
            return function(std::uint16_t{});
        case VoxelType::Int16:
            return function(std::int16_t{});
        case VoxelType::UInt32:
            return function(std::uint32_t{});
        case VoxelType::Int32:
            return function(std::int32_t{});
        case VoxelType::Float32:
            return function(float{});
        case VoxelType::Float64:
            break;
    }
    // NOLINTEND(bugprone-branch-clone)
    return function(double{});
}

std::string_view nameOf(VoxelType type);
std::optional<VoxelType> voxelTypeNamed(std::string_view name);
std::int64_t bytesOf(VoxelType type);
bool isFloat(VoxelType type);
double lowestOf(VoxelType type);
double highestOf(VoxelType type);

/// The value of `type` nearest to `value`: integers round half to even and saturate, and take NaN as 0.
double nearestOf(VoxelType type, double value);

/// The narrower float type that holds every value of `type`.
VoxelType floatHolding(VoxelType type);

}  // namespace voxlens
