#include "io/storage/placement.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "compute/image/text.h"
#include "io/storage/file_error.h"

namespace voxlens {

Geometry mirrored(Geometry geometry, bool x, bool y) {
    for (int row = 0; row < 2; ++row) {
        if (row == 0 ? x : y) {
            geometry.origin[row] = 0 - geometry.origin[row];  // Unlike -v, this gives no negative zero.
            for (int axis = 0; axis < 3; ++axis) {
                geometry.direction[row * 3 + axis] = 0 - geometry.direction[row * 3 + axis];
            }
        }
    }
    return geometry;
}

bool isRotated(const Geometry& geometry) {
    return geometry.direction != Geometry{}.direction;
}

bool liesInOwnPlane(const ImageInfo& info) {
    const Geometry& geometry = info.geometry;
    return info.size[2] == 1 && !geometry.oriented && !isRotated(geometry) && geometry.origin[2] == 0;
}

void repairGeometry(Geometry& geometry, std::vector<std::string>& warnings) {
    for (int axis = 0; axis < 3; ++axis) {
        double& spacing = geometry.spacing[axis];
        if (!std::isnormal(spacing)) {
            warnings.push_back(std::string("the spacing along ") + "xyz"[axis] + " is " + formatNumber(spacing) +
                               "; 1 is used instead");
            spacing = 1;
        } else if (spacing < 0) {
            geometry.setStep(axis, geometry.stepOf(axis));
        }
    }
    if (!std::isfinite(dotOf(geometry.origin, geometry.origin))) {
        warnings.emplace_back("the origin is not a number; 0 is used instead");
        geometry.origin = {};
    }
    const double volume = dotOf(crossOf(geometry.directionOf(0), geometry.directionOf(1)), geometry.directionOf(2));
    if (!std::isfinite(volume) || std::abs(volume) < 1e-3) {
        warnings.emplace_back("the file's orientation is degenerate and is ignored");
        geometry.direction = Geometry{}.direction;
        geometry.oriented = false;
    } else if (geometry.sheared()) {
        warnings.push_back("the voxel axes are " + formatNumber(std::round(geometry.shear() * 100) / 100) +
                           " degrees off right angles; lengths and volumes allow for that, but most filters need "
                           "resample:orthogonal=true first");
    }
}

void setUnit(Geometry& geometry, std::string_view name, std::vector<std::string>& warnings) {
    static const std::map<std::string, std::pair<Unit, double>> scaledUnits{
        {"cm", {Unit::Millimetre, 10}},   {"centimeter", {Unit::Millimetre, 10}},
        {"in", {Unit::Millimetre, 25.4}}, {"inch", {Unit::Millimetre, 25.4}},
        {"pm", {Unit::Angstrom, 0.01}},   {"picometer", {Unit::Angstrom, 0.01}}};
    const auto scaled = scaledUnits.find(lowerCase(trimmed(name)));
    if (const auto unit = unitNamed(name)) {
        geometry.unit = *unit;
    } else if (scaled != scaledUnits.end()) {
        geometry.unit = scaled->second.first;
        for (int axis = 0; axis < 3; ++axis) {
            geometry.spacing[axis] *= scaled->second.second;
            geometry.origin[axis] *= scaled->second.second;
        }
    } else {
        warnings.push_back("the unit " + excerpt(name) + " is unknown, so the spacing has no unit");
    }
}

void setUnits(Geometry& geometry, const std::array<std::string, 3>& names, std::vector<std::string>& warnings) {
    for (int axis = 0; axis < 3; ++axis) {
        Geometry along{.spacing = geometry.spacing, .origin = geometry.origin};
        std::vector<std::string> unknown;
        setUnit(along, names[axis], axis == 0 ? warnings : unknown);
        geometry.unit = axis == 0 ? along.unit : geometry.unit;
        if (geometry.unit != Unit::None && !unknown.empty()) {
            warnings.push_back(std::string("the unit ") + excerpt(names[axis]) + " along " + "xyz"[axis] +
                               " is unknown and taken as " + std::string(nameOf(geometry.unit)) +
                               "; check the spacing");
        }
        geometry.spacing[axis] = along.inUnit(geometry.unit).spacing[axis];
        geometry.origin[axis] = along.inUnit(geometry.unit).origin[axis];
    }
}

}  // namespace voxlens
