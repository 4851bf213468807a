#pragma once

#include "gui/render/mesh.h"
#include "gui/render/movie.h"
#include "gui/session/session.h"

namespace voxlens::gui {

/// Makes figures, movies, meshes and the methods text of a document as it is now, in the background. The outcome comes
/// as a notice. A file of that very name is replaced; `overwrite` is for the numbered ones beside it.
class Publishing {
public:
    Publishing(Session& session, VolumeRenderer& renderer) : session_(session), renderer_(renderer) {}

    void saveFigure(const Document& document, const FigureSpec& spec, const QString& path);
    void saveMovie(const Document& document, const FigureSpec& spec, const Motion& motion, const QString& path,
                   bool overwrite);
    void saveMeshes(const Document& document, const MeshSpec& spec, const QString& path, bool overwrite);
    void copyMethods(const Document& document);

private:
    using Drawer = std::function<QString(FigureMaker&, const Warn&, const Progress&)>;

    /// `draw` returns the path that it has written.
    void withMaker(const QString& title, const Document& document, FigureSpec spec, const Drawer& draw);

    Session& session_;
    VolumeRenderer& renderer_;
};

}  // namespace voxlens::gui
