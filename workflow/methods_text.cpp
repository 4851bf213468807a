#include "workflow/methods_text.h"

#include <cctype>
#include <filesystem>
#include <sstream>

#include "compute/image/text.h"

namespace voxlens {
namespace {

std::string inFewDigits(double value) {
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text << value;
    return text.str();
}

std::string lengthInWords(const Vector3& values, Unit unit, const ImageInfo& info) {
    const bool flat = info.size[2] == 1;
    std::vector<std::string> numbers;
    std::ranges::transform(std::span(values).first(flat ? 2 : 3), std::back_inserter(numbers), inFewDigits);
    numbers.resize(std::ranges::count(numbers, numbers.front()) == std::ssize(numbers) ? 1 : numbers.size());
    const std::string name = unit == Unit::Micrometre ? "µm" : std::string(nameOf(unit));
    return joined(numbers, " × ") + ' ' +
           (unit != Unit::None
                ? name
                : std::string(flat ? "pixel" : "voxel") + (numbers == std::vector<std::string>{"1"} ? "" : "s"));
}

std::string valueInWords(const Value& value, const ImageInfo& info) {
    if (const auto* length = std::get_if<Length>(&value)) {
        return lengthInWords(length->values, length->unit, info);
    }
    if (const auto* grid = std::get_if<Grid>(&value)) {
        return grid->cells.size() <= 27 ? formatValue(value) : "of " + formatSize(grid->size) + " cells";
    }
    if (const auto* operand = std::get_if<Operand>(&value)) {
        const std::string image = operand->image       ? std::filesystem::path(operand->path).filename().string()
                                  : operand->step == 0 ? "the input"
                                                       : "the result of step " + std::to_string(operand->step);
        return (operand->channel ? "channel " + std::to_string(*operand->channel) + " of " : "") + image;
    }
    if (const auto* strokes = std::get_if<Strokes>(&value)) {
        return std::to_string(strokes->size()) + ", drawn by hand";
    }
    if (const auto* names = std::get_if<Names>(&value)) {
        return joined(names->names, ", ");
    }
    return std::holds_alternative<Model>(value) ? "a trained random forest" : formatValue(value);
}

/// As the window has it, since captions give the units that names leave out.
std::string nameInWords(const Parameter& parameter) {
    std::string name = parameter.caption.empty() ? parameter.name : parameter.caption;
    if (name.size() > 1 && std::islower(static_cast<unsigned char>(name[1])) != 0) {
        name[0] = lowerCase(name)[0];
    }
    return name;
}

std::string settingInWords(const Parameter& parameter, const Value& value, const ImageInfo& info) {
    const auto* word = std::get_if<std::string>(&value);
    const auto choice = static_cast<std::size_t>(
        word != nullptr ? std::ranges::find(parameter.choices, *word) - parameter.choices.begin() : -1);
    const bool area = parameter.namesColumn && value == Value(std::string("volume")) && info.grid().flatAxis();
    return nameInWords(parameter) + " = " +
           (area                                       ? "area"
            : choice < parameter.choiceCaptions.size() ? parameter.choiceCaptions[choice]
                                                       : valueInWords(value, info));
}

std::string stepInWords(const Step& step, const Findings& found, const ImageInfo& info) {
    std::vector<std::string> settings;
    for (const Parameter& parameter : step.operation().parameters) {
        const Value& value = step.value(parameter.name);
        const bool idle = value == parameter.initial && (parameter.advanced || value == Value(false) ||
                                                         value == Value(0.0) || parameter.name == "guide");
        if (step.uses(parameter) && value == Value() && found.contains(parameter.name)) {
            settings.push_back(nameInWords(parameter) + " = " + inFewDigits(found.at(parameter.name)) +
                               ", found automatically");
        } else if (step.uses(parameter) && value != Value() && !idle) {
            settings.push_back(settingInWords(parameter, value, info));
        }
    }
    return step.operation().title + (settings.empty() ? "" : " (" + joined(settings, "; ") + ')');
}

}  // namespace

std::vector<Findings> findingsOfSteps(Engine& engine, const Pipeline& pipeline, const Recipe& recipe, Frame frame,
                                      const Progress& progress) {
    const Recipe numbered = recipe.renumbered();
    std::vector<Findings> all(numbered.steps().size());
    for (std::size_t index = 0; index < all.size(); ++index) {
        const Pipeline input = pipeline.upTo(numbered.inputStageOf(index));
        if (const Step& step = numbered.steps()[index];
            step.enabled && frame.channel < input.info().channels && frame.time < input.info().times) {
            all[index] = engine.findings(input, step, frame, progress.share(index, all.size()));
        }
    }
    return all;
}

std::string methodsText(Engine& engine, const ImagePtr& input, const Recipe& recipe, const Progress& progress) {
    const Recipe active = recipe.inEffect();
    const Pipeline pipeline(input, active);
    const ImageInfo& info = input->info();
    std::string text = "Images";
    if (info.geometry.unit != Unit::None) {
        text += (info.size[2] == 1 ? " with pixels of " : " with voxels of ") +
                lengthInWords(info.geometry.spacing, info.geometry.unit, info);
    }
    if (active.steps().empty()) {
        return text + " were viewed in Voxlens " VOXLENS_VERSION " without processing.";
    }
    const std::vector<Findings> found = findingsOfSteps(engine, pipeline, active, {}, progress);
    std::vector<std::string> steps;
    for (std::size_t index = 0; index < found.size(); ++index) {
        const ImageInfo own = pipeline.upTo(active.inputStageOf(index)).info();
        steps.push_back('(' + std::to_string(index + 1) + ") " +
                        stepInWords(active.steps()[index], own.frames().size() == 1 ? found[index] : Findings(), own));
    }
    return text + " were processed in Voxlens " VOXLENS_VERSION " as follows: " + joined(steps, "; ") + '.';
}

}  // namespace voxlens
