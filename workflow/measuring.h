#pragma once

#include "compute/ops/object_table.h"
#include "compute/pipeline/engine.h"
#include "io/text_writer.h"
#include "workflow/source.h"

namespace voxlens {

/// The objects of a pipeline's result, with the image in which their intensities are measured.
class ObjectMeasurement {
public:
    /// The intensities are those of `intensity`, else of the stage that the recipe chooses, else of the input where the
    /// steps have segmented it. Throws Error when they cannot be lined up with the result.
    ObjectMeasurement(Pipeline pipeline, const Recipe& recipe, const std::optional<Operand>& intensity = {},
                      std::optional<Align> align = {});

    /// The objects of a second image, on the grid of `intensity`.
    ObjectMeasurement(const NodePtr& objects, const NodePtr& intensity) : pipeline_(objects), query_{intensity} {}

    /// The same objects, with these names in place of their own. A mask's parts take none, as their numbers are made
    /// up.
    ObjectMeasurement named(const LabelNames& names) const;

    /// The same objects, of which only the selected voxels count. Those without any are left out.
    ObjectMeasurement within(const Selection& selection) const;

    /// The same objects with further columns, as parseColumnList gives them. `children`, on their grid, are counted in
    /// each.
    ObjectMeasurement withColumns(std::vector<std::string> columns, const SecondImage& children = {}) const;

    const ImageInfo& info() const { return pipeline_.info(); }
    const Pipeline& pipeline() const { return pipeline_; }
    const ObjectQuery& query() const { return query_; }

    /// On the objects' grid; null without intensities.
    const NodePtr& intensity() const { return query_.intensity; }

    /// Unset for a file, and without intensities.
    std::optional<std::size_t> intensityStage() const { return stage_; }
    const std::vector<std::string>& warnings() const { return warnings_; }

    /// Null if the labels have none.
    const std::shared_ptr<const LabelNames>& names() const { return names_; }

    /// Equal for tables of equal numbers.
    std::string key() const;

    Table ofFrame(Engine& engine, Frame frame, const Progress& progress = {}) const;
    std::int64_t countIn(Engine& engine, Frame frame, const Progress& progress = {}) const;

private:
    Pipeline pipeline_;
    std::optional<std::size_t> stage_;
    ObjectQuery query_;
    std::vector<std::string> warnings_;
    std::shared_ptr<const LabelNames> names_ = pipeline_.info().meaning.labelNames;
};

/// The step that keeps the objects whose value in a column lies within a range. `children` serves the column of that
/// name.
Step selectingStep(const std::string& column, const Range& range, const std::optional<Operand>& children);

/// A mask for the statistics of the pipeline's result. Throws Error when it cannot be lined up.
SecondImage maskFor(const Pipeline& pipeline, const Operand& mask, std::optional<Align> align = {});

/// A row for each frame of `image`.
Table statisticsTable(Engine& engine, const NodePtr& image, const Selection& selection, const Source& source,
                      const Progress& progress = {});

/// The frame of the source's file that a frame of its image is.
Frame frameInFile(const Source& source, Frame frame);

/// Warns of ways of reading that one would not expect before measuring.
void warnBeforeMeasuring(const OpenedImage& opened, const Warn& warn);

}  // namespace voxlens
