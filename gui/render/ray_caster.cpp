#include "gui/render/ray_caster.h"

#include <vtkAutoInit.h>
#include <vtkCamera.h>
#include <vtkFixedPointVolumeRayCastMapper.h>
#include <vtkGPUVolumeRayCastMapper.h>
#include <vtkGenericOpenGLRenderWindow.h>
#include <vtkImageData.h>
#include <vtkLight.h>
#include <vtkMath.h>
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
#include "gui/render/transfer_functions.h"

VTK_MODULE_INIT(vtkRenderingOpenGL2)
VTK_MODULE_INIT(vtkRenderingVolumeOpenGL2)

namespace voxlens::gui {
namespace {

constexpr double draftBudgetMs = 35;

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

/// Where a volume of several channels is flat, VTK 9.1's CPU mapper looks for a gradient up to three voxels further on,
/// from each of the first three and without checking the size. Below six voxels it reads past the end of the codes.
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
        throw Error(
            "VTK cannot use this display's OpenGL driver. Try LIBGL_ALWAYS_SOFTWARE=1, with Mesa (libgl1-mesa-dri)");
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
