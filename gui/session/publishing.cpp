#include "gui/session/publishing.h"

#include <QApplication>
#include <QClipboard>
#include <QRegularExpression>

#include "gui/display/wording.h"
#include "gui/document/aspects.h"
#include "gui/document/files.h"
#include "gui/render/mesh_files.h"
#include "gui/session/exporting.h"
#include "workflow/methods_text.h"

namespace voxlens::gui {

void Publishing::withMaker(const QString& title, const Document& document, FigureSpec spec, const Drawer& draw) {
    spec.pixelsFor(document);
    spec.font = QApplication::font();
    if (spec.showsVolume(document.shown().info())) {
        renderer_.start();
    }
    session_.tasks().write(title, [=, this, state = document.state(), byteLimit = session_.byteLimit()](
                                      Engine& engine, const Progress& progress) {
        std::vector<std::string> warnings;
        FigureMaker maker(state, spec, engine, renderer_, byteLimit, collectInto(warnings));
        const QString path = draw(maker, collectInto(warnings), progress);
        return [this, notice = savedNotice(path, warnings)] { emit session_.noticed(notice); };
    });
}

void Publishing::saveFigure(const Document& document, const FigureSpec& spec, const QString& path) {
    if (!path.contains(QRegularExpression("\\.(png|jpe?g)$", QRegularExpression::CaseInsensitiveOption))) {
        throw Error(path.toStdString() + ": a figure's name ends in .png or .jpg");
    }
    withMaker("Drawing the figure", document, spec,
              [path](FigureMaker& maker, const Warn& /*warn*/, const Progress& progress) {
                  writePicture(maker.draw({}, progress), path);
                  return path;
              });
}

void Publishing::saveMovie(const Document& document, const FigureSpec& spec, const Motion& motion, const QString& path,
                           bool overwrite) {
    const bool turns = motion.kind == Motion::Kind::Turn;
    if ((turns || motion.kind == Motion::Kind::Slices) && spec.pane != FigureSpec::allPanes &&
        turns != (spec.pane == volumePane)) {
        throw Error(turns ? "a turn needs the 3D view" : "a pass through slices needs a slice view");
    }
    withMaker("Drawing the movie", document, spec, [=](FigureMaker& maker, const Warn& warn, const Progress& progress) {
        return writeMovie(maker, motion, std::clamp(spec.pane, 0, planeCount - 1), path, overwrite, warn, progress);
    });
}

void Publishing::saveMeshes(const Document& document, const MeshSpec& spec, const QString& path, bool overwrite) {
    const Pipeline& pipeline = document.shown();
    const std::int64_t voxelLimit = session_.byteLimit() / 2;
    const Frame frame = chosenFrame(pipeline.info(), document.view());
    const bool hasRegion = document.isRestricted();
    session_.tasks().write("Making the mesh", [=, this](Engine& engine, const Progress& progress) {
        WrittenMeshes written = writeMeshes(engine, pipeline, frame, spec, path, overwrite, voxelLimit, progress);
        if (hasRegion) {
            written.warnings.emplace_back(
                "the mesh is of the whole image, not of the region; crop to keep only a part");
        }
        QString saved = written.firstPath + (written.files > 1 ? QString(" and %1 more").arg(written.files - 1) : "");
        saved += QString(": %1 triangles around %2 %3³")
                     .arg(countText(static_cast<std::int64_t>(written.triangles)), amountText(written.volume),
                          unitText(pipeline.info().geometry.unit));
        saved += spec.level ? ", at the level " + numberText(*spec.level, 10) : "";
        const Notice notice = savedNotice(saved, written.warnings);
        return [this, notice] { emit session_.noticed(notice); };
    });
}

void Publishing::copyMethods(const Document& document) {
    session_.tasks().write("Describing the steps", [this, image = document.image(), recipe = document.recipe()](
                                                       Engine& engine, const Progress& progress) {
        return [this, text = qt(methodsText(engine, image, recipe, progress))] {
            QApplication::clipboard()->setText(text);
            emit session_.noticed({Notice::Level::Done, "The methods text is on the clipboard."});
        };
    });
}

}  // namespace voxlens::gui
