#include "compute/image/geometry.h"

#include <cmath>
#include <map>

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
    return std::pow(10.0, exponents.at(static_cast<std::size_t>(from)) - exponents.at(static_cast<std::size_t>(to)));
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

}  // namespace voxlens
