#include "app/cli/pipeline_input.h"

#include "app/cli/terminal.h"
#include "compute/pipeline/recipe.h"

namespace voxlens {
namespace {

OpenedImage readAndWarn(const Request& request, const std::vector<std::filesystem::path>& inputs,
                        const ReadOptions& options) {
    const bool leads = request.writing.team.leads();
    OpenedImage opened =
        readImage(inputs, options, ProgressLine("reading " + inputs.front().filename().string(), leads).progress());
    if (leads) {
        warn(opened.name, opened.warnings);
    }
    return opened;
}

}  // namespace

OpenedImage openRequested(const Request& request, const std::vector<std::filesystem::path>& inputs) {
    ReadOptions options = request.reading;
    if (request.writing.team.size > 1) {
        options.residentBytes = 1;  // Each process reads only its share.
    }
    OpenedImage opened = readAndWarn(request, inputs, options);
    try {
        opened.image = selectFrames(opened.image, request.channel, request.time);
    } catch (const Error& error) {
        throw Error(inputs.front().string() + ": " + error.what());
    }
    return opened;
}

ImagePtr openCompanion(const Request& request, const std::string& path) {
    const ImagePtr image = readAndWarn(request, {path}, {.residentBytes = request.reading.residentBytes}).image;
    return selectFrames(image, image->info().channels > 1 ? request.channel : std::nullopt,
                        image->info().times > 1 ? request.time : std::nullopt);
}

std::vector<Step> stepsOf(const Request& request) {
    const auto load = [&](const std::filesystem::path& path) {
        return readParameterImageWithin(path, request.reading.residentBytes);
    };
    std::vector<Step> steps;
    if (!request.recipe.empty()) {
        const std::string text = readRecipeText(request.recipe);
        try {
            steps = parseRecipe(text, [&](const std::string& name) {
                const auto beside = std::filesystem::path(request.recipe).parent_path() / name;
                return load(std::filesystem::exists(name) || !std::filesystem::exists(beside) ? name : beside.string());
            });
        } catch (const Error& error) {
            throw Error(request.recipe + ": " + error.what());
        }
    }
    if (steps.size() + request.steps.size() > recipeStepLimit) {
        throw UsageError("--step: a pipeline may have " + std::to_string(recipeStepLimit) + " steps");
    }
    for (const std::string& text : request.steps) {
        steps.push_back(Step::parse(text, load));
    }
    return steps;
}

}  // namespace voxlens
