#include <iostream>

#include "app/cli/pipeline_input.h"
#include "app/cli/terminal.h"
#include "workflow/batch.h"

namespace voxlens {
namespace {

void runEach(const CommandLine& request, const EngineOnDemand& engine, const Batch& batch) {
    if (request.writing.team.size > 1) {
        throw UsageError("--each cannot be shared among MPI processes; start it without mpirun");
    }
    std::string failures;
    int failed = 0;
    const auto report = [&](const BatchItem& item) {
        std::ranges::for_each(item.warnings, warningsAbout(request, item.input.string()));
        try {
            if (item.failure) {
                std::rethrow_exception(item.failure);
            }
            eraseProgress();
            std::cout << printable(item.output.string()) << std::endl;
        } catch (const std::exception& error) {
            failures += "\n  " + item.about(messageOf(error));
            ++failed;
        }
    };
    runBatch(engine, batch, report, ProgressLine("batch").progress());
    if (failed > 0) {
        throw Error(std::to_string(failed) + " of " + std::to_string(batch.source.inputs.size()) +
                    " inputs failed:" + failures);
    }
}

}  // namespace

void runCommand(const CommandLine& request) {
    const Recipe recipe = recipeOf(request, Hashing::All);
    WriteOptions writing = request.writing;
    writing.keepUnfinished = true;
    std::optional<Engine> opened;
    const auto engine = [&]() -> Engine& { return opened ? *opened : opened.emplace(request.engine); };
    if (request.each) {
        runEach(request, engine, {request.source, recipe, request.output, {}, request.format, writing});
        return;
    }
    checkWritable({}, request.output, writing);
    const ImagePtr input = openRequested(request, recipe).image;
    exportResult(engine, input, recipe, request.output, writing, warningsAbout(request, request.output.string()),
                 ProgressLine("writing " + request.output.filename().string(), writing.team.leads()).progress());
}

}  // namespace voxlens
