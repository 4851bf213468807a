#pragma once

#include "io/storage/array_shape.h"

namespace voxlens {

/// One of the images in a file: a scene, a stage position, a tile.
struct Scene {
    std::string name;
    std::string shape;  ///< Such as describeShape gives.
};

/// The one that `wanted` picks, by its number from 0 or else by its name. Throws PartNeeded if that leaves a choice.
std::size_t chosenScene(const std::vector<Scene>& scenes, const std::string& wanted);

inline constexpr std::int64_t sceneLimit = 100'000;

/// What a message advises for a file that Voxlens cannot read and Bio-Formats can.
std::string conversionAdvice(std::string_view extension);

}  // namespace voxlens
