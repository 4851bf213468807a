// A head drawn from signed distances, in millimetres: x to the left, y to the back, z up.

#include <cmath>

#include "io/samples.h"
#include "io/samples/generators.h"

namespace voxlens {
namespace {

constexpr Index3 phantomSize{176, 224, 144};
constexpr Geometry phantomGeometry{
    .spacing = {1, 1, 1.5}, .unit = Unit::Millimetre, .origin = {-87.5, -119.5, -120}, .oriented = true};

/// Close to the distance to an ellipsoid, near its surface.
double ellipsoidDistance(const Vector3& p, const Vector3& centre, const Vector3& radii) {
    double scaled = 0;
    double slope = 1e-12;
    for (int axis = 0; axis < 3; ++axis) {
        const double d = (p[axis] - centre[axis]) / radii[axis];
        scaled += d * d;
        slope += d * d / (radii[axis] * radii[axis]);
    }
    return (std::sqrt(scaled) - 1) * std::sqrt((scaled + 1e-12) / slope);
}

double rodDistance(const Vector3& p, const Vector3& from, const Vector3& to, double radius) {
    double along = 0;
    double length = 0;
    for (int axis = 0; axis < 3; ++axis) {
        along += (p[axis] - from[axis]) * (to[axis] - from[axis]);
        length += (to[axis] - from[axis]) * (to[axis] - from[axis]);
    }
    const double t = std::clamp(along / length, 0.0, 1.0);
    double squared = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const double d = p[axis] - from[axis] - t * (to[axis] - from[axis]);
        squared += d * d;
    }
    return std::sqrt(squared) - radius;
}

/// The union of two shapes, with a fillet of about `width` where they meet.
double blendedUnion(double a, double b, double width) {
    const double overlap = std::max(width - std::abs(a - b), 0.0) / width;
    return std::min(a, b) - overlap * overlap * width / 4;
}

double blendedCut(double shape, double hole, double width) {
    return -blendedUnion(-shape, hole, width);
}

double craniumDistance(const Vector3& p) {
    return ellipsoidDistance(p, {0, 2, 22}, {69, 89, 63});
}

double skinDistance(const Vector3& p) {
    double d = blendedUnion(craniumDistance(p) - 6, ellipsoidDistance(p, {0, -43, -32}, {59, 52, 70}), 16);
    d = blendedUnion(d, rodDistance(p, {0, 8, -30}, {0, 16, -150}, 46), 16);
    if (d < 30) {
        d = blendedUnion(d, rodDistance(p, {0, -87, 2}, {0, -102, -29}, 6.5), 10);
        d = blendedUnion(d, ellipsoidDistance(p, {0, -88, -61}, {22, 9, 9}), 6);
        d = blendedUnion(d, ellipsoidDistance(p, {0, -71, -90}, {24, 19, 15}), 10);
        d = blendedUnion(d, ellipsoidDistance(p, {73, 6, -10}, {6, 14, 25}), 4);
    }
    return d;
}

double teethDistance(const Vector3& p) {
    const double across = p[0] / 26;
    const double ahead = (-50 - p[1]) / 35;
    const double angle = std::atan2(across, ahead);
    if (angle > 1.6) {
        return 20;
    }
    const double centre = (std::floor(angle / 0.23) + 0.5) * 0.23;
    const Vector3 tooth{26 * std::sin(centre), -50 - 35 * std::cos(centre), p[2] > -61 ? -54.5 : -67.5};
    return ellipsoidDistance(p, tooth, {3.5, 3.5, 6.5});
}

double faceBoneDistance(const Vector3& p) {
    double d = ellipsoidDistance(p, {0, -56, -14}, {46, 28, 30});
    d = blendedUnion(d, ellipsoidDistance(p, {0, -60, -40}, {29, 27, 13}), 10);
    d = blendedUnion(d, rodDistance(p, {44, -62, -20}, {58, -20, -14}, 4.5), 8);
    d = blendedUnion(d, rodDistance(p, {0, -82, 6}, {0, -90, -9}, 3.5), 6);
    return d;
}

double jawDistance(const Vector3& p) {
    double d = rodDistance(p, {0, -76, -83}, {20, -69, -82}, 10);
    d = blendedUnion(d, rodDistance(p, {20, -69, -81}, {41, -27, -72}, 8.5), 5);
    const Vector3 flattened{44 + (p[0] - 44) * 1.8, p[1], p[2]};
    return blendedUnion(d, rodDistance(flattened, {40, -27, -70}, {52, -18, -30}, 9) / 1.4, 6);
}

double spineDistance(const Vector3& p) {
    const Vector3 level{p[0], p[1], std::remainder(p[2] + 54, 17)};
    double d = blendedCut(ellipsoidDistance(level, {0, 4, 0}, {13, 11, 14}), 6 - std::abs(level[2]), 2);
    d = blendedUnion(d, ellipsoidDistance(level, {0, 20, 0}, {24, 15, 4.5}), 3);
    d = blendedUnion(d, rodDistance(level, {0, 30, 0}, {0, 45, -2}, 3.2), 3);
    return std::max(d, p[2] + 45);
}

double spinalCanalDistance(const Vector3& p) {
    return rodDistance(p, {0, 21, -20}, {0, 21, -150}, 8);
}

double boneDistance(const Vector3& p) {
    double d = craniumDistance(p);
    if (p[1] < 0 && p[2] < 35) {
        d = blendedUnion(d, faceBoneDistance(p), 10);
        d = blendedCut(d, ellipsoidDistance(p, {29, -75, -3}, {18, 24, 16}), 4);
        d = blendedCut(d, ellipsoidDistance(p, {3, -80, -27}, {8, 32, 14}), 3);
    }
    d = std::max(d, -(craniumDistance(p) + 6.5));
    if (p[1] < 5 && p[2] < -10) {
        d = std::min({d, jawDistance(p), p[2] < -44 && p[2] > -78 ? teethDistance(p) : d});
    }
    if (p[2] < -25 && p[1] > -15) {
        d = std::max(std::min(d, spineDistance(p)), -spinalCanalDistance(p));
    }
    return d;
}

double blendedValue(double outside, double inside, double distance) {
    return outside + (inside - outside) * coverageAt(distance, 2.4);
}

double brainValue(const Vector3& p, double depth) {
    const double folds = std::sin(0.21 * p[0] + 1.6 * std::sin(0.13 * p[1])) +
                         std::sin(0.19 * p[1] + 1.6 * std::sin(0.15 * p[2])) +
                         std::sin(0.22 * p[2] + 1.6 * std::sin(0.14 * p[0]));
    constexpr double fluid = 6;
    double value = blendedValue(42, 27, 11 + 12 * std::max(0.0, 1 - std::abs(folds)) - depth);
    value = blendedValue(value, fluid, std::max(5 * std::abs(folds) - 0.6, depth - 14));
    value = blendedValue(value, fluid, std::min(depth - 2, std::max(p[0] - 0.8, depth - 28)));
    double ventricle = rodDistance(p, {9, -28, 27}, {11, 2, 36}, 5);
    ventricle = blendedUnion(ventricle, rodDistance(p, {11, 2, 36}, {23, 34, 22}, 4.5), 5);
    return blendedValue(value, fluid, std::min(ventricle, ellipsoidDistance(p, {0, 0, 14}, {2.5, 14, 9})));
}

/// For a point of the left half.
double hounsfieldAt(const Vector3& p) {
    constexpr double air = -1000;
    constexpr double muscle = 40;
    const double skin = skinDistance(p);
    if (skin > 2) {
        return air;
    }
    double value = blendedValue(-80, muscle, skin + 4.5);
    if (const double depth = -craniumDistance(p) - 6.5; depth > -2) {
        value = brainValue(p, depth);
    } else if (p[1] < 0) {
        value = blendedValue(value, -70, ellipsoidDistance(p, {29, -70, -3}, {17, 18, 15}));
        value = blendedValue(value, 12, ellipsoidDistance(p, {29, -75, -3}, {11, 11, 11}));
        value = blendedValue(value, air, ellipsoidDistance(p, {5, -76, -28}, {3, 22, 8}));
        value = blendedValue(value, air, rodDistance(p, {0, -24, -54}, {0, -18, -150}, 7));
    }
    value = blendedValue(value, 2 * phantomBoneThreshold - muscle, boneDistance(p));
    return blendedValue(air, value, skin);
}

/// Visits the left half; the right is its mirror image.
template <class Visit>
void forEachLeftVoxel(Visit&& visit) {
    for (std::int64_t z = 0; z < phantomSize[2]; ++z) {
        for (std::int64_t y = 0; y < phantomSize[1]; ++y) {
            Vector3 p = phantomGeometry.positionOf(
                {static_cast<double>(phantomSize[0]) / 2, static_cast<double>(y), static_cast<double>(z)});
            for (std::int64_t x = phantomSize[0] / 2; x < phantomSize[0]; ++x, p[0] += phantomGeometry.spacing[0]) {
                visit(Index3{x, y, z}, p);
            }
        }
    }
}

}  // namespace

ImagePtr generatePhantom() {
    SampleNoise noise(2);
    Volume volume(VoxelType::Int16, phantomSize);
    const std::span voxels = volume.values<std::int16_t>();
    forEachLeftVoxel([&](const Index3& at, const Vector3& p) {
        const double right = hounsfieldAt(p);
        // A bleed in the left hemisphere only, so that a mirrored view shows.
        const bool nearBleed = p[2] > 25 && p[2] < 55 && p[0] > 20 && p[0] < 48;
        const double left =
            nearBleed ? blendedValue(right, 75, ellipsoidDistance(p, {34, -22, 40}, {9, 12, 9})) : right;
        voxels[volume.indexOf(at)] = static_cast<std::int16_t>(std::lrint(left + 3 * noise.bell()));
        voxels[volume.indexOf({phantomSize[0] - 1 - at[0], at[1], at[2]})] =
            static_cast<std::int16_t>(std::lrint(right + 3 * noise.bell()));
    });
    return makeImage(volume, phantomGeometry);
}

double phantomBoneVolume() {
    double count = 0;
    forEachLeftVoxel(
        [&](const Index3&, const Vector3& p) { count += skinDistance(p) < 0 && boneDistance(p) < 0 ? 2 : 0; });
    return count * phantomGeometry.spacing[0] * phantomGeometry.spacing[1] * phantomGeometry.spacing[2];
}

}  // namespace voxlens
