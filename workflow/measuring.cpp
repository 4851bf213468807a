#include "workflow/measuring.h"

#include <cmath>
#include <utility>

#include "compute/image/content.h"
#include "compute/ops/selection.h"

namespace voxlens {

ObjectMeasurement::ObjectMeasurement(Pipeline pipeline, const Recipe& recipe, const std::optional<Operand>& intensity,
                                     std::optional<Align> align)
    : pipeline_(std::move(pipeline)) {
    SecondImage image;
    if (intensity) {
        stage_ = intensity->image ? std::nullopt : std::optional<std::size_t>(intensity->step);
        image = pipeline_.secondImage(*intensity, Role::Values, align);
        if (const int times = image.node->info.times; times > 1 && pipeline_.info().times == 1) {
            image.warnings.push_back(formatValue(*intensity) + " has " + std::to_string(times) +
                                     " time points and the objects have one, so only the first is measured");
        }
    } else if (const auto usual =
                   usualIntensityStage(pipeline_.upTo(0).info(), pipeline_.info(), recipe.renumbered().intensity)) {
        // Nobody has named a second image, so a rule for lining those up does not apply.
        stage_ = *usual;
        image = pipeline_.secondImage({*usual}, Role::Values, Align::Auto);
    }
    query_.intensity = image.node;
    warnings_ = image.warnings;
}

ObjectMeasurement ObjectMeasurement::withColumns(std::vector<std::string> columns, const SecondImage& children) const {
    ObjectMeasurement wider = *this;
    wider.query_.columns = std::move(columns);
    wider.query_.children = children.node;
    wider.warnings_.insert(wider.warnings_.end(), children.warnings.begin(), children.warnings.end());
    return wider;
}

ObjectMeasurement ObjectMeasurement::within(const Selection& selection) const {
    ObjectMeasurement restricted = *this;
    restricted.query_.selection = selection;
    return restricted;
}

ObjectMeasurement ObjectMeasurement::named(const LabelNames& names) const {
    ObjectMeasurement renamed = *this;
    renamed.names_ =
        names.empty() || info().content == Content::Mask ? nullptr : std::make_shared<const LabelNames>(names);
    return renamed;
}

std::string ObjectMeasurement::key() const {
    return Signature("objects", pipeline_.key(), pipeline_.info().content, query_.key()).digest();
}

Table ObjectMeasurement::ofFrame(Engine& engine, Frame frame, const Progress& progress) const {
    Table all;
    engine.objectsInPieces(pipeline_, frame, query_, std::bind_front(&Table::append, &all), progress);
    return all;
}

std::int64_t ObjectMeasurement::countIn(Engine& engine, Frame frame, const Progress& progress) const {
    return engine.objectCount(pipeline_, frame, query_.selection, progress);
}

Step selectingStep(const std::string& column, const Range& range, const std::optional<Operand>& children) {
    Step step("selectobjects");
    step.setEach({{"by", column}, {"above", range.low}, {"below", range.high}});
    if (children && column == "children") {
        step.set("children", *children);
    }
    return step;
}

SecondImage maskFor(const Pipeline& pipeline, const Operand& mask, std::optional<Align> align) {
    SecondImage linedUp = pipeline.secondImage(mask, Role::Mask, align);
    if (const int channels = linedUp.node->info.channels; channels > pipeline.info().channels) {
        linedUp.warnings.push_back(formatValue(mask) + " has " + std::to_string(channels) +
                                   " channels, and each of the image's is masked only by the one of its own number");
    }
    return linedUp;
}

Table statisticsTable(Engine& engine, const NodePtr& image, const Selection& selection, const Source& source,
                      const Progress& progress) {
    Table table;
    for (const char* name : {"channel", "time", "count", "nan_count", "min", "max", "mean", "std", "min_x", "min_y",
                             "min_z", "max_x", "max_y", "max_z"}) {
        table.columns.push_back({name});
    }
    const std::vector<Frame> frames = image->info.frames();
    for (std::size_t index = 0; index < frames.size(); ++index) {
        const Statistics found =
            engine.statistics(image, frames[index], selection, progress.share(index, frames.size()));
        const Frame frame = frameInFile(source, frames[index]);
        std::vector<double> row{1.0 * frame.channel, 1.0 * frame.time, static_cast<double>(found.count),
                                static_cast<double>(found.nanCount)};
        if (found.count > 0) {
            row.insert(row.end(), {found.min, found.max, found.mean, found.deviation});
            row.insert(row.end(), found.minAt.begin(), found.minAt.end());
            row.insert(row.end(), found.maxAt.begin(), found.maxAt.end());
        }
        row.resize(table.columns.size(), NAN);
        table.addRow(row);
    }
    return table;
}

Frame frameInFile(const Source& source, Frame frame) {
    return {source.channel.value_or(frame.channel), source.time.value_or(frame.time)};
}

void warnBeforeMeasuring(const OpenedImage& opened, const Warn& warn) {
    if (opened.stackedFiles > 0) {
        warn("the " + std::to_string(opened.stackedFiles) +
             " files are stacked as the slices of one volume and measured together; to keep them apart, measure each "
             "on its own");
    }
    if (opened.palette) {
        warn("the colours of its palette are measured; for its indices, use --content labels");
    }
}

}  // namespace voxlens
