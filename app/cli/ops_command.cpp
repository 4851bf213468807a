#include "app/cli/json_output.h"
#include "app/cli/request.h"
#include "app/cli/terminal.h"

namespace voxlens {
namespace {

OutputJson jsonOfOperation(const Operation& operation) {
    OutputJson parameters = OutputJson::array();
    for (const Parameter& parameter : operation.parameters) {
        parameters.push_back({{"name", parameter.name},
                              {"help", parameter.help},
                              {"accepts", describeAccepted(parameter)},
                              {"default", formatValue(parameter.initial)}});
    }
    return {
        {"name", operation.name}, {"family", operation.family}, {"help", operation.help}, {"parameters", parameters}};
}

void printParameters(const Operation& operation) {
    std::cout << operation.name << ": " << operation.help << "\n\n";
    for (const Parameter& parameter : operation.parameters) {
        const std::string initial = formatValue(parameter.initial);
        printField("  " + parameter.name, parameter.help);
        printField("", describeAccepted(parameter) + (initial.empty() ? "" : "; default " + initial));
    }
}

void printOperations() {
    std::string family;
    for (const Operation& operation : operations()) {
        if (operation.family != family) {
            std::cout << (family.empty() ? "" : "\n") << operation.family << '\n';
            family = operation.family;
        }
        std::vector<std::string> names;
        for (const Parameter& parameter : operation.parameters) {
            names.insert(names.end(), parameter.name == mainInputName ? 0 : 1, parameter.name);
        }
        printField("  " + operation.name, operation.help);
        if (!names.empty()) {
            printField("", "(" + joined(names, ", ") + ")");
        }
    }
    std::cout << "\nA step is NAME or NAME:key=value,key=value. 'voxlens-cli ops NAME' explains the parameters.\n"
                 "With from=input or from=stepN, any step takes an earlier stage in place of the one before.\n";
}

}  // namespace

void opsCommand(const CommandLine& request) {
    if (!request.operation.empty()) {
        const Operation& operation = operationNamed(request.operation);
        request.json ? printJson(jsonOfOperation(operation)) : printParameters(operation);
    } else if (request.json) {
        OutputJson list = OutputJson::array();
        std::ranges::transform(operations(), std::back_inserter(list), jsonOfOperation);
        printJson(list);
    } else {
        printOperations();
    }
}

}  // namespace voxlens
