#include "gui/render/transfer_functions.h"

#include <vtkColorTransferFunction.h>
#include <vtkNew.h>
#include <vtkPiecewiseFunction.h>
#include <vtkVolumeProperty.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace voxlens::gui {
namespace {

double opacityAt(const std::vector<OpacityPoint>& points, double level) {
    const auto above = std::ranges::lower_bound(points, level, {}, &OpacityPoint::level);
    if (above == points.begin() || above == points.end()) {
        return (above == points.begin() ? points.front() : points.back()).opacity;
    }
    const OpacityPoint& below = *(above - 1);
    return std::lerp(below.opacity, above->opacity, (level - below.level) / (above->level - below.level));
}

/// The colour and opacity of a level. Zero is clear in a diverging map, and both signs grow opaque away from it.
std::pair<QRgb, double> appearanceOf(double level, const ChannelStyle& style, const Rendering& rendering, bool faint) {
    const bool diverging = style.map == ColourMap::Diverging;
    const double clamped = std::min(1.0, std::max(0.0, level));  // NaN gives 0.
    const double strength = diverging ? std::abs(2 * clamped - 1) : clamped;
    const auto colourAt = [table = style.colours()](double at) { return table[qRound(255 * at)]; };
    if (rendering.mode == RenderMode::Maximum) {
        return {colourAt(clamped), diverging ? strength : std::min(1.0, 8 * strength)};
    }
    if (faint) {
        return {colourAt(0.5 + strength / 2), 0.004 * opacityAt(rendering.opacity, strength)};
    }
    // Surfaces take their darkness from the shading, so the dark end of a map is left out.
    const double lifted = rendering.mode == RenderMode::Isosurface ? 0.9 : 0.68 + 0.32 * std::sqrt(strength);
    const bool perceptual = style.map == ColourMap::Viridis || style.map == ColourMap::Magma;
    QRgb colour = colourAt(perceptual ? clamped : lifted);
    if (diverging) {
        colour = colourAt(0.5 + std::copysign(0.4 * lifted, clamped - 0.5));
    } else if (style.map == ColourMap::Grey) {
        colour = qRgb(qRed(colour), qGreen(colour) * 92 / 100, qBlue(colour) * 82 / 100);
    }
    if (rendering.mode == RenderMode::Isosurface) {
        return {colour, strength >= rendering.isoLevel ? 1 : 0};
    }
    return {colour, std::pow(opacityAt(rendering.opacity, strength), 2)};
}

}  // namespace

void setTransferFunctions(vtkVolumeProperty& property, const Scene& scene, int component) {
    const DisplayVolume& volume = *scene.volume;
    const ChannelStyle& style = scene.styles[component];
    vtkNew<vtkColorTransferFunction> colours;
    vtkNew<vtkPiecewiseFunction> opacities;
    const auto add = [&](double code, QRgb colour, double opacity) {
        colours->AddRGBPoint(code, qRed(colour) / 255.0, qGreen(colour) / 255.0, qBlue(colour) / 255.0);
        opacities->AddPoint(code, opacity);
    };
    const double low = volume.codeOfValue(component, style.levels.low);
    const double high = volume.codeOfValue(component, style.levels.high);
    const auto addCode = [&](double code) {
        if (code >= 0 && code <= DisplayVolume::topValueCode) {
            const auto [colour, opacity] =
                appearanceOf((code - low) / (high - low), style, scene.rendering, volume.labelled);
            add(code, colour, opacity);
        }
    };
    constexpr int nodes = 128;
    addCode(0);
    for (int node = 0; node <= nodes; ++node) {
        addCode(std::lerp(low, high, 1.0 * node / nodes));
    }
    addCode(DisplayVolume::topValueCode);
    for (std::uint32_t label = 1; volume.labelled && label <= labelColourCount; ++label) {
        for (const int side : {-1, 1}) {
            add(DisplayVolume::codeOfLabel(label) + side * 0.4 * DisplayVolume::labelCodeStep, labelColour(label), 1);
        }
    }
    property.SetColor(component, colours);
    property.SetScalarOpacity(component, opacities);
}

}  // namespace voxlens::gui
