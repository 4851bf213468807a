#include "compute/pipeline/recipe.h"

#include <nlohmann/json.hpp>

#include <filesystem>

#include "compute/image/error.h"
#include "compute/image/text.h"

namespace voxlens {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* recipeFormat = "voxlens-recipe";

Json jsonOf(Value value, bool keepFolders) {
    if (const auto* flag = std::get_if<bool>(&value)) {
        return *flag;
    }
    if (const auto* number = std::get_if<double>(&value)) {
        return Json::parse(formatNumber(*number));  // Whole numbers stay whole.
    }
    if (auto* operand = std::get_if<Operand>(&value); operand != nullptr && operand->image && !keepFolders) {
        operand->path = std::filesystem::path(operand->path).filename().string();
    }
    return std::holds_alternative<std::monostate>(value) ? Json() : Json(formatValue(value));
}

Step stepOf(const Json& entry, const ImageLoader& load) {
    if (entry.is_string()) {
        return Step::parse(entry.get<std::string>(), load);
    }
    Step step(entry.at("op").get<std::string>());
    for (const auto& [key, value] : entry.items()) {
        if (key != "op" && key != "enabled" && key != "parameters") {
            throw Error("'" + key + "' is not op, enabled or parameters");
        }
    }
    step.enabled = entry.value("enabled", true);
    const Json parameters = entry.value("parameters", Json::object());
    for (const auto& [name, value] : parameters.get_ref<const Json::object_t&>()) {
        const std::string text = value.is_string() ? value.get<std::string>() : value.is_null() ? "" : value.dump();
        step.set(name, parseValue(step.operation().parameter(name), text, load));
    }
    return step;
}

/// The library's message without its bracketed code.
std::string reasonOf(const Json::exception& error) {
    const std::string_view message = error.what();
    return std::string(trimmed(message.substr(message.find(']') + 1)));
}

Json documentOf(std::string_view text) {
    if (text.size() > recipeByteLimit) {
        throw Error("a recipe may have " + std::to_string(recipeByteLimit >> 20) + " MiB, and this one is larger");
    }
    const std::string tooManySteps = "a recipe may have " + std::to_string(recipeStepLimit) + " steps, and this ";
    // The parser's time grows with the square of a list's or an object's length, so it is stopped on the way.
    std::size_t events = 0;
    const auto withinLimits = [&](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
        if (depth >= 16) {
            throw Error("this is not a recipe: its JSON is nested too deeply");
        }
        if (++events > 64 * recipeStepLimit) {
            throw Error(tooManySteps + "JSON holds more values than those take");
        }
        return true;
    };
    Json document = Json::parse(text, withinLimits, true, true);
    if (!document.is_object() || document.value("format", "") != recipeFormat) {
        throw Error(std::string(R"(this is not a recipe: it lacks "format": ")") + recipeFormat + '"');
    }
    if (const auto version = document.at("version").get<double>(); version > recipeVersion) {
        throw Error("the recipe has version " + formatNumber(version) + "; open it with a newer Voxlens");
    }
    if (document.at("steps").get_ref<const Json::array_t&>().size() > recipeStepLimit) {
        throw Error(tooManySteps + "one has more");
    }
    return document;
}

}  // namespace

std::string formatRecipe(const std::vector<Step>& steps, bool keepFolders) {
    Json list = Json::array();
    for (const Step& step : steps) {
        Json parameters = Json::object();
        for (const Parameter& parameter : step.operation().parameters) {
            parameters[parameter.name] = jsonOf(step.value(parameter.name), keepFolders);
        }
        list.push_back({{"op", step.operation().name}, {"enabled", step.enabled}, {"parameters", parameters}});
    }
    const Json recipe{{"format", recipeFormat}, {"version", recipeVersion}, {"steps", list}};
    return recipe.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

std::vector<Step> parseRecipe(std::string_view json, const ImageLoader& load) {
    std::vector<Step> steps;
    std::string place;
    try {
        const Json document = documentOf(json);
        for (const Json& entry : document.at("steps")) {
            place = "step " + std::to_string(steps.size() + 1) + ": ";
            steps.push_back(stepOf(entry, load));
        }
    } catch (const Json::exception& error) {
        throw Error(place + "the recipe's JSON is wrong: " + reasonOf(error));
    } catch (const Error& error) {
        throw Error(place + error.what());
    }
    return steps;
}

}  // namespace voxlens
