#include "compute/image/line_up.h"

#include <cmath>

#include "compute/image/error.h"

namespace voxlens {
namespace {

/// Headers are often float32 or short decimals, so two files of one scan never agree exactly.
constexpr double sameVoxelSlack = 0.05;

/// `map` in multiples of `unit`, if that moves no voxel of an image of `size` by more than `slack`.
std::optional<Affine> inMultiples(const Affine& map, const Index3& size, double unit, double slack) {
    Affine rounded = map;
    for (int row = 0; row < 3; ++row) {
        double moved = 0;
        for (int column = 0; column < 4; ++column) {
            const double times = column == 3 ? 1 : static_cast<double>(size[column] - 1);
            rounded.at(row, column) = times == 0 ? 0 : std::round(map.at(row, column) / unit) * unit;
            moved += times * std::abs(rounded.at(row, column) - map.at(row, column));
        }
        if (!(moved <= slack)) {
            return std::nullopt;
        }
    }
    return rounded;
}

bool liesWithin(const Affine& map, const Index3& size, const Index3& other) {
    const auto [low, high] = map.boundsOf(Region::whole(size));
    return std::ranges::all_of(std::array{0, 1, 2}, [&, low = low, high = high](int axis) {
        return low[axis] >= -0.5 && high[axis] <= static_cast<double>(other[axis]) - 0.5;
    });
}

/// Whether two slanted boxes meet: they do unless a plane along two of their edges parts them.
bool overlap(const Affine& map, const Index3& size, const Index3& other) {
    std::array<Vector3, 6> edges{};
    Vector3 gap{};
    const auto [low, high] = map.boundsOf(Region::whole(size));
    for (int axis = 0; axis < 3; ++axis) {
        for (int row = 0; row < 3; ++row) {
            edges[axis][row] = map.at(row, axis) * static_cast<double>(size[axis]);
        }
        edges[3 + axis][axis] = static_cast<double>(other[axis]);
        gap[axis] = (low[axis] + high[axis] - static_cast<double>(other[axis] - 1)) / 2;
    }
    for (const Vector3& a : edges) {
        for (const Vector3& b : edges) {
            const Vector3 normal = crossOf(a, b);
            double reach = 0;
            for (const Vector3& edge : edges) {
                reach += std::abs(dotOf(edge, normal)) / 2;
            }
            if (reach > 0 && std::abs(dotOf(gap, normal)) >= reach * (1 - 1e-9)) {
                return false;
            }
        }
    }
    return true;
}

Affine indexMap(const VoxelGrid& first, const VoxelGrid& second) {
    return second.geometry.inUnit(first.geometry.unit).toSpace().inverse().after(first.geometry.toSpace());
}

/// Nothing unless the two are the same voxels in space.
std::optional<LineUp> asSameVoxels(const VoxelGrid& first, const VoxelGrid& second) {
    const std::optional<Affine> whole = inMultiples(indexMap(first, second), first.size, 1, sameVoxelSlack);
    const Vector3 last = pointOf({second.size[0] - 1, second.size[1] - 1, second.size[2] - 1});
    if (!whole || productOf(first.size) != productOf(second.size) ||
        whole->boundsOf(Region::whole(first.size)) != std::array{Vector3{}, last}) {
        return std::nullopt;
    }
    const bool same = whole->rows == inMultiples({}, first.size, 1, 0).value_or(Affine()).rows;
    return LineUp{same ? LineUp::Kind::Same : LineUp::Kind::Reordered, *whole, *whole};
}

LineUp sampled(const VoxelGrid& first, const VoxelGrid& second) {
    const Affine exact = indexMap(first, second);
    if (!overlap(exact, first.size, second.size)) {
        throw Error("lies elsewhere in space, and the two do not overlap; check their origins and units");
    }
    // Grids in a simple ratio meet at exact ties, which the rounding of their headers must not decide.
    constexpr double simpleRatio = 1.0 / 720;
    const std::optional<Affine> whole = inMultiples(exact, first.size, 1, 1e-3);
    const std::optional<Affine> simple = inMultiples(exact, first.size, simpleRatio, 1e-3);
    LineUp found{whole ? LineUp::Kind::Shifted : LineUp::Kind::Interleaved,
                 whole.value_or(inMultiples(exact, first.size, simpleRatio, 1e-4).value_or(exact)),
                 simple.value_or(exact)};
    for (int axis = 0; axis < 3; ++axis) {
        const Vector3 step{exact.at(0, axis), exact.at(1, axis), exact.at(2, axis)};
        if (first.size[axis] == 1 && dotOf(step, step) > 2 && std::ranges::min(second.size) > 1) {
            found.warning = "has several slices where the image has one, and only the middle of those is used";
        }
        constexpr Vector3 alongNoUsualPlane{1, 0.7390851, 0.4142136};
        found.nearest.at(axis, 3) +=
            std::copysign(simple ? simpleRatio / 3 : 1e-9, dotOf(second.geometry.directionOf(axis), alongNoUsualPlane));
    }
    found.covers = liesWithin(found.map, first.size, second.size);
    return found;
}

}  // namespace

LineUp lineUp(const VoxelGrid& first, const VoxelGrid& second, Align align) {
    const bool placed = first.geometry.oriented && second.geometry.oriented;
    const bool sameSize = first.size == second.size;
    if (align == Align::Space || (align == Align::Auto && placed && !sameSize)) {
        const std::optional<LineUp> same = asSameVoxels(first, second);
        return same ? *same : sampled(first, second);
    }
    if (!sameSize) {
        throw Error("is " + formatSize(second.size) + " but the image is " + formatSize(first.size) +
                    (align == Align::Auto ? ", and their files do not both say where they lie; give them one size, "
                                            "or use --align space to go by spacing and origin"
                                          : ", so they cannot meet by index"));
    }
    if (align == Align::Index || !placed) {
        return {};
    }
    return asSameVoxels(first, second)
        .value_or(LineUp{.warning = "has the image's size but lies elsewhere in space; it is taken voxel by voxel, "
                                    "unless --align space says to go by place"});
}

std::optional<Region> sameBoxOn(const VoxelGrid& to, const VoxelGrid& from, const Region& box) {
    const std::optional<LineUp> found = asSameVoxels(from, to);
    if (!found) {
        return std::nullopt;
    }
    const auto [low, high] = found->map.boundsOf(box);
    Region moved;
    for (int axis = 0; axis < 3; ++axis) {
        moved = moved.slab(axis, std::llround(low[axis]), std::llround(high[axis] - low[axis]) + 1);
    }
    return moved;
}

}  // namespace voxlens
