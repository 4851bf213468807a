#include "compute/ops/probe.h"

#include <cmath>

namespace voxlens {
namespace {

/// The offsets within a physical radius of a sheared image, if the radius is one and a grid can hold them.
std::optional<Grid> shearedBall(const Geometry& geometry, const Length& radius, const std::array<bool, 3>& axes) {
    if (!geometry.sheared() || radius.unit == Unit::None || std::ranges::count(radius.values, radius.values[0]) < 3) {
        return std::nullopt;
    }
    const double length = radius.values[0] * unitRatio(radius.unit, geometry.unit) * (1 + 1e-6);
    const Affine toIndex = geometry.toSpace().inverse();
    Index3 reach{};
    for (int axis = 0; axis < 3; ++axis) {
        const double voxels = length * std::hypot(toIndex.at(axis, 0), toIndex.at(axis, 1), toIndex.at(axis, 2));
        reach[axis] = axes[axis] ? static_cast<std::int64_t>(std::min<double>(voxels, gridSideLimit)) : 0;
    }
    const Region offsets = Region::whole({1, 1, 1}).grown(reach);
    if (std::ranges::max(offsets.size) > gridSideLimit || offsets.voxelCount() > gridCellLimit) {
        return std::nullopt;
    }
    Grid ball = Grid::zeros(offsets.size);
    std::ranges::transform(tilesOf(offsets, {1, 1, 1}), ball.cells.begin(),
                           [&, map = geometry.upright()](const Region& cell) {
                               const Vector3 way = map(pointOf(cell.start));
                               return dotOf(way, way) <= length * length;
                           });
    return ball;
}

}  // namespace

Probe::Probe(const ImageInfo& input, const Arguments& arguments)
    : border(arguments.border()), mirrors(arguments.flag("mirror")) {
    if (const Grid* own = arguments.find<Grid>("element")) {
        grid = *own;
    } else {
        shape = arguments.choice<Shape>("shape");
        radii = arguments.voxels("radius");
        if (shape == Shape::Ball) {
            grid = shearedBall(input.geometry, *arguments.find<Length>("radius"), arguments.axes());
        }
    }
    if (!grid) {
        bounds = bounds.grown(reachOf(arguments.reach("radius")));
        return;
    }
    for (int axis = 0; axis < 3; ++axis) {
        if (arguments.axes()[axis]) {
            bounds = bounds.slab(axis, -(grid->size[axis] / 2), grid->size[axis]);
        }
    }
    if (element().empty()) {
        throw Error("element has no non-zero cell in the image's plane; mark at least one");
    }
}

bool Probe::gridHas(const Index3& offset) const {
    return grid &&
           grid->at(offset[0] + grid->size[0] / 2, offset[1] + grid->size[1] / 2, offset[2] + grid->size[2] / 2) != 0;
}

Probe Probe::within(const Index3& size) const {
    Probe part = *this;
    if (!grid) {
        Index3 shorter{};
        std::ranges::transform(reach(), size, shorter.begin(), [](auto a, auto b) { return std::min(a, b); });
        part.bounds = Region::whole({1, 1, 1}).grown(shorter);
    }
    return part;
}

Element Probe::element(bool mirrored, const std::array<int, 3>& order) const {
    const auto [first, second, third] = order;
    if (!grid) {
        return Element::ofShape(shape, {radii[first], radii[second], radii[third]},
                                {reach()[first], reach()[second], reach()[third]});
    }
    const Region offsets = Region::whole({1, 1, 1}).grown({reach()[first], reach()[second], reach()[third]});
    return Element::ofCells(offsets, [&](const Index3& at) {
        Index3 offset{};
        for (int axis = 0; axis < 3; ++axis) {
            offset[order.at(axis)] = mirrored ? -at[axis] : at[axis];
        }
        return bounds.contains(offset) && gridHas(offset);
    });
}

Signature Probe::signature(std::string_view kind) const {
    Signature all(kind, shape, radii, bounds.size, border.mode, border.value);
    return grid ? all.add(grid->size, grid->cells) : all;
}

}  // namespace voxlens
