#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <vector>

#include "compute/image/image.h"
#include "gui/display/colour_map.h"

namespace voxlens::gui {

enum class Comparison { Off, Split, Difference };
enum class Tool { Navigate, Box, Ellipsoid, Ruler };

/// The number of the 3D view, after the three planes.
inline constexpr int volumePane = 3;

/// A line between two voxels of one slice.
struct Ruler {
    Index3 from{};
    Index3 to{};

    double length(const Geometry& geometry) const {
        return geometry.lengthOf(pointOf({to[0] - from[0], to[1] - from[1], to[2] - from[2]}));
    }

    bool operator==(const Ruler&) const = default;
};

/// How the slices are looked at. Nothing here changes the result.
struct ViewState {
    Index3 cursor{};
    double magnification = 0;  ///< Screen pixels for a voxel; 0 fits the image to its views.
    Vector3 centre{};          ///< The voxel coordinates in the middle of the views, unless the image is fitted.
    int maximised = -1;

    int time = 0;
    int channel = 0;  ///< The one that statistics and the contrast controls refer to.
    bool composite = true;
    std::vector<ColourMap> maps;  ///< By channel; Automatic past its end.

    Comparison comparison = Comparison::Off;
    double split = 0.5;
    bool peeking = false;  ///< The key for the original is down.

    bool smooth = false;
    bool crosshair = true;
    bool annotations = true;  ///< The scale bar and the orientation letters.
    int slab = 1;             ///< How many slices a view takes the maximum of.
    double overlayOpacity = 0.4;
    std::uint32_t chosenLabel = 0;

    Tool tool = Tool::Navigate;
    std::optional<Ruler> ruler;

    bool operator==(const ViewState&) const = default;
};

enum class RenderMode { Composite, Maximum, Isosurface };

/// A node of the transfer function. Both numbers run from 0 to 1, `level` across the contrast's levels.
struct OpacityPoint {
    double level = 0;
    double opacity = 0;

    bool operator==(const OpacityPoint&) const = default;
};

inline constexpr std::array<OpacityPoint, 4> solidOpacity{{{0, 0}, {0.14, 0}, {0.4, 0.7}, {1, 1}}};

struct Camera {
    double azimuth = 32;
    double elevation = 16;
    double zoom = 1;
    std::array<double, 2> shift{};  ///< Right and up, in diagonals of the volume.

    void setZoom(double wanted) { zoom = std::clamp(wanted, 0.2, 40.0); }
    bool operator==(const Camera&) const = default;
};

/// How the 3D view draws the volume.
struct Rendering {
    RenderMode mode = RenderMode::Composite;
    std::vector<OpacityPoint> opacity{solidOpacity.begin(), solidOpacity.end()};
    double isoLevel = 0.3;  ///< Across the contrast's levels.
    bool shaded = true;
    bool axes = true;
    bool imageAround = true;                       ///< Objects are shown within a faint image.
    std::array<double, 6> clip{0, 1, 0, 1, 0, 1};  ///< The part kept, from and to on each axis.
    Camera camera;

    bool operator==(const Rendering&) const = default;
};

}  // namespace voxlens::gui
