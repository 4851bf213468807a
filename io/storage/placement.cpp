#include "io/storage/placement.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "compute/image/text.h"
#include "io/storage/file_error.h"

namespace voxlens {

double dotOf(const Vector3& a, const Vector3& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

Vector3 crossOf(const Vector3& a, const Vector3& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

Vector3 directionOf(const Geometry& geometry, int axis) {
    return {geometry.direction[axis], geometry.direction[3 + axis], geometry.direction[6 + axis]};
}

Vector3 stepOf(const Geometry& geometry, int axis) {
    Vector3 step = directionOf(geometry, axis);
    for (double& component : step) {
        component *= geometry.spacing[axis];
    }
    return step;
}

void setStep(Geometry& geometry, int axis, const Vector3& step) {
    geometry.spacing[axis] = std::sqrt(dotOf(step, step));
    for (int row = 0; row < 3 && geometry.spacing[axis] > 0; ++row) {
        geometry.direction[row * 3 + axis] = step[row] / geometry.spacing[axis];
    }
}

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

double shearOf(const Geometry& geometry) {
    double worst = 0;
    for (int axis = 0; axis < 3; ++axis) {
        worst = std::max(worst, std::abs(dotOf(directionOf(geometry, axis), directionOf(geometry, (axis + 1) % 3))));
    }
    return std::asin(std::min(worst, 1.0)) * 180 / std::numbers::pi;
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
            setStep(geometry, axis, stepOf(geometry, axis));
        }
    }
    if (!std::isfinite(dotOf(geometry.origin, geometry.origin))) {
        warnings.emplace_back("the origin is not a number; 0 is used instead");
        geometry.origin = {};
    }
    const double volume = dotOf(crossOf(directionOf(geometry, 0), directionOf(geometry, 1)), directionOf(geometry, 2));
    if (!std::isfinite(volume) || std::abs(volume) < 1e-3) {
        warnings.emplace_back("the file's orientation is degenerate and is ignored");
        geometry.direction = Geometry{}.direction;
        geometry.oriented = false;
    } else if (const double shear = shearOf(geometry); shear > 0.02) {
        warnings.push_back("the voxel axes are " + formatNumber(std::round(shear * 100) / 100) +
                           " degrees off right angles; filters and distances treat them as perpendicular");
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

}  // namespace voxlens
