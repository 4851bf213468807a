#include "gui/session/exporting.h"

#include <QByteArray>
#include <QDir>
#include <QFileInfo>
#include <algorithm>
#include <optional>

#include "compute/image/text.h"
#include "compute/pipeline/recipe.h"
#include "gui/display/wording.h"
#include "gui/document/layers.h"
#include "gui/render/isosurface.h"
#include "io/batch.h"
#include "io/image_hash.h"

namespace voxlens::gui {
namespace {

std::vector<std::string> writeResult(Engine& engine, const ImagePtr& input, const std::vector<Step>& steps,
                                     const std::filesystem::path& path, WriteOptions options,
                                     const Progress& progress) {
    const InputHash hash(input);
    const Pipeline pipeline(hash.image(), steps);
    options.provenance = {VOXLENS_VERSION, formatRecipe(steps, false), {}};
    options.inputHash = &hash;
    return writeImage(*engine.imageOf(pipeline), path, options, progress);
}

Notice batchNotice(const std::vector<BatchItem>& items, const QString& folder) {
    QStringList failures;
    QStringList warnings;
    for (const BatchItem& item : items) {
        if (!item.failure.empty()) {
            failures << qt(item.failure);
        }
        std::ranges::transform(item.warnings, std::back_inserter(warnings), qt);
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

std::string statisticsRow(Frame frame, const Statistics& statistics) {
    std::vector<std::string> cells{std::to_string(frame.channel), std::to_string(frame.time),
                                   std::to_string(statistics.count), std::to_string(statistics.nanCount)};
    for (const double value : {statistics.min, statistics.max, statistics.mean, statistics.deviation}) {
        cells.push_back(statistics.count > 0 ? formatNumber(value) : "");
    }
    for (const Index3& voxel : {statistics.minAt, statistics.maxAt}) {
        for (const std::int64_t index : voxel) {
            cells.push_back(statistics.count > 0 ? std::to_string(index) : "");
        }
    }
    return joined(cells, ",") + '\n';
}

}  // namespace

Notice savedNotice(const QString& path, const std::vector<std::string>& warnings) {
    const QString text = "Saved " + QDir::toNativeSeparators(path);
    return warnings.empty() ? Notice{Notice::Level::Done, text}
                            : Notice{Notice::Level::Warning, text + '\n' + qt(joined(warnings, "\n"))};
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
                return announce(request.path, writeResult(engine, request.image, request.steps, pathOf(request.path),
                                                          options, progress));
            } catch (const ValuesDoNotFit& error) {
                return [this, request, message = QString(error.what())] { emit valuesDoNotFit(request, message); };
            }
        });
}

void Exporting::exportBatch(const std::vector<Step>& steps, const BatchRequest& request) {
    const ReadOptions reading{.residentBytes = session_.residentLimit()};
    const WriteOptions writing = writeOptions(request.overwrite, request.scaleToFit);
    session_.tasks().write("Running the batch", [=, this](Engine& engine, const Progress& progress) {
        const auto work = [&](const BatchItem& item, const Progress& share) {
            OpenedImage opened = readImage({item.input}, reading, share.part(0, 0.3));
            const auto lost = writeResult(engine, opened.image, steps, item.output, writing, share.part(0.3, 1));
            opened.warnings.insert(opened.warnings.end(), lost.begin(), lost.end());
            return opened.warnings;
        };
        std::vector<std::filesystem::path> inputs;
        std::ranges::transform(request.inputs, std::back_inserter(inputs), pathOf);
        const std::vector<BatchItem> items =
            runBatch(inputs, pathOf(request.folder), request.extension.toStdString(), work, progress, resultSuffix);
        return [this, notice = batchNotice(items, request.folder)] { emit session_.noticed(notice); };
    });
}

void Exporting::exportSurface(const Document& document, const QString& path) {
    const Pipeline& pipeline = document.shown();
    const double level = isosurfaceLevel(document);
    const Frame frame = chosenFrame(pipeline.info(), document.view());
    if (pipeline.info().region().voxelCount() > session_.byteLimit() / 2) {
        emit session_.noticed(
            {Notice::Level::Error, "The volume is too large to make a surface of; crop or bin it first"});
        return;
    }
    session_.tasks().write("Exporting the surface", [=, this](Engine& engine, const Progress& progress) {
        const ImageInfo& info = pipeline.info();
        const Volume volume = engine.compute(pipeline, frame, info.region(), progress.part(0, 0.5));
        const QByteArray surface = isosurfaceAsStl(
            volume, info.geometry, info.content == Content::Intensity ? std::optional(level) : std::nullopt);
        progress.report(0.9);
        writeWholeFile(path, surface);
        return announce(path);
    });
}

void Exporting::exportStatistics(const Document& document, const QString& path) {
    session_.tasks().write(
        "Exporting the statistics", [this, path, pipeline = document.shown(), selection = document.selection()](
                                        Engine& engine, const Progress& progress) {
            std::string table = "channel,time,count,nan_count,min,max,mean,std,min_x,min_y,min_z,max_x,max_y,max_z\n";
            const std::vector<Frame> frames = pipeline.info().frames();
            for (std::size_t index = 0; index < frames.size(); ++index) {
                const Progress part = progress.share(index, frames.size());
                table += statisticsRow(frames[index], engine.statistics(pipeline, frames[index], selection, part));
            }
            writeWholeFile(path, QByteArray::fromStdString(table));
            return announce(path);
        });
}

void Exporting::exportObjects(const Document& document, const QString& path) {
    session_.tasks().write("Exporting the objects",
                           [this, path, pipeline = document.shown(), intensity = intensityStage(document)](
                               Engine& engine, const Progress& progress) {
                               const std::vector<Frame> frames = pipeline.info().frames();
                               std::vector<ObjectTable> tables;
                               for (std::size_t index = 0; index < frames.size(); ++index) {
                                   const Progress part = progress.share(index, frames.size());
                                   tables.push_back(engine.objects(pipeline, frames[index], intensity, part));
                               }
                               writeWholeFile(path, QByteArray::fromStdString(formatCsv(tables)));
                               return announce(path);
                           });
}

}  // namespace voxlens::gui
