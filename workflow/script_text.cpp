#include "workflow/script_text.h"

#include "compute/image/content.h"
#include "compute/image/text.h"

namespace voxlens {
namespace {

template <class Triple>
std::string spelt(const Triple& values, std::string_view separator) {
    return joined({formatNumber(values[0]), formatNumber(values[1]), formatNumber(values[2])}, separator);
}

std::string unitWord(Unit unit) {
    return unit == Unit::None ? "pixel" : std::string(nameOf(unit));
}

std::string pythonString(std::string_view text) {
    std::string literal = "\"";
    for (const unsigned char letter : text) {
        literal += letter < ' ' ? "\\x" + formatColour(letter).substr(4)
                                : std::string(letter == '"' || letter == '\\', '\\') + static_cast<char>(letter);
    }
    return literal + '"';
}

template <class Triple>
std::string pythonTuple(Triple values) {
    std::ranges::reverse(values);
    return '(' + spelt(values, ", ") + ')';
}

std::vector<std::string> pythonArgumentsOf(const Source& source) {
    std::vector<std::string> words;
    for (const std::filesystem::path& input : source.inputs) {
        words.push_back(pythonString(input.string()));
    }
    if (words.size() > 1) {
        words = {'[' + joined(words, ", ") + ']'};
    }
    const ReadOptions& options = source.options;
    if (!options.part.empty()) {
        words.push_back("series=" + pythonString(options.part));
    }
    if (const std::optional<RawLayout>& raw = options.raw) {
        const char kind = nameOf(raw->type).front();
        words.push_back("raw_shape=" + pythonTuple(raw->size));
        words.push_back("raw_dtype=" + pythonString(std::string{raw->bigEndian ? '>' : '<', kind} +
                                                    std::to_string(bytesOf(raw->type))));
        words.push_back("raw_offset=" + std::to_string(raw->offset));
    }
    if (options.spacing) {
        words.push_back("spacing=" + pythonTuple(*options.spacing));
    }
    if (options.unit) {
        words.push_back("unit=" + pythonString(unitWord(*options.unit)));
    }
    if (options.timeStep) {
        words.push_back("time_step=" + formatNumber(*options.timeStep));
    }
    if (!options.axes.empty()) {
        words.push_back("axes=" + pythonString(options.axes));
    }
    if (source.channel) {
        words.push_back("channel=" + std::to_string(*source.channel));
    }
    if (source.time) {
        words.push_back("time=" + std::to_string(*source.time));
    }
    return words;
}

}  // namespace

bool needsRecipeFile(const Recipe& recipe) {
    const auto isBulky = [](const NamedValues::value_type& value) {
        const auto* model = std::get_if<Model>(&value.second);
        return model != nullptr && model->path.empty();
    };
    const Recipe active = recipe.inEffect();
    return active.hasStrokes() || std::ranges::any_of(active.steps(), [&](const Step& step) {
               return std::ranges::any_of(step.values(), isBulky);
           });
}

std::vector<std::string> argumentsOf(const RawLayout& layout) {
    std::vector<std::string> words{"--raw-size", spelt(layout.size, "x"), "--raw-type",
                                   std::string(nameOf(layout.type))};
    if (layout.offset > 0) {
        words.insert(words.end(), {"--raw-offset", std::to_string(layout.offset)});
    }
    if (layout.bigEndian) {
        words.emplace_back("--raw-big-endian");
    }
    return words;
}

std::vector<std::string> argumentsOf(const Source& source) {
    std::vector<std::string> words;
    for (const std::filesystem::path& input : source.inputs) {
        words.push_back(input.string());
    }
    const auto add = [&](const char* flag, const std::string& value) {
        if (!value.empty()) {
            words.insert(words.end(), {flag, value});
        }
    };
    const ReadOptions& options = source.options;
    add("--series", options.part);
    if (options.raw) {
        std::ranges::move(argumentsOf(*options.raw), std::back_inserter(words));
    }
    add("--spacing", options.spacing ? spelt(*options.spacing, "x") : "");
    add("--unit", options.unit ? unitWord(*options.unit) : "");
    add("--time-step", options.timeStep ? formatNumber(*options.timeStep) : "");
    add("--axes", options.axes);
    add("--channel", source.channel ? std::to_string(*source.channel) : "");
    add("--time", source.time ? std::to_string(*source.time) : "");
    return words;
}

std::string commandLineOf(const ScriptedJob& job) {
    const Recipe active = job.recipe.inEffect();
    std::vector<std::string> words = argumentsOf(job.source);
    if (active.content) {
        words.insert(words.end(), {"--content", std::string(nameOf(*active.content))});
    }
    if (active.align != Align::Auto) {
        words.insert(words.end(), {"--align", std::string(nameOf(active.align))});
    }
    if (job.recipeFile.empty()) {
        for (const Step& step : active.steps()) {
            words.insert(words.end(), {"--step", step.text()});
        }
    } else {
        words.insert(words.end(), {"--recipe", job.recipeFile});
    }
    words.insert(words.end(), {"-o", "./" + job.output});
    std::ranges::transform(words, words.begin(), shellQuoted);
    return "voxlens-cli run " + joined(words, " ");
}

std::string pythonOf(const ScriptedJob& job) {
    const Recipe active = job.recipe.inEffect();
    std::vector<std::string> reading = pythonArgumentsOf(job.source);
    if (active.content) {
        reading.push_back("content=" + pythonString(nameOf(*active.content)));
    }
    std::string steps;
    const auto add = [&](const std::string& argument) { steps += "\n    " + argument + ','; };
    if (job.recipeFile.empty()) {
        for (const Step& step : active.steps()) {
            add(pythonString(step.text()));
        }
    } else {
        add("recipe=" + pythonString(job.recipeFile));
    }
    if (active.align != Align::Auto) {
        add("align=" + pythonString(nameOf(active.align)));
    }
    return "import voxlens\n\nimage = voxlens.read(" + joined(reading, ", ") + ")\nresult = image.apply(" + steps +
           (steps.empty() ? "" : "\n") + ")\nvoxlens.write(result, " + pythonString(job.output) + ")\n";
}

std::string shellQuoted(const std::string& word) {
    const auto harmless = [](unsigned char letter) {
        return (letter < 128 && std::isalnum(letter) != 0) ||
               std::string_view("_@%+=:,./-").find(static_cast<char>(letter)) != std::string_view::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, harmless)) {
        return word;
    }
    const std::vector<std::string_view> pieces = split(word, '\'');
    return '\'' + joined({pieces.begin(), pieces.end()}, "'\\''") + '\'';
}

}  // namespace voxlens
