#pragma once

#include <functional>

#include "compute/pipeline/engine.h"
#include "io/image_writer.h"

namespace voxlens {

/// The command line, parsed.
struct Request {
    std::function<void(const Request&)> command;
    bool shareable = false;  ///< The command divides its work when mpirun starts it.

    std::vector<std::filesystem::path> inputs;
    ReadOptions reading;
    std::optional<int> channel;
    std::optional<int> time;

    std::string recipe;
    std::vector<std::string> steps;
    EngineOptions engine;

    std::filesystem::path output;
    WriteOptions writing;
    bool each = false;
    std::string format;

    std::string mask;
    std::optional<Region> roi;
    bool histogram = false;
    std::string intensity;
    std::string operation;
    bool json = false;
};

/// Nothing when the arguments ask for the help or the version, which it prints. Throws UsageError.
std::optional<Request> parseRequest(int count, const char* const* arguments);

// Each is defined in a file of its name.
void runCommand(const Request& request);
void statsCommand(const Request& request);
void measureCommand(const Request& request);
void infoCommand(const Request& request);
void benchCommand(const Request& request);
void opsCommand(const Request& request);
void devicesCommand(const Request& request);

}  // namespace voxlens
