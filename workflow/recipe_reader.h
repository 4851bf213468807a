#pragma once

#include "io/image_writer.h"
#include "workflow/source.h"

namespace voxlens {

/// Reads recipes and steps with the files that they name, whose paths it makes absolute. Failures are thrown as Error.
class RecipeReader {
public:
    /// The places to look for a file that a recipe names, the best first.
    using Search = std::function<std::vector<std::filesystem::path>(const std::filesystem::path& named)>;

    /// Images that steps name where they would name a file.
    using Images = std::map<std::string, ImagePtr>;

    /// A file larger than `residentBytes` stays on disk.
    RecipeReader(std::int64_t residentBytes, Warn warn, Images images = {})
        : residentBytes_(residentBytes), warn_(std::move(warn)), images_(std::move(images)) {}

    /// Looks where the recipe says, then in `folder`.
    static Search besideOf(const std::filesystem::path& folder);

    Recipe parse(std::string_view json, const Search& search) const;

    /// From a recipe file, or the record of an export.
    Recipe read(const std::filesystem::path& path) const;

    /// Adds steps as the command line spells them.
    void addSteps(Recipe& recipe, const std::vector<std::string>& steps) const;

    /// Adds one step from the text of each of its values.
    void addStep(Recipe& recipe, std::string_view operationName, const Step::Settings& settings) const;

    /// A file as a step's second image, with its hash.
    Operand secondImage(const std::filesystem::path& path, const Progress& progress = {}) const;

private:
    void add(Recipe& recipe, const std::function<Step(const FileLoader&)>& parse) const;

    /// Notes in `paths` where it finds each image.
    FileLoader loader(const Search& search, std::map<ImagePtr, std::string>& paths) const;

    std::int64_t residentBytes_;
    Warn warn_;
    Images images_;
};

/// Which second images are hashed.
enum class Hashing { Recorded, All };

/// Gives second images their hashes, and warns of each that is not the image that the recipe recorded.
/// The options set how the work is divided.
void identifySecondImages(Recipe& recipe, Hashing which, const Warn& warn, const Progress& progress = {},
                          const WriteOptions& options = {});

}  // namespace voxlens
