#include "gui/render/mesh_files.h"

#include <QDataStream>
#include <QDir>

#include "compute/image/content.h"
#include "compute/image/text.h"
#include "compute/ops/object_table.h"
#include "gui/display/wording.h"
#include "gui/document/files.h"

namespace voxlens::gui {
namespace {

// VTK's writers have no place for the space and the unit in an OBJ, which 3D Slicer looks for.

void putStl(QDataStream& out, const Mesh& mesh, const std::string& title) {
    out.writeRawData(QByteArray::fromStdString(title).leftJustified(80, ' '), 80);
    out << static_cast<quint32>(mesh.triangles.size());
    for (const auto& triangle : mesh.triangles) {
        const std::array corners{mesh.points[triangle[0]], mesh.points[triangle[1]], mesh.points[triangle[2]]};
        const auto side = [&](int to) {
            return Vector3{corners[to][0] - corners[0][0], corners[to][1] - corners[0][1],
                           corners[to][2] - corners[0][2]};
        };
        const Vector3 normal = crossOf(side(1), side(2));
        const double length = std::max(std::sqrt(dotOf(normal, normal)), 1e-300);
        out << normal[0] / length << normal[1] / length << normal[2] / length;
        for (const Vector3& corner : corners) {
            out << corner[0] << corner[1] << corner[2];
        }
        out << quint16{0};
    }
}

void putText(QDataStream& out, const std::string& text) {
    out.writeRawData(text.data(), static_cast<int>(text.size()));
}

void putPly(QDataStream& out, const Mesh& mesh, const std::string& title) {
    putText(out, "ply\nformat binary_little_endian 1.0\ncomment " + title + "\nelement vertex " +
                     std::to_string(mesh.points.size()) +
                     "\nproperty float x\nproperty float y\nproperty float z\nelement face " +
                     std::to_string(mesh.triangles.size()) + "\nproperty list uchar int vertex_indices\nend_header\n");
    for (const Vector3& point : mesh.points) {
        out << point[0] << point[1] << point[2];
    }
    for (const auto& triangle : mesh.triangles) {
        out << quint8{3} << triangle[0] << triangle[1] << triangle[2];
    }
}

void putObj(QDataStream& out, const Mesh& mesh, const std::string& title) {
    putText(out, "# " + title + '\n');
    const auto number = [](double value) { return ' ' + QByteArray::number(value, 'g', 9).toStdString(); };
    for (const Vector3& point : mesh.points) {
        putText(out, 'v' + number(point[0]) + number(point[1]) + number(point[2]) + '\n');
    }
    for (const auto& triangle : mesh.triangles) {
        putText(out, "f " +
                         joined({std::to_string(triangle[0] + 1), std::to_string(triangle[1] + 1),
                                 std::to_string(triangle[2] + 1)},
                                " ") +
                         '\n');
    }
}

void requireSuitable(const ImageInfo& info, const MeshSpec& spec) {
    if (info.grid().flatAxis()) {
        throw Error("a 2D image has no surface");
    }
    const bool objects = likelyContent(info) != Content::Intensity;
    if (!objects && !spec.level) {
        throw Error("the surface of a grey image needs a level; give one with --level, or add a threshold step");
    }
    if (spec.perLabel && (!objects || spec.level)) {
        throw Error("a mesh for each label needs a mask or labels, and takes no level");
    }
}

}  // namespace

WrittenMeshes writeMeshes(Engine& engine, const Pipeline& pipeline, Frame frame, const MeshSpec& spec,
                          const QString& path, bool overwrite, std::int64_t voxelLimit, const Progress& progress) {
    const QFileInfo file(path);
    const std::map<QString, decltype(&putStl)> formats{{"stl", putStl}, {"ply", putPly}, {"obj", putObj}};
    if (!formats.contains(file.suffix().toLower())) {
        throw Error(path.toStdString() + ": a mesh's name ends in .stl, .ply or .obj");
    }
    const ImageInfo& info = pipeline.info();
    requireSuitable(info, spec);
    std::vector<std::pair<std::optional<double>, Region>> parts{{std::nullopt, info.region()}};
    QStringList names(1, file.fileName());
    if (spec.perLabel) {
        const Table table = engine.objects(pipeline, frame, {}, progress.part(0, 0.2));
        if (table.rowCount() == 0 || table.rowCount() > meshFileLimit) {
            throw Error("there are " + std::to_string(table.rowCount()) + " objects, and from 1 to " +
                        std::to_string(meshFileLimit) + " can each have a mesh");
        }
        parts.clear();
        names.clear();
        for (std::size_t row = 0; row < table.rowCount(); ++row) {
            const auto at = [&](const char* column) { return std::llround(table[column][row]); };
            parts.emplace_back(table["label"][row], Region{{at("box_x"), at("box_y"), at("box_z")},
                                                           {at("box_width"), at("box_height"), at("box_depth")}});
            names << file.completeBaseName() + QString("-%1.").arg(at("label")) + file.suffix();
        }
    }
    StagedFiles files(file.absolutePath(), names, overwrite || !spec.perLabel);
    const std::string title = std::string("Voxlens SPACE=") + (spec.ras ? "RAS" : "LPS") +
                              " unit=" + std::string(nameOf(info.geometry.unit)) +
                              (spec.level ? " level=" + formatNumber(*spec.level) : "");
    const Pipeline voxels(spec.perLabel ? objectsOf(pipeline.result()) : pipeline.result());
    WrittenMeshes written{.files = parts.size()};
    std::vector<std::pair<double, std::size_t>> distorted;  // How much, and which.
    for (std::size_t index = 0; index < parts.size(); ++index) {
        const auto& [label, box] = parts[index];
        const Progress part = progress.part(0.2, 1).share(index, parts.size());
        if (box.voxelCount() > voxelLimit) {
            throw Error("the volume is too large to make a surface of; crop or bin it first");
        }
        Geometry geometry = info.geometry;
        geometry.origin = geometry.positionOf(pointOf(box.start));
        const Mesh mesh = meshOf(engine.compute(voxels, frame, box, part.part(0, 0.3)), geometry, spec, label);
        if (mesh.triangles.empty()) {
            throw Error("no voxel is above " + formatNumber(spec.level.value_or(0)) + ", so there is no surface");
        }
        part.report(0.8);
        QByteArray bytes;
        QDataStream out(&bytes, QIODevice::WriteOnly);
        out.setByteOrder(QDataStream::LittleEndian);
        out.setFloatingPointPrecision(QDataStream::SinglePrecision);
        formats.at(file.suffix().toLower())(out, mesh, title);
        writeWholeFile(files.pathOf(static_cast<qsizetype>(index)), bytes);
        written.triangles += mesh.triangles.size();
        written.volume += mesh.volume();
        if (std::abs(mesh.growth) > 0.05) {
            distorted.emplace_back(std::abs(mesh.growth), index);
        }
    }
    if (!distorted.empty()) {
        const auto [most, index] = std::ranges::max(distorted);
        written.warnings.push_back(
            "smoothing and decimation have changed the volume of " +
            names[static_cast<qsizetype>(index)].toStdString() + " by " + std::to_string(std::lround(100 * most)) +
            '%' +
            (distorted.size() > 1 ? ", and of " + std::to_string(distorted.size() - 1) + " more by over 5%" : "") +
            "; use less of them");
    }
    written.firstPath = files.commit();
    return written;
}

}  // namespace voxlens::gui
