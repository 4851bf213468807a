#include <iostream>

#include "app/cli/cluster.h"
#include "app/cli/request.h"
#include "app/cli/terminal.h"
#include "compute/device/driver_cache.h"
#include "workflow/failure_text.h"

namespace voxlens {
namespace {

void serve(CommandLine request) {
    if (!request.output.empty()) {
        catchInterrupts();
    }
    request.engine.notify = [](const std::string& message) { tell("warning: " + message); };
    std::optional<Cluster> cluster;
    if (request.shareable) {
        request.writing.team = cluster.emplace().team();
        request.engine = cluster->shareOf(request.engine);
    }
    request.command(request);
    if (!std::cout.flush()) {
        throw Error("cannot write to standard output");
    }
}

}  // namespace
}  // namespace voxlens

int main(int argc, char** argv) {
    using namespace voxlens;
    try {
        const DriverCache driverCache;
        if (auto request = parseCommandLine(argc, argv)) {
            serve(std::move(*request));
        }
        return 0;
    } catch (const UsageError& error) {
        tell(error.what());
        return 2;
    } catch (const std::exception& error) {
        tell(messageOf(error));
        return 1;
    }
}
