#include "gui/render/ray_caster.h"

#include <vtkAutoInit.h>
#include <vtkCamera.h>
#include <vtkDataArray.h>
#include <vtkGPUVolumeRayCastMapper.h>
#include <vtkImageData.h>
#include <vtkLight.h>
#include <vtkMath.h>
#include <vtkPointData.h>
#include <vtkRenderer.h>
#include <vtkShaderProperty.h>
#include <vtkUnsignedCharArray.h>
#include <vtkVolume.h>
#include <vtkVolumeProperty.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "compute/image/error.h"
#include "gui/render/cpu_mapper.h"
#include "gui/render/offscreen_window.h"
#include "gui/render/transfer_functions.h"

VTK_MODULE_INIT(vtkRenderingOpenGL2)
VTK_MODULE_INIT(vtkRenderingVolumeOpenGL2)

namespace voxlens::gui {
namespace {

constexpr double draftBudgetMs = 35;

vtkSmartPointer<vtkVolumeMapper> createGpuMapper() {
    const vtkNew<vtkGPUVolumeRayCastMapper> mapper;
    mapper->AutoAdjustSampleDistancesOff();
    mapper->UseJitteringOn();
    return mapper.Get();
}

/// Where a volume of several channels is flat, VTK 9.1's CPU mapper looks for a gradient up to three voxels further on,
/// from each of the first three and without checking the size. Below six voxels it reads past the end of the codes.
constexpr std::int64_t leastRenderedSide = 8;

/// The codes with voxels repeated along the thin axes, on which `spacing` shrinks to keep the extent.
Volume thickened(const DisplayVolume& thin, Index3& size, Vector3& spacing) {
    Vector3 ratio{};
    for (int axis = 0; axis < 3; ++axis) {
        size[axis] = std::max(thin.size[axis], leastRenderedSide);
        ratio[axis] = (thin.size[axis] - 1.0) / (size[axis] - 1.0);
        spacing[axis] *= thin.size[axis] > 1 ? ratio[axis] : 1.0 / leastRenderedSide;
    }
    const std::int64_t components = thin.codes.size()[0] / thin.size[0];
    const std::int64_t bytes = components * bytesOf(thin.codes.type());
    Volume thick(thin.codes.type(), {size[0] * components, size[1], size[2]});
    for (std::int64_t index = 0; index < productOf(size); ++index) {
        const Index3 at{index % size[0], index / size[0] % size[1], index / size[0] / size[1]};
        const auto from = [&](int axis) { return std::llround(at[axis] * ratio[axis]); };
        std::copy_n(thin.codes.data() + (from(0) + thin.size[0] * (from(1) + thin.size[1] * from(2))) * bytes, bytes,
                    thick.data() + index * bytes);
    }
    return thick;
}

/// VTK's tolerances are absolute, so its world is measured in voxels, whatever the image's unit.
double worldScale(const ImageInfo& info) {
    return 1 / std::ranges::min(info.geometry.spacing);
}

}  // namespace

/// One resolution of one part of the scene, with its own mapper, which keeps the gradients or the texture for it.
struct DetailLevel {
    DisplayVolumePtr data;
    Volume codes;
    vtkSmartPointer<vtkVolumeMapper> mapper;
    vtkNew<vtkVolume> actor;
    double voxelSize = 1;

    void unload(vtkWindow& window) {
        actor->ReleaseGraphicsResources(&window);
        actor->SetMapper(nullptr);
        mapper = nullptr;
        codes = {};
        data = nullptr;
    }

    /// Each volume gets a new mapper, so that nothing sized for the one before is left.
    void load(const DisplayVolumePtr& volume, OffscreenWindow& window) {
        unload(window);
        const bool coloured = volume->codes.type() == VoxelType::UInt32;
        mapper = window.onCpu ? vtkSmartPointer<vtkVolumeMapper>(createCpuMapper(*window.control, coloured))
                              : createGpuMapper();
        actor->SetMapper(mapper);
        actor->SetProperty(vtkNew<vtkVolumeProperty>());
        data = volume;
        Index3 size = data->size;
        Vector3 spacing{};
        Vector3 origin{};
        for (int axis = 0; axis < 3; ++axis) {
            const double voxel = data->info.geometry.spacing[axis] * worldScale(data->info);
            spacing[axis] = voxel * data->stride[axis];
            origin[axis] = voxel * data->first[axis];
        }
        codes = std::ranges::min(size) < leastRenderedSide ? thickened(*data, size, spacing) : data->codes;
        vtkShaderProperty& shader = *actor->GetShaderProperty();
        shader.ClearAllFragmentShaderReplacements();
        if (coloured) {  // VTK 9.1's shader takes the normal from the red of such a volume.
            shader.AddFragmentShaderReplacement("computeGradient(g_dataPos, component,", false,
                                                "computeGradient(g_dataPos, 3,", true);
        }
        const int components = coloured ? 4 : static_cast<int>(data->channels.size());
        const auto scalars =
            vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(coloured ? VTK_UNSIGNED_CHAR : VTK_UNSIGNED_SHORT));
        scalars->SetNumberOfComponents(components);
        scalars->SetVoidArray(codes.data(), productOf(size) * components, 1);
        vtkNew<vtkImageData> image;
        image->SetDimensions(size[0], size[1], size[2]);
        image->SetSpacing(spacing.data());
        image->SetOrigin(origin.data());
        image->GetPointData()->SetScalars(scalars);
        mapper->SetInputData(image);
        voxelSize = std::cbrt(spacing[0] * spacing[1] * spacing[2]);
    }
};

struct RayCaster::Parts {
    vtkNew<OffscreenWindow> window;
    vtkNew<vtkRenderer> renderer;
    std::array<std::array<DetailLevel, 2>, DisplayVolume::partCount> levels;  ///< Of each part: itself, and its draft.
    double draftScale = 0.5;

    /// Shows the level of a part that suits the scene. Returns whether that had to be loaded.
    bool showLevel(const Scene& scene, DisplayVolume::Part part, const Projection& projection);
    void applyLook(const Scene& scene, DisplayVolume::Part part, DetailLevel& level,
                   const Projection& projection) const;

    /// Returns whether the picture comes out mirrored, as it does for left-handed voxel axes.
    bool aimCamera(const Projection& projection, double scale) const;
};

RayCaster::RayCaster(bool onCpu, const RenderControl& control) : parts_(std::make_unique<Parts>()) {
    Parts& parts = *parts_;
    parts.window->onCpu = onCpu;
    parts.window->control = &control;
    parts.window->SetReadyForRendering(true);
    parts.window->SetMultiSamples(0);
    parts.window->SetFrameBlitModeToNoBlit();
    parts.window->OpenGLInitContext();  // From 9.4 on, OpenGLInit calls OpenGL before it has loaded it.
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
    for (auto& levels : parts.levels) {
        for (DetailLevel& level : levels) {
            parts.renderer->AddVolume(level.actor);
        }
    }
}

RayCaster::~RayCaster() = default;

bool RayCaster::Parts::showLevel(const Scene& scene, DisplayVolume::Part part, const Projection& projection) {
    const DisplayVolumePtr& volume = scene.volumes.at(part);
    const std::array wanted{volume, volume ? volume->draft : nullptr};
    const std::size_t shown = wanted[1] && (scene.draft || scene.isFaint(part)) ? 1 : 0;
    bool loaded = false;
    for (std::size_t index = 0; index < wanted.size(); ++index) {
        DetailLevel& level = levels.at(part)[index];
        const bool visible = volume && index == shown;
        if (level.data != wanted[index]) {
            visible ? level.load(wanted[index], *window) : level.unload(*window);
            loaded |= visible;
        }
        level.actor->SetVisibility(visible);
        if (visible) {
            applyLook(scene, part, level, projection);
        }
    }
    return loaded;
}

void RayCaster::Parts::applyLook(const Scene& scene, DisplayVolume::Part part, DetailLevel& level,
                                 const Projection& projection) const {
    const Rendering& rendering = scene.rendering;
    const double scale = worldScale(level.data->info);
    vtkVolumeProperty& property = *level.actor->GetProperty();
    setAppearance(property, scene, part, *level.data);
    for (int component = 0; component < std::ssize(level.data->channels); ++component) {
        property.SetScalarOpacityUnitDistance(component, projection.diagonal * scale / 400);
    }
    const bool maximum = projectsMaximum(scene, part);
    std::array<double, 6> kept{};
    for (int side = 0; side < 6; ++side) {
        kept[side] = rendering.clip[side] * projection.extent[side / 2] * scale;
    }
    level.mapper->SetCropping(part == DisplayVolume::Image && rendering.clip != Rendering().clip);
    level.mapper->SetCroppingRegionPlanes(kept.data());
    level.mapper->SetBlendMode(maximum ? vtkVolumeMapper::MAXIMUM_INTENSITY_BLEND : vtkVolumeMapper::COMPOSITE_BLEND);
    const auto step = static_cast<float>(level.voxelSize * (scene.isFaint(part) ? 2 : scene.draft ? 1 : 0.4));
    if (window->onCpu) {
        static_cast<vtkFixedPointVolumeRayCastMapper&>(*level.mapper).SetSampleDistance(step);
    } else {
        static_cast<vtkGPUVolumeRayCastMapper&>(*level.mapper).SetSampleDistance(step);
    }
}

bool RayCaster::Parts::aimCamera(const Projection& projection, double scale) const {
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

QImage RayCaster::draw(const Scene& scene, bool mayAbandon) {
    Parts& parts = *parts_;
    const ImageInfo& info = scene.subject()->info;
    const Projection projection(info, scene.rendering.camera, scene.pixels);
    bool reloaded = false;
    for (const auto part :
         {DisplayVolume::Image, DisplayVolume::Objects, DisplayVolume::ChosenObject, DisplayVolume::Shells}) {
        reloaded |= parts.showLevel(scene, part, projection);
    }
    const bool mirrored = parts.aimCamera(projection, worldScale(info));

    const auto start = RenderControl::Clock::now();
    const QSize size = (scene.pixels * (scene.draft ? parts.draftScale : 1)).expandedTo({8, 8});
    parts.window->mayAbandon = mayAbandon;
    parts.window->SetSize(size.width(), size.height());
    parts.window->Render();
    if (parts.window->GetAbortRender() != 0) {
        return {};
    }
    vtkNew<vtkUnsignedCharArray> pixels;
    parts.window->GetRGBACharPixelData(0, 0, size.width() - 1, size.height() - 1, 1, pixels);
    if (scene.draft && !reloaded && parts.window->control->givesWayUntil.load() < start) {
        const std::chrono::duration<double, std::milli> taken = RenderControl::Clock::now() - start;
        const double speedUp = std::sqrt(draftBudgetMs / std::max(1.0, taken.count()));
        if (speedUp < 0.85 || speedUp > 1.2) {
            parts.draftScale = std::clamp(parts.draftScale * std::clamp(speedUp, 0.6, 1.3), 0.15, 1.0);
        }
    }
    return QImage(pixels->GetPointer(0), size.width(), size.height(), QImage::Format_RGBX8888)
        .mirrored(mirrored, true)
        .convertToFormat(QImage::Format_RGB32);
}

}  // namespace voxlens::gui
