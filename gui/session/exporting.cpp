#include "gui/session/exporting.h"

#include <QByteArray>
#include <QDir>
#include <QFileInfo>
#include <algorithm>
#include <optional>

#include "compute/image/text.h"
#include "compute/pipeline/recipe_json.h"
#include "gui/display/wording.h"
#include "gui/document/aspects.h"
#include "gui/document/files.h"
#include "gui/document/layer_images.h"
#include "gui/document/object_choice.h"
#include "gui/results/measured_voxels.h"
#include "workflow/hand_edits.h"

namespace voxlens::gui {
namespace {

Notice batchNotice(const std::vector<BatchItem>& items, const QString& folder) {
    QStringList failures;
    QStringList warnings;
    for (const BatchItem& item : items) {
        try {
            if (item.failure) {
                std::rethrow_exception(item.failure);
            }
        } catch (const std::exception& error) {
            failures << withoutFlags(item.about(error.what()));
        }
        for (const std::string& warning : item.warnings) {
            // What holds for all is said once.
            const bool common = std::ranges::all_of(items, [&](const BatchItem& other) {
                return other.failure || std::ranges::count(other.warnings, warning) > 0;
            });
            warnings << (common ? "" : qtPath(item.input.filename()) + ": ") + withoutFlags(warning);
        }
    }
    warnings.removeDuplicates();
    const QString summary = QString("Saved %1 of %2 results in %3")
                                .arg(std::ssize(items) - failures.size())
                                .arg(items.size())
                                .arg(QDir::toNativeSeparators(folder));
    const auto level = !failures.isEmpty()  ? Notice::Level::Error
                       : warnings.isEmpty() ? Notice::Level::Done
                                            : Notice::Level::Warning;
    return {level, (QStringList(summary) + failures + warnings).join('\n')};
}

TabulationMaker batchTabulation(const Document& document, const TableChoice& choice) {
    const Layer* counted = choice.kind == TableKind::Objects ? layerOf(document, document.view().children) : nullptr;
    std::optional<Operand> children;
    if (counted != nullptr) {
        children = operandOf(document, *counted);
        const std::optional<std::size_t> stage =
            children->image ? std::nullopt : document.recipe().stageOf(children->step);
        children->step = stage ? static_cast<StepId>(*stage)
                               : throw Error(
                                     "the children are a file that belongs to this image alone; choose Columns > Count "
                                     "within Each > Nothing");
    }
    const std::optional<ObjectMeasurement>& shown = document.tabulated();
    const bool restricted = document.isRestricted();
    return [=, recipe = document.recipe(), columns = shown ? shown->query().columns : std::vector<std::string>()](
               const Pipeline& pipeline, const Warn& warn) {
        if (restricted) {
            warn(
                "Each image was measured whole. The region belongs to the open one; to use it for all, add a Crop "
                "step.");
        }
        return Tabulation(
            ObjectMeasurement(pipeline, recipe)
                .withColumns(columns, children ? pipeline.secondImage(*children, Role::Mask) : SecondImage()),
            choice);
    };
}

}  // namespace

QString tableFileOf(TableKind kind) {
    return QString(std::array{"objects", "summary", "slices", "branches", "colocalisation"}.at(
               static_cast<std::size_t>(kind))) +
           ".csv";
}

Notice savedNotice(const QString& path, const std::vector<std::string>& warnings) {
    const QString text = "Saved " + QDir::toNativeSeparators(path);
    return warnings.empty() ? Notice{Notice::Level::Done, text}
                            : Notice{Notice::Level::Warning, text + '\n' + withoutFlags(joined(warnings, "\n"))};
}

QString usualExtension(const ImageInfo& info) {
    return info.geometry.oriented ? ".nii.gz" : ".tif";
}

WriteOptions Exporting::writeOptions(bool overwrite, bool scaleToFit) const {
    WriteOptions options{overwrite, scaleToFit};
    options.blockBytes = std::min(options.blockBytes, session_.byteLimit() / 2);
    return options;
}

Delivery Exporting::announce(const QString& path, const std::vector<std::string>& warnings) {
    return [this, notice = savedNotice(path, warnings)] { emit session_.noticed(notice); };
}

void Exporting::exportResult(const ExportRequest& request) {
    const QFileInfo file(request.path);
    const WriteOptions options = writeOptions(file.exists(), request.scaleToFit);
    session_.tasks().write(
        "Exporting " + file.fileName(), [=, this](Engine& engine, const Progress& progress) -> Delivery {
            try {
                std::vector<std::string> warnings;
                voxlens::exportResult([&]() -> Engine& { return engine; }, request.image, request.recipe,
                                      pathOf(request.path), options, collectInto(warnings), progress);
                return announce(request.path, warnings);
            } catch (const ValuesDoNotFit& error) {
                return [this, request, message = QString(error.what())] { emit valuesDoNotFit(request, message); };
            }
        });
}

void Exporting::exportBatch(const Document& document, const BatchRequest& request) {
    if (!QDir().mkpath(request.folder)) {
        throw Error(request.folder.toStdString() + ": the folder cannot be made; choose another");
    }
    const Edits edits = document.state().edits;
    const TabulationMaker make = request.table ? batchTabulation(document, *request.table) : nullptr;
    Batch batch{request.corrected ? edits.source : Source(),
                edits.recipe,
                pathOf(request.folder),
                resultSuffix,
                request.extension.toStdString(),
                writeOptions(request.overwrite, request.scaleToFit)};
    batch.source.options.residentBytes = session_.residentLimit();
    batch.source.inputs.clear();
    std::ranges::transform(request.inputs, std::back_inserter(batch.source.inputs), pathOf);
    session_.tasks().write("Running the batch", [=, this, image = edits.image](Engine& engine,
                                                                               const Progress& progress) {
        const EngineOnDemand ready = [&]() -> Engine& { return engine; };
        Batch portable = batch;
        portable.recipe = madePortable(
            ready, image, batch.recipe, [](const std::string& message) { throw Error(message); }, progress.part(0, 0));
        std::vector<BatchItem> items;
        const auto finished = [&](const BatchItem& item) { items.push_back(item); };
        QString place = request.folder;
        BatchTables tables;
        if (request.table) {
            place = QDir(place).filePath(tableFileOf(request.table->kind));
            writeTextInPieces(
                [&](const TextSink& write) {
                    tables = std::make_shared<BatchTables::element_type>(
                        tabulateEach(engine, portable.source, portable.recipe, make, write, finished, progress));
                },
                pathOf(place), request.overwrite);
        } else {
            runBatch(ready, portable, finished, progress);
        }
        Notice notice = batchNotice(items, place);
        if (tables && !tables->empty()) {
            notice.level = std::max(notice.level, Notice::Level::Offer);
            notice.action = "Plot";
            notice.act = [this, tables] { emit plotRequested(tables); };
        }
        return [this, notice] { emit session_.noticed(notice); };
    });
}

void Exporting::exportRecipe(const Document& document, const QString& path) {
    const auto write = [path](const Recipe& recipe) {
        writeWholeFile(path, QByteArray::fromStdString(formatRecipe(recipe)));
    };
    if (!document.recipe().hasStrokes()) {  // It need not wait for other exports.
        write(document.recipe());
        announce(path)();
        return;
    }
    session_.tasks().write("Saving the recipe", [=, this, image = document.image(), recipe = document.recipe()](
                                                    Engine& engine, const Progress& progress) {
        std::vector<std::string> warnings;
        write(madePortable([&]() -> Engine& { return engine; }, image, recipe, collectInto(warnings), progress));
        return announce(path, warnings);
    });
}

void Exporting::exportStatistics(const Document& document, const QString& path) {
    std::vector<std::string> remarks = document.maskRemarks();
    if (document.showsOverlay()) {
        remarks.emplace_back(intensitiesOf(document)
                                 ? "These are the statistics of the intensities under the objects."
                                 : "Only the objects are counted. Without intensities, the values are their labels.");
    }
    exportTable(
        "Exporting the statistics", path,
        [measuredVoxels = measuredVoxelsOfEveryFrame(document), source = document.source(), remarks](
            Engine& engine, const TextSink& write, const Warn& warn, const Progress& progress) {
            std::ranges::for_each(remarks, warn);
            write(formatCsv(statisticsTable(engine, measuredVoxels.image, measuredVoxels.selection, source, progress)));
        });
}

void Exporting::exportTabulation(const Document& document, const TableChoice& choice, const QString& path) {
    exportTable("Exporting the table", path,
                [tabulation = tabulationOf(document, choice), source = document.source()](
                    Engine& engine, const TextSink& write, const Warn& warn, const Progress& progress) {
                    tabulation.writeCsv(engine, source, write, warn, progress);
                });
}

void Exporting::exportTable(const QString& title, const QString& path, const TableMaker& make) {
    session_.tasks().write(title, [=, this](Engine& engine, const Progress& progress) {
        std::vector<std::string> warnings;
        writeTextInPieces([&](const TextSink& write) { make(engine, write, collectInto(warnings), progress); },
                          pathOf(path), true);
        return announce(path, warnings);
    });
}

}  // namespace voxlens::gui
