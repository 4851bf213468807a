#include "compute/image/geometry.h"

#include <cmath>
#include <map>
#include <numbers>

#include "compute/image/text.h"

namespace voxlens {

std::string_view nameOf(Unit unit) {
    constexpr std::array names{"", "m", "mm", "um", "nm", "angstrom"};
    return names.at(static_cast<std::size_t>(unit));
}

std::optional<Unit> unitNamed(std::string_view name) {
    using enum Unit;
    static const std::map<std::string, Unit> spellings{{"", None},
                                                       {"pixel", None},
                                                       {"px", None},
                                                       {"voxel", None},
                                                       {"m", Metre},
                                                       {"meter", Metre},
                                                       {"metre", Metre},
                                                       {"mm", Millimetre},
                                                       {"um", Micrometre},
                                                       {"µm", Micrometre},
                                                       {"μm", Micrometre},
                                                       {"micron", Micrometre},
                                                       {"nm", Nanometre},
                                                       {"Å", Angstrom},
                                                       {"å", Angstrom},
                                                       {"angstrom", Angstrom},
                                                       {"millimeter", Millimetre},
                                                       {"millimetre", Millimetre},
                                                       {"micrometer", Micrometre},
                                                       {"micrometre", Micrometre},
                                                       {"nanometer", Nanometre},
                                                       {"nanometre", Nanometre}};
    std::string word = lowerCase(trimmed(name));
    if (word.size() > 3 && word.ends_with('s')) {
        word.pop_back();
    }
    const auto found = spellings.find(word);
    return found == spellings.end() ? std::nullopt : std::optional(found->second);
}

double unitRatio(Unit from, Unit to) {
    if (from == Unit::None || to == Unit::None) {
        return 1;
    }
    constexpr std::array exponents{0, 0, -3, -6, -9, -10};
    // Not pow, whose last bit differs between systems.
    constexpr std::array powers{1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10};
    const int exponent = exponents.at(static_cast<std::size_t>(from)) - exponents.at(static_cast<std::size_t>(to));
    return exponent < 0 ? 1 / powers.at(-exponent) : powers.at(exponent);
}

Affine Geometry::toSpace() const {
    Affine map;
    for (int row = 0; row < 3; ++row) {
        for (int axis = 0; axis < 3; ++axis) {
            map.at(row, axis) = direction[row * 3 + axis] * spacing[axis];
        }
        map.at(row, 3) = origin[row];
    }
    return map;
}

Vector3 Geometry::positionOf(const Vector3& index) const {
    Vector3 position = origin;
    for (int row = 0; row < 3; ++row) {
        for (int axis = 0; axis < 3; ++axis) {
            position[row] += direction[row * 3 + axis] * spacing[axis] * index[axis];
        }
    }
    return position;
}

Geometry Geometry::inUnit(Unit other) const {
    Geometry converted = *this;
    const double ratio = unitRatio(unit, other);
    for (int axis = 0; axis < 3; ++axis) {
        converted.spacing[axis] *= ratio;
        converted.origin[axis] *= ratio;
    }
    converted.unit = other;
    return converted;
}

Vector3 Geometry::directionOf(int axis) const {
    return {direction[axis], direction[3 + axis], direction[6 + axis]};
}

Vector3 Geometry::stepOf(int axis) const {
    return toSpace().column(axis);
}

void Geometry::setStep(int axis, const Vector3& step) {
    spacing[axis] = std::sqrt(dotOf(step, step));
    for (int row = 0; row < 3 && spacing[axis] > 0; ++row) {
        direction[row * 3 + axis] = step[row] / spacing[axis];
    }
}

double Geometry::lengthOf(const Vector3& steps) const {
    // At right angles the direction adds nothing but its rounding.
    const Geometry axes{.spacing = spacing, .direction = sheared() ? direction : Geometry().direction};
    const auto [x, y, z] = axes.positionOf(steps);
    return std::hypot(x, y, z);
}

double Geometry::shear() const {
    double worst = 0;
    for (int axis = 0; axis < 3; ++axis) {
        worst = std::max(worst, std::abs(dotOf(directionOf(axis), directionOf((axis + 1) % 3))));
    }
    return std::asin(std::min(worst, 1.0)) * 180 / std::numbers::pi;
}

Affine Geometry::upright() const {
    if (!sheared()) {
        return Geometry{.spacing = spacing}.toSpace();
    }
    Affine map;  // The Cholesky factor of the steps' products.
    for (int row = 0; row < 3; ++row) {
        for (int axis = row; axis < 3; ++axis) {
            double rest = dotOf(stepOf(row), stepOf(axis));
            for (int above = 0; above < row; ++above) {
                rest -= map.at(above, row) * map.at(above, axis);
            }
            map.at(row, axis) = axis == row ? std::sqrt(rest) : rest / map.at(row, row);
        }
    }
    return map;
}

Geometry Geometry::mapped(const Affine& map) const {
    Geometry moved = *this;
    moved.origin = positionOf(map.column(3));
    const Affine steps = toSpace().after(map);
    for (int axis = 0; axis < 3; ++axis) {
        moved.spacing[axis] = lengthOf(map.column(axis));
        for (int row = 0; row < 3; ++row) {
            moved.direction[3 * row + axis] = steps.at(row, axis) / moved.spacing[axis] + 0.0;  // No negative zero.
        }
    }
    return moved;
}

std::optional<int> VoxelGrid::flatAxis() const {
    for (int axis = 2; axis >= 0; --axis) {
        if (size[axis] == 1) {
            return axis;
        }
    }
    return std::nullopt;
}

double VoxelGrid::finestSpacing(bool sliceWise) const {
    const auto rank = [&](int axis) {
        return std::pair(size[axis] == 1 || (sliceWise && axis == 2), geometry.spacing[axis]);
    };
    return geometry.spacing[std::ranges::min(std::array{0, 1, 2}, {}, rank)];
}

double VoxelGrid::sizeOf(double voxels) const {
    const std::optional<int> flat = flatAxis();
    for (int axis = 0; axis < 3; ++axis) {
        voxels *= axis == flat ? 1 : geometry.spacing[axis];
    }
    if (!geometry.sheared()) {
        return voxels;
    }
    const int across = flat.value_or(2);
    const Vector3 normal = crossOf(geometry.directionOf((across + 1) % 3), geometry.directionOf((across + 2) % 3));
    return voxels * (flat ? std::sqrt(dotOf(normal, normal)) : std::abs(dotOf(normal, geometry.directionOf(across))));
}

}  // namespace voxlens
