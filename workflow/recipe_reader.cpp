#include "workflow/recipe_reader.h"

#include <utility>

#include "compute/pipeline/recipe_json.h"
#include "io/image_hash.h"
#include "io/storage/byte_source.h"

namespace voxlens {
namespace {

std::filesystem::path placeOf(const std::filesystem::path& named, const RecipeReader::Search& search) {
    const std::vector<std::filesystem::path> places = search(named);
    const auto found = std::ranges::find_if(places, [](const std::filesystem::path& place) {
        std::error_code ignored;
        return std::filesystem::exists(place, ignored);
    });
    return found == places.end() ? named : *found;
}

void setPaths(Recipe& recipe, const std::map<ImagePtr, std::string>& paths) {
    recipe.changeOperands([&](Operand& operand) {
        if (const auto found = paths.find(operand.image); found != paths.end()) {
            operand.path = found->second;
        }
    });
}

std::string identityOf(const ImagePtr& image, const Progress& progress, const WriteOptions& options) {
    return hashOf(image, progress, options) + placeHashOf(image->info().geometry);
}

}  // namespace

RecipeReader::Search RecipeReader::besideOf(const std::filesystem::path& folder) {
    return [folder](const std::filesystem::path& named) {
        return std::vector{named, folder / named, folder / named.filename()};
    };
}

FileLoader RecipeReader::loader(const Search& search, std::map<ImagePtr, std::string>& paths) const {
    const auto image = [this, search, &paths](const std::string& named) {
        if (const auto given = images_.find(named); given != images_.end()) {
            return given->second;
        }
        const Source source{{placeOf(named, search)}};
        OpenedImage opened = readParameterImage(source.inputs.front().string(), residentBytes_);
        addContentGuess(opened, false);
        for (const std::string& warning : opened.warnings) {
            warn_(opened.name + ": " + warning);
        }
        paths[opened.image] = source.absolute().inputs.front().string();
        return opened.image;
    };
    const auto text = [search](const std::string& named, std::size_t limit) {
        const std::filesystem::path place = std::filesystem::absolute(placeOf(named, search));
        return std::pair(bytesOfFile(place)->text(0, static_cast<std::int64_t>(limit)), place.string());
    };
    return {image, text};
}

Recipe RecipeReader::parse(std::string_view json, const Search& search) const {
    std::map<ImagePtr, std::string> paths;
    Recipe recipe = parseRecipe(json, loader(search, paths));
    recipe.changeOperands([&](const Operand& operand) {
        const std::filesystem::path folder = std::filesystem::path(operand.path).parent_path();
        if (operand.image && operand.hash.empty() && !folder.empty() &&
            placeOf(operand.path, search).parent_path().filename() != folder.filename()) {
            warn_(operand.path + " is gone, so " + paths[operand.image] + " is used; check that it is the same image");
        }
    });
    setPaths(recipe, paths);
    return recipe;
}

Recipe RecipeReader::read(const std::filesystem::path& path) const {
    const std::string text = readRecipeText(path);
    try {
        return parse(text, besideOf(path.parent_path()));
    } catch (const Error& error) {
        throw Error(path.string() + ": " + error.what());
    }
}

void RecipeReader::add(Recipe& recipe, const std::function<Step(const FileLoader&)>& parse) const {
    if (recipe.steps().size() >= recipeStepLimit) {
        throw UsageError("a pipeline may have " + std::to_string(recipeStepLimit) + " steps");
    }
    std::map<ImagePtr, std::string> paths;
    recipe.add(parse(loader([](const std::filesystem::path& named) { return std::vector{named}; }, paths)));
    setPaths(recipe, paths);
}

void RecipeReader::addSteps(Recipe& recipe, const std::vector<std::string>& steps) const {
    for (const std::string& text : steps) {
        add(recipe, [&](const FileLoader& load) { return Step::parse(text, load); });
    }
}

void RecipeReader::addStep(Recipe& recipe, std::string_view operationName, const Step::Settings& settings) const {
    add(recipe, [&](const FileLoader& load) { return Step::parse(operationName, settings, load); });
}

Operand RecipeReader::secondImage(const std::filesystem::path& path, const Progress& progress) const {
    std::map<ImagePtr, std::string> paths;
    const ImagePtr image = loader(besideOf(path.parent_path()), paths).image(path.string());
    return {.path = paths[image], .image = image, .hash = identityOf(image, progress, {})};
}

void identifySecondImages(Recipe& recipe, Hashing which, const Warn& warn, const Progress& progress,
                          const WriteOptions& options) {
    recipe.changeOperands([&](Operand& operand) {
        if (!operand.image || (which == Hashing::Recorded && operand.hash.empty())) {
            return;
        }
        const std::string recorded = std::exchange(operand.hash, identityOf(operand.image, progress, options));
        if (!recorded.empty() && recorded != operand.hash) {
            warn(operand.path + " is not the image that the recipe was made with: its voxels or its place differ");
        }
    });
}

}  // namespace voxlens
