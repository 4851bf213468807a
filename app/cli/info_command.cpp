#include <span>

#include "app/cli/json_output.h"
#include "app/cli/pipeline_input.h"
#include "app/cli/terminal.h"
#include "compute/image/content.h"

namespace voxlens {
namespace {

std::string readableList(std::span<const double> values, std::string_view separator) {
    std::vector<std::string> words(values.size());
    std::ranges::transform(values, words.begin(), readableNumber);
    return joined(words, separator);
}

/// The side of the patient that each voxel axis runs towards, such as "LPS".
std::string orientationCodeOf(const Geometry& geometry) {
    std::string code;
    for (int axis = 0; axis < 3; ++axis) {
        constexpr std::array rows{0, 1, 2};
        const int row =
            *std::ranges::max_element(rows, {}, [&](int r) { return std::abs(geometry.direction[r * 3 + axis]); });
        code += (geometry.direction[row * 3 + axis] > 0 ? "LPS" : "RAI")[row];
    }
    return code;
}

/// From the JSON itself, as the files that the steps name need not be at hand.
void printRecipeSteps(const OutputJson& recipe) {
    for (const char* setting : {"content", "align", "intensity"}) {
        if (const auto word = recipe.find(setting); word != recipe.end() && word->is_string()) {
            printField(std::string("with ") + setting, *word);
        }
    }
    const auto steps = recipe.find("steps");
    for (std::size_t i = 0; steps != recipe.end() && steps->is_array() && i < steps->size(); ++i) {
        const OutputJson& step = (*steps)[i];
        std::vector<std::string> settings;
        const OutputJson parameters = step.value("parameters", OutputJson::object());
        for (const auto& [name, value] : parameters.items()) {
            const std::string text = value.is_string() ? value.get<std::string>() : value.dump();
            if (!value.is_null()) {
                settings.push_back(name + "=" + (text.size() > 60 ? text.substr(0, 57) + "..." : text));
            }
        }
        printField("step " + std::to_string(i + 1), step.value("op", "") + (settings.empty() ? "" : ":") +
                                                        joined(settings, ",") +
                                                        (step.value("enabled", true) ? "" : " (off)"));
    }
}

}  // namespace

void infoCommand(const CommandLine& request) {
    CommandLine describing = request;
    describing.source.options.residentBytes = 64 << 20;  // A small file is read in full, which shows any damage.
    describing.source.options.describeOnly = true;
    const OpenedImage opened = openRequested(describing, recipeOf(request));
    const ImageInfo& info = opened.image->info();
    const Geometry& geometry = info.geometry;
    const std::string unit(nameOf(geometry.unit));
    const OutputJson recipe = opened.provenance && !opened.provenance->recipe.empty()
                                  ? OutputJson::parse(opened.provenance->recipe)
                                  : OutputJson();
    const std::optional<double> timeStep = info.acquisition.timeStep;
    std::vector<std::string> names;
    OutputJson colours = OutputJson::array();
    for (int index = 0; index < info.channels; ++index) {
        const Channel channel = info.acquisition.channel(index);
        names.push_back(channel.name);
        colours.push_back(channel.colour ? OutputJson('#' + formatColour(*channel.colour)) : OutputJson());
    }
    if (request.json) {
        OutputJson fields{{"size", info.size},
                          {"channels", info.channels},
                          {"times", info.times},
                          {"type", nameOf(info.type)},
                          {"spacing", geometry.spacing},
                          {"unit", unit},
                          {"origin", geometry.origin},
                          {"direction", geometry.direction},
                          {"oriented", geometry.oriented},
                          {"content", nameOf(info.content)},
                          {"label_names", OutputJson::object()},
                          {"time_step", timeStep ? jsonNumber(*timeStep) : OutputJson()},
                          {"channel_names", names},
                          {"channel_colours", colours},
                          {"warnings", opened.warnings},
                          {"provenance", nullptr}};
        for (const auto& [label, name] : labelNamesOf(info)) {
            fields["label_names"][std::to_string(label)] = name;
        }
        if (opened.provenance) {
            fields["provenance"] = {{"version", opened.provenance->version},
                                    {"input_hash", opened.provenance->inputHash},
                                    {"recipe", recipe}};
        }
        printJson(fields);
        return;
    }
    const std::string suffix = unit.empty() ? " (no unit)" : " " + unit;
    printField("size", formatSize(info.size));
    printField("channels", std::to_string(info.channels) +
                               (std::ranges::count(names, "") < info.channels ? " (" + joined(names, ", ") + ")" : ""));
    printField("times", std::to_string(info.times) + (timeStep ? ", " + readableNumber(*timeStep) + " s apart" : ""));
    printField("type", std::string(nameOf(info.type)));
    printField("content", isDeclared(info) ? std::string(nameOf(info.content)) : "not declared");
    printField("spacing", readableList(geometry.spacing, " x ") + suffix);
    printField("origin", readableList(geometry.origin, ", ") + suffix);
    printField("direction", readableList(geometry.direction, " ") +
                                (geometry.oriented ? " (" + orientationCodeOf(geometry) + ")" : ""));
    if (opened.provenance) {
        printField("made by", "Voxlens " + opened.provenance->version);
        printField("input hash", opened.provenance->inputHash);
        printRecipeSteps(recipe);
    }
}

}  // namespace voxlens
