#pragma once

// Between the public types and the project's own, for both libraries. It uses only what the public Image offers.

#include <cmath>

#include "compute/image/content.h"
#include "compute/image/error.h"
#include "voxlens/compute.h"

namespace voxlens::compute {

static_assert(static_cast<int>(VoxelType::Float64) == static_cast<int>(voxlens::VoxelType::Float64));

template <class Work>
auto withPublicErrors(const Work& work) {
    try {
        return work();
    } catch (const voxlens::Error& error) {
        throw Error(error.what());
    }
}

inline std::optional<voxlens::Content> declaredBy(Content content) {
    return content == Content::Undeclared ? std::nullopt
                                          : std::optional(static_cast<voxlens::Content>(static_cast<int>(content) - 1));
}

inline ImageInfo infoOf(const Image& image) {
    const std::optional<Unit> unit = image.unit.empty() ? Unit::None : unitNamed(image.unit);
    if (!unit) {
        throw Error("the unit '" + image.unit + "' is not m, mm, um, nm, angstrom or empty");
    }
    if (!std::ranges::all_of(image.spacing, [](double value) { return std::isnormal(value) && value > 0; })) {
        throw Error("the spacing must be greater than 0 on each axis");
    }
    ImageInfo info{.size = image.size(),
                   .type = static_cast<voxlens::VoxelType>(image.type()),
                   .geometry = {image.spacing, *unit, image.origin, image.direction, image.placed()}};
    if (const std::optional<voxlens::Content> content = declaredBy(image.content())) {
        declareContent(info, *content);
    }
    return info;
}

/// Gives `image` the place and the content that `info` has.
inline void describe(Image& image, const ImageInfo& info) {
    image.spacing = info.geometry.spacing;
    image.origin = info.geometry.origin;
    image.direction = info.geometry.direction;
    image.unit = nameOf(info.geometry.unit);
    image.setPlaced(info.geometry.oriented);
    image.setContent(isDeclared(info) ? static_cast<Content>(static_cast<int>(info.content) + 1) : Content::Undeclared);
}

}  // namespace voxlens::compute
