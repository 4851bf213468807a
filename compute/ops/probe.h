#pragma once

#include "compute/algorithms/element.h"
#include "compute/ops/arguments.h"

namespace voxlens {

/// What a morphological step feels its image with: an element, built in or of a grid's cells, and a border.
struct Probe {
    /// From the parameters shape, radius, element, mirror and border.
    Probe(const ImageInfo& input, const Arguments& arguments);

    Index3 reach() const { return {-bounds.start[0], -bounds.start[1], -bounds.start[2]}; }
    bool gridHas(const Index3& offset) const;

    /// What matters of it in a volume of `size`. A cell of a built-in shape that is further off than that finds only
    /// what a nearer one does, whatever the border.
    Probe within(const Index3& size) const;

    /// Axis i of the result is axis `order[i]` of the element.
    Element element(bool mirrored = false, const std::array<int, 3>& order = {0, 1, 2}) const;

    /// Of the element and the border.
    Signature signature(std::string_view kind) const;

    Shape shape = Shape::Ball;
    Vector3 radii{};
    std::optional<Grid> grid;
    Region bounds = Region::whole({1, 1, 1});  ///< Of the offsets.
    Border border;
    bool mirrors;  ///< A dilation mirrors the element.
};

}  // namespace voxlens
