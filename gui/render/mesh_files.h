#pragma once

#include <QString>

#include "compute/pipeline/engine.h"
#include "gui/render/mesh.h"

namespace voxlens::gui {

inline constexpr std::size_t meshFileLimit = 5000;

struct WrittenMeshes {
    QString firstPath{};
    std::size_t files = 0;
    std::size_t triangles = 0;
    double volume = 0;  ///< That they enclose.
    std::vector<std::string> warnings{};
};

/// Writes a frame's surface as binary STL, binary PLY or OBJ, by the extension. Each file says its space, unit and
/// level. One for each label is NAME-LABEL, and those never replace a file unless `overwrite` is set. Throws Error, and
/// then leaves no file behind.
WrittenMeshes writeMeshes(Engine& engine, const Pipeline& pipeline, Frame frame, const MeshSpec& spec,
                          const QString& path, bool overwrite, std::int64_t voxelLimit, const Progress& progress);

}  // namespace voxlens::gui
