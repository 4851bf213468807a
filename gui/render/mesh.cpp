#include "gui/render/mesh.h"

#include <vtkCellArray.h>
#include <vtkDecimatePro.h>
#include <vtkFlyingEdges3D.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPolyData.h>
#include <vtkWindowedSincPolyDataFilter.h>

#include <cmath>
#include <functional>

namespace voxlens::gui {
namespace {

/// Above 0 within the surface. Around the voxels is a rim that mirrors those within it, so that it closes halfway.
vtkSmartPointer<vtkImageData> rimmedField(const Volume& volume, const std::function<double(double)>& heightOf) {
    constexpr double huge = 1e30;
    const auto [width, height, depth] = volume.size();
    auto field = vtkSmartPointer<vtkImageData>::New();
    field->SetExtent(-1, width, -1, height, -1, depth);
    field->AllocateScalars(VTK_FLOAT, 1);
    const Index3& size = volume.size();
    withVoxelType(volume.type(), [&]<class T>(T) {
        for (int z = -1; z <= size[2]; ++z) {
            for (int y = -1; y <= size[1]; ++y) {
                const Index3 first{0, std::clamp<std::int64_t>(y, 0, size[1] - 1),
                                   std::clamp<std::int64_t>(z, 0, size[2] - 1)};
                const std::span<const T> row = volume.values<T>().subspan(volume.indexOf(first), size[0]);
                auto* out = static_cast<float*>(field->GetScalarPointer(0, y, z));
                std::ranges::transform(row, out, [&, rim = first[1] != y || first[2] != z](T value) {
                    const double above = std::isnan(value) ? -huge : std::clamp(heightOf(value), -huge, huge);
                    return above == 0 ? -1e-20F : static_cast<float>(rim ? -std::abs(above) : above);
                });
                out[-1] = -std::abs(out[0]);
                out[size[0]] = -std::abs(out[size[0] - 1]);
            }
        }
    });
    return field;
}

template <class Filter>
vtkSmartPointer<vtkPolyData> outputOf(const vtkNew<Filter>& filter, vtkDataObject* input) {
    filter->SetInputData(input);
    filter->Update();
    return filter->GetOutput();
}

Mesh placed(vtkPolyData& surface, const Geometry& geometry, bool ras) {
    Mesh mesh;
    mesh.points.resize(surface.GetNumberOfPoints());
    const double sign = ras ? -1 : 1;
    for (vtkIdType index = 0; index < surface.GetNumberOfPoints(); ++index) {
        Vector3& point = mesh.points[index];
        surface.GetPoint(index, point.data());
        point = geometry.positionOf(point);
        point = {sign * point[0], sign * point[1], point[2]};
    }
    const bool mirrored = dotOf(geometry.directionOf(0), crossOf(geometry.directionOf(1), geometry.directionOf(2))) < 0;
    vtkIdType count = 0;
    const vtkIdType* ids = nullptr;
    for (surface.GetPolys()->InitTraversal(); surface.GetPolys()->GetNextCell(count, ids) != 0;) {
        const auto corner = [&](int place) { return static_cast<std::int32_t>(ids[mirrored ? 2 - place : place]); };
        mesh.triangles.push_back({corner(0), corner(1), corner(2)});
    }
    return mesh;
}

}  // namespace

double Mesh::volume() const {
    double sum = 0;
    const auto from = [&](std::int32_t index) {
        return Vector3{points[index][0] - points[0][0], points[index][1] - points[0][1],
                       points[index][2] - points[0][2]};
    };
    for (const auto& [a, b, c] : triangles) {
        sum += dotOf(from(a), crossOf(from(b), from(c)));
    }
    return sum / 6;
}

Mesh meshOf(const Volume& volume, const Geometry& geometry, const MeshSpec& spec, std::optional<double> label) {
    // A surface through voxels' centres would pinch there, so a whole level lies halfway to the next whole value.
    double level = spec.level.value_or(0);
    level += !isFloat(volume.type()) && level == std::floor(level) ? 0.5 : 0;
    const vtkNew<vtkFlyingEdges3D> contour;
    contour->SetValue(0, 0);
    contour->ComputeNormalsOff();
    contour->ComputeScalarsOff();
    vtkSmartPointer<vtkPolyData> surface =
        outputOf(contour, rimmedField(volume, [&](double value) {
                     return label ? (value == *label) - 0.5 : spec.level ? value - level : (value != 0) - 0.5;
                 }));
    if (surface->GetNumberOfPolys() == 0) {
        return {};
    }
    const vtkSmartPointer<vtkPolyData> plain = surface;
    if (spec.smoothing > 0) {  // Taubin's filter, which hardly shrinks.
        const vtkNew<vtkWindowedSincPolyDataFilter> smoothing;
        smoothing->SetPassBand(std::pow(10, -0.2 * spec.smoothing));
        smoothing->SetNumberOfIterations(20 + 4 * spec.smoothing);
        smoothing->NormalizeCoordinatesOn();
        surface = outputOf(smoothing, surface);
    }
    if (spec.decimation > 0) {
        const vtkNew<vtkDecimatePro> decimation;
        decimation->SetTargetReduction(spec.decimation);
        decimation->PreserveTopologyOn();
        decimation->SetFeatureAngle(60);
        surface = outputOf(decimation, surface);
    }

    Mesh mesh = placed(*surface, geometry, spec.ras);
    mesh.growth = surface == plain ? 0 : mesh.volume() / placed(*plain, geometry, spec.ras).volume() - 1;
    return mesh;
}

}  // namespace voxlens::gui
