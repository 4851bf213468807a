#include "gui/display/orientation.h"

#include <QChar>
#include <QtMath>  // qDegreesToRadians
#include <algorithm>
#include <array>
#include <cmath>

namespace voxlens::gui {
namespace {

/// The voxel axes nearest to left, posterior and superior.
struct BodyAxes {
    std::array<int, 3> axis{0, 1, 2};
    std::array<bool, 3> reversed{};
};

BodyAxes bodyAxesOf(const Geometry& geometry) {
    BodyAxes best;
    double bestFit = -1;
    std::array order{0, 1, 2};
    do {
        const auto along = [&](int side) { return geometry.direction[side * 3 + order[side]]; };
        const double fit = std::abs(along(0)) + std::abs(along(1)) + std::abs(along(2));
        if (fit > bestFit) {
            bestFit = fit;
            best = {order, {along(0) < 0, along(1) < 0, along(2) < 0}};
        }
    } while (std::ranges::next_permutation(order).found);
    return best;
}

/// Turns the pair by `degrees`, `first` towards `second`.
void turnPair(Vector3& first, Vector3& second, double degrees) {
    const double cosine = std::cos(qDegreesToRadians(degrees));
    const double sine = std::sin(qDegreesToRadians(degrees));
    for (int axis = 0; axis < 3; ++axis) {
        const double turned = cosine * first[axis] + sine * second[axis];
        second[axis] = cosine * second[axis] - sine * first[axis];
        first[axis] = turned;
    }
}

}  // namespace

bool isVolume(const ImageInfo& info) {
    return std::ranges::min(info.size) > 1;
}

PlaneAxes axesOf(const ImageInfo& info, int plane) {
    constexpr std::array<PlaneAxes, planeCount> stored{{{0, 1, 2}, {2, 1, 0}, {0, 2, 1}}};
    const BodyAxes body = bodyAxesOf(info.geometry);
    const auto [left, back, top] = body.axis;
    const std::array<PlaneAxes, planeCount> anatomical{{{left, back, top, body.reversed[0], body.reversed[1]},
                                                        {back, top, left, body.reversed[1], !body.reversed[2]},
                                                        {left, top, back, body.reversed[0], !body.reversed[2]}}};
    const auto& planes = info.geometry.oriented ? anatomical : stored;
    if (isVolume(info)) {
        return planes.at(plane);
    }
    return *std::ranges::find(planes, info.size[2] == 1 ? 2 : info.size[1] == 1 ? 1 : 0, &PlaneAxes::normal);
}

QString planeTitle(const ImageInfo& info, int plane) {
    if (info.geometry.oriented && isVolume(info)) {
        return std::array{"Axial", "Sagittal", "Coronal"}.at(plane);
    }
    const PlaneAxes axes = axesOf(info, plane);
    return QString(QChar('X' + axes.across)) + QChar('X' + axes.down);
}

QString sideLetters(const Geometry& geometry, int axis, bool backwards) {
    const auto along = [&](int side) { return geometry.direction[side * 3 + axis] * (backwards ? -1 : 1); };
    std::array sides{0, 1, 2};
    std::ranges::sort(sides, std::greater(), [&](int side) { return std::abs(along(side)); });
    QString letters;
    for (const int side : sides) {
        if (std::abs(along(side)) > 0.3) {
            letters += QChar((along(side) > 0 ? "LPS" : "RAI")[side]);
        }
    }
    return letters;
}

ViewBasis viewBasisOf(const ImageInfo& info, double azimuth, double elevation) {
    ViewBasis basis{{1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
    if (info.geometry.oriented) {
        const BodyAxes body = bodyAxesOf(info.geometry);
        basis = {};
        basis.right[body.axis[0]] = body.reversed[0] ? -1 : 1;
        basis.toward[body.axis[1]] = body.reversed[1] ? 1 : -1;
        basis.up[body.axis[2]] = body.reversed[2] ? -1 : 1;
    }
    turnPair(basis.toward, basis.right, azimuth);
    turnPair(basis.toward, basis.up, elevation);
    return basis;
}

}  // namespace voxlens::gui
