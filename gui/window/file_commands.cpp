#include "gui/window/file_commands.h"

#include <QApplication>
#include <QByteArray>
#include <QClipboard>
#include <QDialog>
#include <QDir>
#include <QFileInfo>
#include <QPointer>
#include <QPushButton>
#include <QRegularExpression>
#include <optional>

#include "compute/pipeline/recipe_json.h"
#include "gui/dialogs/batch_dialog.h"
#include "gui/dialogs/corrections_dialog.h"
#include "gui/dialogs/form_dialog.h"
#include "gui/dialogs/part_dialog.h"
#include "gui/dialogs/raw_layout_dialog.h"
#include "gui/display/wording.h"
#include "gui/session/recovery.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/file_choice.h"

namespace voxlens::gui {

FileCommands::FileCommands(QWidget& window, Session& session, Settings& settings)
    : window_(window), session_(session), settings_(settings), opening_(session), exporting_(session) {
    connect(&opening_, &Opening::pathOpened, this, [this](const QString& path) {
        settings_.addRecentFile(path);
        settings_.setFolder(QFileInfo(path).absolutePath());
    });
    connect(&opening_, &Opening::partNeeded, this,
            [this](const OpenRequest& request, const std::vector<PartNeeded::Part>& parts) {
                askForPart(&window_, request.source, parts, [this, request](const std::string& id) {
                    OpenRequest answered = request;
                    answered.source.options.part = id;
                    opening_.openImage(answered);
                });
            });
    connect(&opening_, &Opening::layoutNeeded, this, [this](const OpenRequest& request, const RawLayout& guess) {
        askForRawLayout(&window_, qtPath(request.source.inputs.front()), guess,
                        [this, request](const RawLayout& layout) {
                            OpenRequest answered = request;
                            answered.source.options.raw = layout;
                            opening_.openImage(answered);
                        });
    });
    connect(&opening_, &Opening::locationNeeded, this, &FileCommands::locate);
    connect(&exporting_, &Exporting::plotRequested, this, &FileCommands::batchPlotRequested);
    connect(&exporting_, &Exporting::valuesDoNotFit, this, &FileCommands::offerScaling);
}

void FileCommands::open() {
    const QStringList filters = imageFilters() << QString("Workspaces (*%1)").arg(workspaceExtension);
    chooseFiles(&window_, {"Open", filters, settings_.folder(), true},
                [this](const QStringList& paths) { opening_.openFiles(paths); });
}

void FileCommands::openFolder() {
    chooseFolder(&window_, {"Open a Folder of Slices or DICOM Files", {}, settings_.folder()},
                 [this](const QString& path) { opening_.openFiles({path}); });
}

void FileCommands::locate(const std::vector<MissingImage>& missing) {
    const QString title = plainTitle("Locate " + QDir::toNativeSeparators(missing.front().path));
    if (missing.front().isFolder) {
        chooseFolder(&window_, {title, {}, settings_.folder()},
                     [this, missing](const QString& path) { opening_.restore(missing, path); });
    } else {
        chooseFiles(&window_, {title, imageFilters(), settings_.folder()},
                    [this, missing](const QStringList& paths) { opening_.restore(missing, paths.front()); });
    }
}

void FileCommands::close(int index) {
    if (index < 0 || index >= std::ssize(session_.documents())) {
        return;
    }
    const DocumentState state = session_.documents()[index]->state();
    session_.close(index);
    if (!state.edits.recipe.steps().empty()) {
        emit session_.noticed({Notice::Level::Done, "Closed " + state.name + " and its steps.", "Reopen",
                               [this, state] { session_.add(state); }});
    }
}

void FileCommands::correctImage() {
    const QPointer<Document> document = session_.current();
    askForCorrections(&window_, *document,
                      [this, document](const ReadOptions& options, std::optional<Content> content, Align align) {
                          if (document) {
                              opening_.correct(*document, options, content, align);
                          }
                      });
}

void FileCommands::loadRecipe() {
    chooseFiles(&window_, {"Load a Recipe", {"Recipes (*.json)", "Exports from Voxlens (*)"}, settings_.folder()},
                [this](const QStringList& paths) { opening_.applyRecipe(paths.front()); });
}

void FileCommands::loadMask() {
    chooseFiles(&window_, {"Choose a Mask", imageFilters(), settings_.folder()},
                [this](const QStringList& paths) { opening_.applyMask(paths.front()); });
}

void FileCommands::loadLayer() {
    chooseFiles(&window_, {"Add Layers", imageFilters(), settings_.folder(), true},
                [this](const QStringList& paths) { opening_.openAsLayers(paths); });
}

void FileCommands::loadLabelTable(int layer) {
    chooseFiles(&window_,
                {"Load Label Names",
                 {"Colour tables and lists (*.txt *.ctbl *.label *.csv *.tsv)", "All files (*)"},
                 settings_.folder()},
                [this, layer](const QStringList& paths) { opening_.applyLabelTable(paths.front(), layer); });
}

void FileCommands::offerDropped(const QStringList& paths) {
    const auto endsIn = [&](const QString& endings) {
        return !paths.filter(QRegularExpression("\\.(" + endings + ")$", QRegularExpression::CaseInsensitiveOption))
                    .isEmpty();
    };
    const Document* document = session_.current();
    if (document != nullptr && document->tabulated() && paths.size() == 1 && endsIn("txt|ctbl|label|csv|tsv")) {
        opening_.applyLabelTable(paths.front(), document->tabulatedLayer());
        return;
    }
    if (document == nullptr || paths.size() + document->layers().size() > layerLimit || endsIn("json|voxlens")) {
        opening_.openFiles(paths);
        return;
    }
    const QString subject = paths.size() == 1 ? QFileInfo(QDir::cleanPath(paths.front())).fileName()
                                              : QString("these %1 files").arg(paths.size());
    auto* dialog = new FormDialog(
        &window_, "Open", QString("Lay %1 over %2, or open a new tab?").arg(subject, document->name()), "In a New Tab");
    connect(dialog->addAlternative(paths.size() == 1 ? "As a Layer" : "As Layers"), &QPushButton::clicked, this,
            [this, paths] { opening_.openAsLayers(paths); });
    connect(dialog, &QDialog::accepted, this, [this, paths] { opening_.openFiles(paths); });
    dialog->open();
}

void FileCommands::exportResult() {
    if (stepsAreSound()) {
        save("Export the Result", exportFilters(), resultSuffix + usualExtension(session_.current()->pipeline().info()),
             [this](Document& document, const QString& path) {
                 exporting_.exportResult({document.image(), document.recipe(), path});
             });
    }
}

void FileCommands::exportStatistics() {
    save("Export the Statistics", {"CSV (*.csv)"}, "-statistics.csv",
         [this](Document& document, const QString& path) { exporting_.exportStatistics(document, path); });
}

void FileCommands::exportTable(const TableChoice& choice) {
    save("Export the Table", {"CSV (*.csv)"}, '-' + tableFileOf(choice.kind),
         [this, choice](Document& document, const QString& path) {
             exporting_.exportTabulation(document, choice, path);
         });
}

void FileCommands::runBatch() {
    const Edits edits = session_.current()->state().edits;
    const bool corrected =
        edits.source != Source{edits.source.inputs, {.residentBytes = edits.source.options.residentBytes}};
    askForBatch(&window_, settings_.folder(), corrected, lastBatch_,
                [this, document = QPointer(session_.current())](const BatchRequest& request) {
                    lastBatch_ = request;
                    if (document) {
                        session_.attempt([&] { exporting_.exportBatch(*document, request); });
                    }
                });
}

void FileCommands::saveRecipe() {
    save("Save the Recipe", {"Recipes (*.json)"}, "-recipe.json",
         [this](Document& document, const QString& path) { exporting_.exportRecipe(document, path); });
}

void FileCommands::saveWorkspace() {
    save("Save the Workspace", {QString("Workspaces (*%1)").arg(workspaceExtension)}, workspaceExtension,
         [this](Document& /*document*/, const QString& path) {
             writeWorkspace(workspaceOf(session_), path);
             settings_.addRecentFile(path);
             emit session_.noticed(savedNotice(path));
             for (const auto& document : session_.documents()) {
                 if (document->source().isGone()) {
                     emit session_.noticed({Notice::Level::Warning,
                                            document->name() + " is no longer on disk, and a workspace only names its "
                                                               "images. Put the file back, or export the image."});
                 }
             }
         });
}

void FileCommands::copyAs(const QString& what, std::string (*spell)(const ScriptedJob&)) {
    const auto copy = [=, this](const Document& document, const QString& recipeFile) {
        const QString output = stemOf(document.name()) + resultSuffix + usualExtension(document.pipeline().info());
        QApplication::clipboard()->setText(
            qt(spell({document.source(), document.recipe(), recipeFile.toStdString(), output.toStdString()})));
        emit session_.noticed({Notice::Level::Done, "The " + what + " is on the clipboard."});
    };
    if (!needsRecipeFile(session_.current()->recipe())) {
        copy(*session_.current(), {});
        return;
    }
    save("Save the Recipe That Is Replayed", {"Recipes (*.json)"}, "-recipe.json",
         [this, copy](Document& document, const QString& path) {
             exporting_.exportRecipe(document, path);
             copy(document, path);
         });
}

void FileCommands::save(const QString& title, const QStringList& filters, const QString& suffix,
                        const std::function<void(Document&, const QString&)>& write) {
    const QPointer<Document> document = session_.current();
    if (!document) {
        return;
    }
    const QString suggestion = QDir(settings_.folder()).absoluteFilePath(stemOf(document->name()) + suffix);
    chooseSavePath(&window_, {title, filters, suggestion}, [this, document, write](const QString& path) {
        settings_.setFolder(QFileInfo(path).absolutePath());
        emit savePathChosen();
        if (document) {
            session_.attempt([&] { write(*document, path); });
        }
    });
}

void FileCommands::offerScaling(const ExportRequest& request, const QString& message) {
    auto* dialog = new FormDialog(&window_, "The Values Do Not Fit",
                                  message +
                                      "\n\nScaling keeps the look of the image, but changes its numbers. TIFF, NIfTI "
                                      "and NumPy keep them as they are.",
                                  "Scale to Fit");
    connect(dialog->addAlternative("Choose Another Format…"), &QPushButton::clicked, this, [this, request] {
        chooseSavePath(&window_, {"Export the Result", exportFilters(), stemOf(request.path) + ".tif"},
                       [this, request](const QString& path) {
                           exporting_.exportResult({request.image, request.recipe, path});
                       });
    });
    connect(dialog, &QDialog::accepted, this, [this, request] {
        exporting_.exportResult({request.image, request.recipe, request.path, true});
    });
    dialog->open();
}

bool FileCommands::stepsAreSound() {
    const std::optional<StepError>& problem = session_.current()->problem();
    if (problem) {
        emit session_.noticed(
            {Notice::Level::Error,
             QString("Mend step %1 or switch it off first: %2").arg(problem->index() + 1).arg(problem->what())});
    }
    return !problem;
}

}  // namespace voxlens::gui
