#include "gui/render/ray_caster.h"

#include <vtkAutoInit.h>
#include <vtkCamera.h>
#include <vtkColorTransferFunction.h>
#include <vtkFixedPointVolumeRayCastMapper.h>
#include <vtkGPUVolumeRayCastMapper.h>
#include <vtkGenericOpenGLRenderWindow.h>
#include <vtkImageData.h>
#include <vtkLight.h>
#include <vtkMath.h>
#include <vtkPiecewiseFunction.h>
#include <vtkPointData.h>
#include <vtkRenderer.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnsignedShortArray.h>
#include <vtkVolume.h>
#include <vtkVolumeProperty.h>

#include <QElapsedTimer>
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "compute/image/error.h"

VTK_MODULE_INIT(vtkRenderingOpenGL2)
VTK_MODULE_INIT(vtkRenderingVolumeOpenGL2)

namespace voxlens::gui {
namespace {

constexpr double draftBudgetMs = 35;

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
    const auto colourAt = [&](double at) { return tableOf(style.map)[qRound(255 * at)]; };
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

vtkSmartPointer<vtkVolumeMapper> createMapper(bool onCpu) {
    if (onCpu) {
        const vtkNew<vtkFixedPointVolumeRayCastMapper> mapper;
        mapper->AutoAdjustSampleDistancesOff();
        mapper->IntermixIntersectingGeometryOff();
        return mapper.Get();
    }
    const vtkNew<vtkGPUVolumeRayCastMapper> mapper;
    mapper->AutoAdjustSampleDistancesOff();
    mapper->UseJitteringOn();
    return mapper.Get();
}

/// VTK's CPU mapper works in blocks of four voxels and takes gradients over three, so it is given no thinner side.
constexpr std::int64_t leastRenderedSide = 8;

/// The volume with voxels repeated along its thin axes, on which `spacing` shrinks to keep the extent.
DisplayVolumePtr thickened(const DisplayVolume& thin, Vector3& spacing) {
    auto thick = std::make_shared<DisplayVolume>(thin);
    Vector3 ratio{};
    for (int axis = 0; axis < 3; ++axis) {
        thick->size[axis] = std::max(thin.size[axis], leastRenderedSide);
        ratio[axis] = (thin.size[axis] - 1.0) / (thick->size[axis] - 1.0);
        spacing[axis] *= ratio[axis];
    }
    thick->codes.clear();
    const Index3& size = thick->size;
    for (std::int64_t index = 0; index < productOf(size); ++index) {
        const Index3 at{index % size[0], index / size[0] % size[1], index / size[0] / size[1]};
        const auto from = [&](int axis) { return std::llround(at[axis] * ratio[axis]); };
        const auto voxel = thin.codes.begin() +
                           (from(0) + thin.size[0] * (from(1) + thin.size[1] * from(2))) * std::ssize(thin.channels);
        thick->codes.insert(thick->codes.end(), voxel, voxel + std::ssize(thin.channels));
    }
    return thick;
}

}  // namespace

/// Draws into a context that is always current. VTK's own abort check comes only five times a second.
class OffscreenWindow final : public vtkGenericOpenGLRenderWindow {
public:
    static OffscreenWindow* New() {
        auto* window = new OffscreenWindow;
        window->InitializeObjectBase();
        return window;
    }

    bool IsCurrent() override { return true; }
    int CheckAbortStatus() override { return GetAbortRender(); }
    int GetAbortRender() override { return abandoned != nullptr && *abandoned ? 1 : 0; }
    bool usable() const { return Initialized; }

    const std::atomic<bool>* abandoned = nullptr;
};

/// One resolution of the volume with its own mapper, which keeps the gradients or the texture for it.
struct DetailLevel {
    DisplayVolumePtr data;
    vtkSmartPointer<vtkVolumeMapper> mapper;
    vtkNew<vtkVolume> actor;
    double voxelSize = 1;

    /// Each volume gets a new mapper, so that nothing sized for the one before is left.
    void load(DisplayVolumePtr volume, bool onCpu, vtkWindow& window) {
        actor->ReleaseGraphicsResources(&window);
        mapper = createMapper(onCpu);
        actor->SetMapper(mapper);
        data = std::move(volume);
        Vector3 spacing{};
        for (int axis = 0; axis < 3; ++axis) {
            spacing[axis] = data->info.geometry.spacing[axis] * data->stride[axis] * worldScale(data->info);
        }
        if (std::ranges::min(data->size) < leastRenderedSide) {
            data = thickened(*data, spacing);
        }
        vtkNew<vtkUnsignedShortArray> codes;
        codes->SetNumberOfComponents(static_cast<int>(data->channels.size()));
        codes->SetArray(const_cast<std::uint16_t*>(data->codes.data()), std::ssize(data->codes), 1);  // Only read.
        vtkNew<vtkImageData> image;
        image->SetDimensions(data->size[0], data->size[1], data->size[2]);
        image->SetSpacing(spacing.data());
        image->GetPointData()->SetScalars(codes);
        mapper->SetInputData(image);
        voxelSize = std::cbrt(spacing[0] * spacing[1] * spacing[2]);
    }

    /// VTK's tolerances are absolute, so its world is measured in voxels, whatever the image's unit.
    static double worldScale(const ImageInfo& info) { return 1 / std::ranges::min(info.geometry.spacing); }
};

struct RayCaster::Parts {
    vtkNew<OffscreenWindow> window;
    vtkNew<vtkRenderer> renderer;
    vtkNew<vtkVolumeProperty> property;
    DisplayVolumePtr loaded;
    DetailLevel fine;
    DetailLevel coarse;
    bool onCpu = false;
    double draftScale = 0.5;
    const std::atomic<bool>* abandoned = nullptr;

    void dress(const Scene& scene, DetailLevel& level, const Projection& projection) const;

    /// Returns whether the picture comes out mirrored, as it does for left-handed voxel axes.
    bool aim(const Projection& projection, double scale) const;
};

RayCaster::RayCaster(bool onCpu, const std::atomic<bool>& abandoned) : parts_(std::make_unique<Parts>()) {
    Parts& parts = *parts_;
    parts.onCpu = onCpu;
    parts.abandoned = &abandoned;
    parts.window->SetReadyForRendering(true);
    parts.window->SetMultiSamples(0);
    parts.window->SetFrameBlitModeToNoBlit();
    parts.window->OpenGLInit();
    if (!parts.window->usable()) {
        throw Error("VTK cannot use this display's OpenGL driver");
    }
    parts.window->AddRenderer(parts.renderer);
    vtkNew<vtkLight> lamp;  // VTK's own light has no ambient part, which leaves flat and cut faces black.
    lamp->SetLightTypeToHeadlight();
    lamp->SetAmbientColor(1, 1, 1);
    parts.renderer->AddLight(lamp);
    parts.renderer->SetBackground(qRed(canvasColour) / 255.0, qGreen(canvasColour) / 255.0,
                                  qBlue(canvasColour) / 255.0);
    for (DetailLevel* level : {&parts.fine, &parts.coarse}) {
        level->actor->SetProperty(parts.property);
        parts.renderer->AddVolume(level->actor);
    }
}

RayCaster::~RayCaster() = default;

void RayCaster::Parts::dress(const Scene& scene, DetailLevel& level, const Projection& projection) const {
    const Rendering& rendering = scene.rendering;
    const double scale = DetailLevel::worldScale(scene.volume->info);
    const bool maximum = rendering.mode == RenderMode::Maximum;
    const bool shaded = !maximum && (rendering.shaded || rendering.mode == RenderMode::Isosurface);
    for (int component = 0; component < std::ssize(scene.styles); ++component) {
        setTransferFunctions(*property, scene, component);
        property->SetScalarOpacityUnitDistance(component, projection.diagonal * scale / 400);
        property->SetShade(component, shaded ? 1 : 0);
        property->SetAmbient(component, 0.24);
        property->SetDiffuse(component, 0.8);
        property->SetSpecular(component, 0.15);
        property->SetSpecularPower(component, 24);
    }
    property->SetInterpolationType(scene.volume->labelled ? VTK_NEAREST_INTERPOLATION : VTK_LINEAR_INTERPOLATION);

    std::array<double, 6> kept{};
    for (int side = 0; side < 6; ++side) {
        kept[side] = rendering.clip[side] * projection.extent[side / 2] * scale;
    }
    level.mapper->SetCropping(rendering.clip != Rendering().clip);
    level.mapper->SetCroppingRegionPlanes(kept.data());
    level.mapper->SetBlendMode(maximum ? vtkVolumeMapper::MAXIMUM_INTENSITY_BLEND : vtkVolumeMapper::COMPOSITE_BLEND);
    const auto step = static_cast<float>(level.voxelSize * (scene.draft ? 1 : 0.4));
    if (onCpu) {
        static_cast<vtkFixedPointVolumeRayCastMapper&>(*level.mapper).SetSampleDistance(step);
    } else {
        static_cast<vtkGPUVolumeRayCastMapper&>(*level.mapper).SetSampleDistance(step);
    }
    fine.actor->SetVisibility(&level == &fine);
    coarse.actor->SetVisibility(&level == &coarse);
}

bool RayCaster::Parts::aim(const Projection& projection, double scale) const {
    const ViewBasis& basis = projection.basis;
    Vector3 focus{};
    Vector3 eye{};
    for (int axis = 0; axis < 3; ++axis) {
        focus[axis] = projection.focus[axis] * scale;
        eye[axis] = focus[axis] + 2 * projection.diagonal * scale * basis.toward[axis];
    }
    vtkCamera& camera = *renderer->GetActiveCamera();
    camera.ParallelProjectionOn();
    camera.SetFocalPoint(focus.data());
    camera.SetPosition(eye.data());
    camera.SetViewUp(basis.up.data());
    camera.SetParallelScale(projection.halfHeight * scale);
    camera.SetClippingRange(projection.diagonal * scale, 3 * projection.diagonal * scale);
    return vtkMath::Determinant3x3(basis.right.data(), basis.up.data(), basis.toward.data()) < 0;
}

QImage RayCaster::draw(const Scene& scene) {
    Parts& parts = *parts_;
    const bool reloaded = std::exchange(parts.loaded, scene.volume) != scene.volume;
    if (reloaded) {
        parts.fine.load(scene.volume, parts.onCpu, *parts.window);
        parts.coarse.load(parts.onCpu ? std::make_shared<DisplayVolume>(scene.volume->halved()) : scene.volume,
                          parts.onCpu, *parts.window);
    }
    const Projection projection(scene.volume->info, scene.rendering.camera, scene.pixels);
    parts.dress(scene, scene.draft && parts.onCpu ? parts.coarse : parts.fine, projection);
    const bool mirrored = parts.aim(projection, DetailLevel::worldScale(scene.volume->info));

    QElapsedTimer timer;
    timer.start();
    const QSize size = (scene.pixels * (scene.draft ? parts.draftScale : 1)).expandedTo({8, 8});
    parts.window->abandoned = scene.draft ? nullptr : parts.abandoned;
    parts.window->SetSize(size.width(), size.height());
    parts.window->Render();
    if (parts.window->GetAbortRender() != 0) {
        return {};
    }
    vtkNew<vtkUnsignedCharArray> pixels;
    parts.window->GetRGBACharPixelData(0, 0, size.width() - 1, size.height() - 1, 1, pixels);
    if (scene.draft && !reloaded) {
        const double speedUp = std::sqrt(draftBudgetMs / std::max<double>(1, timer.elapsed()));
        if (speedUp < 0.85 || speedUp > 1.2) {
            parts.draftScale = std::clamp(parts.draftScale * std::clamp(speedUp, 0.6, 1.3), 0.15, 1.0);
        }
    }
    return QImage(pixels->GetPointer(0), size.width(), size.height(), QImage::Format_RGBX8888)
        .mirrored(mirrored, true)
        .convertToFormat(QImage::Format_RGB32);
}

}  // namespace voxlens::gui
