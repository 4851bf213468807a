#include "gui/document/ruler.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace voxlens::gui {
namespace {

Vector3 wayBetween(const Index3& from, const Index3& to) {
    return pointOf({to[0] - from[0], to[1] - from[1], to[2] - from[2]});
}

}  // namespace

double Ruler::length(const Geometry& geometry) const {
    return geometry.lengthOf(wayBetween(from, to));
}

double Ruler::degrees(const Geometry& geometry) const {
    const Vector3 first = geometry.upright()(wayBetween(to, from));
    const Vector3 second = geometry.upright()(wayBetween(to, third.value_or(to)));
    const Vector3 across = crossOf(first, second);
    return from == to || third.value_or(to) == to
               ? NAN
               : std::atan2(std::sqrt(dotOf(across, across)), dotOf(first, second)) * 180 / std::numbers::pi;
}

bool Ruler::liesIn(const Tilt& slices, int normal, const Index3& voxel) const {
    return tilt == slices &&
           std::ranges::all_of(points(), [&](const Index3& point) { return point[normal] == voxel[normal]; });
}

std::string freeName(const std::vector<Ruler>& rulers, const std::string& stem) {
    for (int number = 1;; ++number) {
        if (std::string name = stem + ' ' + std::to_string(number);
            std::ranges::count(rulers, name, &Ruler::name) == 0) {
            return name;
        }
    }
}

}  // namespace voxlens::gui
