#pragma once

#include <functional>

#include "compute/pipeline/engine.h"
#include "workflow/recipe_reader.h"
#include "workflow/tabulation.h"

namespace voxlens {

/// The command line, parsed.
struct CommandLine {
    std::function<void(const CommandLine&)> command;
    bool shareable = false;  ///< The command divides its work when mpirun starts it.

    Source source;
    std::optional<Content> content;
    std::optional<Align> align;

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
    bool check = false;
    std::string intensity;
    std::string names;
    std::vector<std::string> columns;
    std::string children;
    TableChoice table;
    std::string other;  ///< What `compare` compares the input with.
    std::vector<std::string> scribbles;
    std::vector<std::pair<std::string, std::string>> learning;  ///< Settings of the classify step.
    std::string operation;
    bool json = false;
};

/// Nothing when the arguments ask for the help or the version, which it prints. Throws UsageError.
std::optional<CommandLine> parseCommandLine(int count, const char* const* arguments);

// Each is defined in a file of its name.
void runCommand(const CommandLine& request);
void statsCommand(const CommandLine& request);
void tableCommand(const CommandLine& request);
void compareCommand(const CommandLine& request);
void levelsCommand(const CommandLine& request);
void trainCommand(const CommandLine& request);
void infoCommand(const CommandLine& request);
void benchCommand(const CommandLine& request);
void opsCommand(const CommandLine& request);
void devicesCommand(const CommandLine& request);

}  // namespace voxlens
