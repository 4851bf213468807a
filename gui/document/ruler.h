#pragma once

#include <optional>
#include <string>

#include "gui/document/tilt.h"

namespace voxlens::gui {

/// A line between two voxels of one slice or, with a third, the angle at the second.
struct Ruler {
    Index3 from{};
    Index3 to{};
    std::optional<Index3> third{};
    std::string name{};
    Tilt tilt{};  ///< Of the slices whose voxels these are.

    double length(const Geometry& geometry) const;

    /// NaN if an arm has no length.
    double degrees(const Geometry& geometry) const;

    /// Whether it lies in the slice across `normal` through `voxel`.
    bool liesIn(const Tilt& slices, int normal, const Index3& voxel) const;

    std::vector<Index3> points() const { return third ? std::vector{from, to, *third} : std::vector{from, to}; }
    bool operator==(const Ruler&) const = default;
};

/// A name such as "Length 3" that none of `rulers` has.
std::string freeName(const std::vector<Ruler>& rulers, const std::string& stem);

}  // namespace voxlens::gui
