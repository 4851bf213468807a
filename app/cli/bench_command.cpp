#include "app/cli/json_output.h"
#include "app/cli/pipeline_input.h"
#include "app/cli/terminal.h"

namespace voxlens {

void benchCommand(const CommandLine& request) {
    const Recipe recipe = recipeOf(request);
    if (recipe.steps().empty()) {
        throw UsageError("bench needs a --step or a --recipe to time");
    }
    const Pipeline pipeline = pipelineOf(request, recipe);
    Engine engine(request.engine);
    const Timings timings = engine.measure(pipeline, {});
    if (request.json) {
        printJson({{"device", engine.device().name},
                   {"first_ms", timings.firstMs},
                   {"resident_ms", timings.residentMs},
                   {"with_transfers_ms", timings.withTransfersMs}});
        return;
    }
    const auto milliseconds = [](double value) { return formatNumber(std::round(value * 1000) / 1000) + " ms"; };
    printField("device", engine.device().name);
    printField("first run", milliseconds(timings.firstMs));
    printField("on the device", milliseconds(timings.residentMs));
    printField("host to host", milliseconds(timings.withTransfersMs));
}

}  // namespace voxlens
