#pragma once

#include <QObject>
#include <QPointer>
#include <QString>
#include <QStringList>
#include <functional>
#include <string>
#include <vector>

#include "gui/session/session.h"
#include "gui/session/workspace.h"

namespace voxlens::gui {

/// An image to open, with the steps to give it as the command line spells them.
struct OpenRequest {
    Source source;
    QString recipe{};
    std::vector<std::string> steps{};
    std::optional<Content> content{};
    std::optional<Align> align{};
    QStringList layers{};
};

/// Reads images, recipes, masks and workspaces into the session, in the background. A failure changes nothing.
class Opening : public QObject {
    Q_OBJECT

public:
    explicit Opening(Session& session) : session_(session) {}

    /// Opens each file as what it is. Several images form a stack, and a recipe goes to the image that comes with it.
    void open(const OpenRequest& mixed);
    void openFiles(const QStringList& paths);

    /// Applies the recipe of an export to the current document, and opens any other file.
    void replayOrOpen(const QString& path);

    void openImage(OpenRequest request);
    void openWorkspace(const QString& path);

    /// Restores the first of `missing` from `located`, and the others if they have moved along with it.
    void restore(const std::vector<MissingImage>& missing, const QString& located);

    /// Replaces the current document's steps by those of a recipe file, or those recorded in an export.
    void applyRecipe(const QString& path);

    /// Restricts the current document's statistics to a mask.
    void applyMask(const QString& path);

    /// Lays files over the current document, each with the names of its labels if they lie beside it.
    void openAsLayers(const QStringList& paths);

    /// Gives a layer of the current document the names and colours of a table.
    void applyLabelTable(const QString& path, int layer);

    /// Takes corrections to a document's file, reading it again if need be.
    void correct(Document& document, const ReadOptions& options, std::optional<Content> content, Align align);

signals:
    void opened();
    void pathOpened(const QString& path);  ///< In addition, for an image that one file or folder holds.
    void partNeeded(const voxlens::gui::OpenRequest& request, const std::vector<voxlens::PartNeeded::Part>& parts);
    void layoutNeeded(const voxlens::gui::OpenRequest& request, const voxlens::RawLayout& guess);
    void locationNeeded(const std::vector<voxlens::gui::MissingImage>& missing);

private:
    /// One after another, so that they keep their order.
    void openAsLayers(const QPointer<Document>& document, const QStringList& paths);

    void adopt(const Workspace& workspace);
    void adopt(const Source& source, const OpenedImage& image, const Recipe& recipe);

    /// `path` is where `text` comes from.
    void replay(Document* document, const QString& path, const std::function<std::string()>& text);

    Session& session_;
};

}  // namespace voxlens::gui
