#pragma once

#include <QString>

#include "compute/image/image.h"

namespace voxlens::gui {

inline constexpr int planeCount = 3;

/// How a slice view lays the voxel axes out on the screen.
struct PlaneAxes {
    int across = 0;
    int down = 1;
    int normal = 2;
    bool flipAcross = false;
    bool flipDown = false;
};

/// Whether the image extends along all three axes. Any other image gets one view, plane 0.
bool isVolume(const ImageInfo& info);

/// Planes 0, 1 and 2 are XY, ZY and XZ, or else axial, sagittal and coronal in the radiologists' convention.
PlaneAxes axesOf(const ImageInfo& info, int plane);

QString planeTitle(const ImageInfo& info, int plane);

/// The side of the body that a voxel axis points to, such as "L", or "LP" when it is oblique.
QString sideLetters(const Geometry& geometry, int axis, bool backwards);

/// Three perpendicular unit vectors along the voxel axes: to the viewer's right, upwards, and towards the viewer.
struct ViewBasis {
    Vector3 right{};
    Vector3 up{};
    Vector3 toward{};
};

/// The volume seen from the front, then turned about its upright and tilted, in degrees.
ViewBasis viewBasisOf(const ImageInfo& info, double azimuth, double elevation);

}  // namespace voxlens::gui
