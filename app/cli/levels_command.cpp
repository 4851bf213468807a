#include "app/cli/json_output.h"
#include "app/cli/pipeline_input.h"
#include "app/cli/terminal.h"
#include "compute/image/text.h"
#include "workflow/methods_text.h"

namespace voxlens {

void levelsCommand(const CommandLine& request) {
    const Recipe recipe = recipeOf(request);
    const Pipeline pipeline = pipelineOf(request, recipe);
    Engine engine(request.engine);
    const std::vector<Frame> frames = pipeline.upTo(0).info().frames();
    OutputJson entries = OutputJson::array();
    for (const Frame frame : frames) {
        const std::vector<Findings> found =
            findingsOfSteps(engine, pipeline, recipe, frame, ProgressLine("scanning").progress());
        const Frame inFile = frameInFile(request.source, frame);
        for (std::size_t index = 0; index < found.size(); ++index) {
            const Operation& operation = recipe.steps()[index].operation();
            // A step before may have picked or mixed the channels.
            const bool ownChannel =
                pipeline.upTo(recipe.inputStageOf(index)).info().channels == pipeline.upTo(0).info().channels;
            for (const auto& [name, value] : found[index]) {
                if (!operation.has(name)) {
                    continue;
                }
                entries.push_back({{"step", index + 1},
                                   {"op", operation.name},
                                   {"channel", ownChannel ? OutputJson(inFile.channel) : OutputJson()},
                                   {"time", inFile.time},
                                   {"parameter", name},
                                   {"value", jsonNumber(value)}});
                if (!request.json) {
                    std::cout << "step" << index + 1 << ' ' << operation.name << ':' << name << '='
                              << formatNumber(value)
                              << (ownChannel && frames.back().channel > 0
                                      ? "  channel " + std::to_string(inFile.channel)
                                      : "")
                              << (frames.back().time > 0 ? "  time " + std::to_string(inFile.time) : "") << '\n';
                }
            }
        }
    }
    if (request.json) {
        printJson(entries);
    } else if (entries.empty()) {
        tell("no step takes anything from the image; add one, such as --step threshold:method=li");
    }
}

}  // namespace voxlens
