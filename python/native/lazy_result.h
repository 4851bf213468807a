#pragma once

#include <variant>

#include "workflow/exporting.h"
#include "workflow/recipe_reader.h"

namespace voxlens::python {

/// Steps to add, after those of a recipe.
struct Sequel {
    using Spelling = std::variant<std::string, std::pair<std::string, Step::Settings>>;

    std::vector<Spelling> steps{};
    std::optional<std::filesystem::path> recipeFile{};
    std::optional<std::string> recipeText{};
    RecipeReader::Images images{};
    std::optional<Align> align{};
};

/// An input with steps that are planned, and computed when voxels are asked for. Immutable.
class LazyResult {
public:
    /// Leaves the voxels on disk where the format allows.
    static LazyResult ofFile(Source source, std::optional<Content> content, const Warn& warn, const Progress& progress);
    static LazyResult ofImage(const ImagePtr& image, std::optional<Content> content, const Progress& progress);

    /// Warns only of what is new.
    LazyResult then(const Sequel& sequel, const Warn& warn, const Progress& progress) const;

    /// The same, after reading as much as it takes to tell a mask from labels.
    LazyResult sureOfContent(const Warn& warn, const Progress& progress) const;

    const Source& source() const { return source_; }
    const OpenedImage& input() const { return input_; }
    const Recipe& recipe() const { return recipe_; }
    const Pipeline& pipeline() const { return pipeline_; }

    /// The voxels may be the cache's or the input's, and so must not be changed.
    Volume read(const EngineOnDemand& engine, const Block& block, const Progress& progress) const;

    /// A frame that the caller may change, of which the engine keeps nothing.
    Volume take(const EngineOnDemand& engine, Frame frame, const Progress& progress) const;

    /// For a step of another pipeline. It keeps `engine`, and asks for that whenever it is read.
    ImagePtr asSecondImage(const EngineOnDemand& engine) const;

    void write(const EngineOnDemand& engine, const std::filesystem::path& path, const WriteOptions& options,
               const Warn& warn, const Progress& progress) const;

private:
    LazyResult(Source source, OpenedImage input, Recipe recipe, const Warn& warn, const Progress& progress);

    /// Passes on what this result has not warned of already.
    Warn onlyNew(const Warn& warn) const;

    Source source_;  ///< Without inputs for an image in memory.
    OpenedImage input_;
    Recipe recipe_;
    std::vector<std::string> warnings_;
    Pipeline pipeline_;
};

}  // namespace voxlens::python
