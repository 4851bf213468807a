#pragma once

#include <string>

#include "compute/image/geometry.h"

namespace voxlens {

/// How the voxels of a second image meet those of a first. Auto goes by what the two files say.
enum class Align { Auto, Index, Space };
inline constexpr std::array alignNames{"auto", "index", "space"};

inline std::string_view nameOf(Align align) {
    return alignNames.at(static_cast<std::size_t>(align));
}

struct LineUp {
    enum class Kind {
        Same,         ///< Voxels of one index meet.
        Reordered,    ///< The same voxels, stored in another order.
        Shifted,      ///< Every voxel of the first lies on a voxel of the second, or outside it.
        Interleaved,  ///< Some lie between the second's voxels.
    };

    Kind kind = Kind::Same;
    Affine map{};  ///< From the first's indices to the second's.

    /// The same for taking the nearest voxel. A tie goes to one side in space, whatever the order of storage.
    Affine nearest{};
    bool covers = true;     ///< No voxel of the first lies outside the second.
    std::string warning{};  ///< Continues a sentence about the second image.
};

/// The one rule for every second image; docs/space-and-meaning.md has it as a table.
/// Throws Error, continuing a sentence about the second image, when the two cannot meet.
LineUp lineUp(const VoxelGrid& first, const VoxelGrid& second, Align align = Align::Auto);

/// The voxels of `to` that are `box` of `from`, if the two are the same voxels in space.
std::optional<Region> sameBoxOn(const VoxelGrid& to, const VoxelGrid& from, const Region& box);

}  // namespace voxlens
