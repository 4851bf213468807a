#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>

#include "compute/image/text.h"
#include "compute/ops/operation.h"

namespace voxlens {
namespace {

std::string rowOf(const Parameter& parameter) {
    const std::string initial = formatValue(parameter.initial);
    return "| `" + parameter.name + "` | " + (initial.empty() ? "unset" : "`" + initial + "`") + " | " +
           describeAccepted(parameter) + " | " + parameter.help + " |\n";
}

/// Neighbours with the same parameters share one table.
std::string referenceTables() {
    std::string text;
    std::string family;
    std::string pending;
    for (const Operation& operation : operations()) {
        std::string table;
        for (const Parameter& parameter : operation.parameters) {
            const bool explainedAbove = parameter.name == "border" || parameter.name == "value" ||
                                        parameter.name == "axes" || parameter.name == "align" ||
                                        parameter.name == mainInputName;
            table += explainedAbove ? "" : rowOf(parameter);
        }
        table.insert(0, table.empty() ? "" : "\n| Parameter | Default | Accepts | Meaning |\n|---|---|---|---|\n");
        std::vector<std::string> shared;
        for (const char* name : {"border", "axes", "align"}) {
            shared.insert(shared.end(), std::ranges::count(operation.parameters, name, &Parameter::name),
                          "`" + std::string(name) + "`");
        }
        table += shared.empty() ? "" : "\nAlso takes " + joined(shared, " and ") + ".\n";
        text += table != pending || operation.family != family ? pending : "";
        text += operation.family != family ? "\n## " + operation.family + "\n" : "";
        std::vector<std::string> synonyms(operation.synonyms.size());
        std::ranges::transform(operation.synonyms, synonyms.begin(), &Synonym::words);
        text += "\n**`" + operation.name + "`** (" + operation.title + "). " + operation.help +
                "\nAlso known as: " + joined(synonyms, ", ") + ".\n";
        family = operation.family;
        pending = table;
    }
    return text + pending;
}

TEST(Manual, OperationsPage_MatchesTheDeclarations) {
    const std::string path = PROJECT_FOLDER "/docs/operations.md";
    const std::string mark = "<!-- The rest is generated from the declarations. -->\n";
    std::ifstream file(path);
    const std::string page(std::istreambuf_iterator<char>(file), {});
    ASSERT_NE(page.find(mark), std::string::npos);
    const std::string current = page.substr(0, page.find(mark)) + mark + referenceTables();
    if (std::getenv("VOXLENS_UPDATE_MANUAL") != nullptr) {
        std::ofstream(path) << current;
    }
    EXPECT_TRUE(page == current) << "Run this test with VOXLENS_UPDATE_MANUAL=1 to rewrite docs/operations.md.";
}

}  // namespace
}  // namespace voxlens
