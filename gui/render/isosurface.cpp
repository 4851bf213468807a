#include "gui/render/isosurface.h"

#include <vtkCellArray.h>
#include <vtkFlyingEdges3D.h>
#include <vtkImageData.h>
#include <vtkMath.h>
#include <vtkPolyData.h>

#include <QDataStream>
#include <QIODevice>
#include <algorithm>
#include <array>
#include <cmath>

#include "compute/image/error.h"
#include "compute/image/text.h"

namespace voxlens::gui {
namespace {

/// The voxels less `level`, inside a rim so far below zero that the surface closes on the outermost voxels.
vtkSmartPointer<vtkImageData> rimmedField(const Volume& volume, std::optional<double> level) {
    constexpr float outside = -1e30F;
    const Index3& size = volume.size();
    auto field = vtkSmartPointer<vtkImageData>::New();
    field->SetExtent(-1, size[0], -1, size[1], -1, size[2]);
    field->AllocateScalars(VTK_FLOAT, 1);
    std::fill_n(static_cast<float*>(field->GetScalarPointer()), field->GetNumberOfPoints(), outside);
    withVoxelType(volume.type(), [&]<class T>(T) {
        const T* in = volume.values<T>().data();
        for (int z = 0; z < size[2]; ++z) {
            for (int y = 0; y < size[1]; ++y, in += size[0]) {
                std::transform(in, in + size[0], static_cast<float*>(field->GetScalarPointer(0, y, z)), [&](T value) {
                    const double height = std::isnan(value) ? outside : level ? value - *level : (value != 0) - 0.5;
                    return height == 0 ? -1e-20F : static_cast<float>(std::clamp<double>(height, outside, -outside));
                });
            }
        }
    });
    return field;
}

}  // namespace

QByteArray isosurfaceAsStl(const Volume& volume, const Geometry& geometry, std::optional<double> level) {
    vtkNew<vtkFlyingEdges3D> contour;
    contour->SetInputData(rimmedField(volume, level));
    contour->SetValue(0, 0);
    contour->ComputeNormalsOff();
    contour->ComputeScalarsOff();
    contour->Update();
    vtkPolyData& mesh = *contour->GetOutput();
    if (mesh.GetNumberOfPolys() == 0) {
        throw Error("no voxel is above " + formatNumber(level.value_or(0)) + ", so there is no surface");
    }

    QByteArray file;
    QDataStream out(&file, QIODevice::WriteOnly);
    out.setByteOrder(QDataStream::LittleEndian);
    out.setFloatingPointPrecision(QDataStream::SinglePrecision);
    const std::string title = "Voxlens isosurface SPACE=LPS unit=" + std::string(nameOf(geometry.unit));
    out.writeRawData(QByteArray::fromStdString(title).leftJustified(80, ' '), 80);
    out << static_cast<quint32>(mesh.GetNumberOfPolys());
    const double* rows = geometry.direction.data();
    const bool mirrored = vtkMath::Determinant3x3(rows, rows + 3, rows + 6) < 0;
    vtkIdType count = 0;
    const vtkIdType* ids = nullptr;
    for (mesh.GetPolys()->InitTraversal(); mesh.GetPolys()->GetNextCell(count, ids) != 0;) {
        std::array<Vector3, 3> corners{};
        for (int corner = 0; corner < 3; ++corner) {
            mesh.GetPoint(ids[mirrored ? 2 - corner : corner], corners[corner].data());
            corners[corner] = geometry.positionOf(corners[corner]);
        }
        Vector3 first{};
        Vector3 second{};
        Vector3 normal{};
        vtkMath::Subtract(corners[1].data(), corners[0].data(), first.data());
        vtkMath::Subtract(corners[2].data(), corners[0].data(), second.data());
        vtkMath::Cross(first.data(), second.data(), normal.data());
        vtkMath::Normalize(normal.data());
        for (const Vector3& vector : {normal, corners[0], corners[1], corners[2]}) {
            out << vector[0] << vector[1] << vector[2];
        }
        out << quint16{0};
    }
    return file;
}

}  // namespace voxlens::gui
