#pragma once

#include <QImage>
#include <QObject>
#include <QString>
#include <QStringList>
#include <QWidget>
#include <functional>

#include "gui/session/exporting.h"
#include "gui/session/opening.h"
#include "gui/window/settings.h"
#include "workflow/script_text.h"

namespace voxlens::gui {

/// The questions that opening and saving ask of the user. Each command that saves needs a current document.
class FileCommands : public QObject {
    Q_OBJECT

public:
    FileCommands(QWidget& window, Session& session, Settings& settings);

    Opening& opening() { return opening_; }

    void open();
    void openFolder();

    /// Closes a document. If it had steps, a notice offers it back.
    void close(int index);

    void correctImage();
    void loadRecipe();
    void loadMask();
    void loadLayer();
    void loadLabelTable(int layer);

    /// For files that are dropped on an open image: images may become its layers, and a table names its labels.
    void offerDropped(const QStringList& paths);

    void exportResult();
    void exportStatistics();
    void exportTable(const TableChoice& choice);
    void runBatch();
    void saveRecipe();
    void saveWorkspace();

    /// Puts the job on the clipboard as `spell` writes it.
    void copyAs(const QString& what, std::string (*spell)(const ScriptedJob&));

    /// Asks where to save, and calls `write` with the document that was current when it asked.
    void save(const QString& title, const QStringList& filters, const QString& suffix,
              const std::function<void(Document&, const QString& path)>& write);

    /// Tells the user if they are not.
    bool stepsAreSound();

signals:
    void savePathChosen();
    void batchPlotRequested(const voxlens::gui::BatchTables& tables);

private:
    void locate(const std::vector<MissingImage>& missing);

    void offerScaling(const ExportRequest& request, const QString& message);

    QWidget& window_;
    Session& session_;
    Settings& settings_;
    Opening opening_;
    Exporting exporting_;
    BatchRequest lastBatch_;
};

}  // namespace voxlens::gui
