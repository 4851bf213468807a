#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace voxlens {

enum class Unit { None, Metre, Millimetre, Micrometre, Nanometre, Angstrom };

/// "m", "mm", "um", "nm", "angstrom", or empty.
std::string_view nameOf(Unit unit);

/// Understands the names above and the spellings found in files, such as "micron" and "µm", in any letter case.
std::optional<Unit> unitNamed(std::string_view name);

/// How many of `to` make one `from`; 1 when either is None.
double unitRatio(Unit from, Unit to);

using Vector3 = std::array<double, 3>;

/// What positions refer to, in the order of NIfTI's codes.
enum class Space { Scanner, Aligned, Talairach, Mni, Template };

/// Where the voxels lie in space: position = origin + direction · (index ∘ spacing), in LPS coordinates.
struct Geometry {
    Vector3 spacing{1, 1, 1};
    Unit unit = Unit::None;
    Vector3 origin{};
    std::array<double, 9> direction{1, 0, 0, 0, 1, 0, 0, 0, 1};  ///< Row-major; column i is voxel axis i.
    bool oriented = false;  ///< The file states a direction, so left, posterior and superior mean something.
    Space space = Space::Scanner;

    Vector3 positionOf(const Vector3& index) const;
    Geometry inUnit(Unit other) const;

    bool operator==(const Geometry&) const = default;
};

}  // namespace voxlens
