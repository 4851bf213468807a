#include "gui/session/workspace.h"

#include <nlohmann/json.hpp>

#include <QByteArray>
#include <algorithm>
#include <filesystem>
#include <optional>

#include "compute/pipeline/recipe.h"
#include "gui/display/wording.h"

namespace voxlens {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Region, start, size)
}  // namespace voxlens

namespace voxlens::gui {

// An unknown word reads as the first, and a missing field as its default.
NLOHMANN_JSON_SERIALIZE_ENUM(Comparison, {{Comparison::Off, "off"},
                                          {Comparison::Split, "split"},
                                          {Comparison::Difference, "difference"}})
NLOHMANN_JSON_SERIALIZE_ENUM(RenderMode, {{RenderMode::Composite, "composite"},
                                          {RenderMode::Maximum, "maximum"},
                                          {RenderMode::Isosurface, "isosurface"}})

static void to_json(nlohmann::json& json, ColourMap map) {
    json = titleOf(map).toLower().toStdString();
}

static void from_json(const nlohmann::json& json, ColourMap& map) {
    int index = colourMapCount - 1;
    while (index > 0 && json != nlohmann::json(static_cast<ColourMap>(index))) {
        --index;
    }
    map = static_cast<ColourMap>(index);
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ruler, from, to)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Levels, low, high)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Spread, low, median, high)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Contrast, fittedTo, levels, centred)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OpacityPoint, level, opacity)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Camera, azimuth, elevation, zoom, shift)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Rendering, mode, opacity, isoLevel, shaded, axes, clip, camera)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(ViewState, cursor, magnification, centre, maximised, time, channel,
                                                composite, maps, comparison, split, smooth, crosshair, annotations,
                                                slab, overlayOpacity)

namespace {

using Json = nlohmann::json;
namespace fs = std::filesystem;

std::string storedPath(const fs::path& path, const fs::path& folder) {
    const fs::path relative = path.lexically_relative(folder);
    return (relative.empty() || *relative.begin() == ".." ? path : relative).generic_string();
}

template <class T>
void storeOptional(Json& json, const char* key, const std::optional<T>& value) {
    if (value) {
        json[key] = *value;
    }
}

template <class T>
void loadOptional(const Json& json, const char* key, std::optional<T>& value) {
    if (json.contains(key)) {
        value = json.at(key).get<T>();
    }
}

Json storedSource(const Source& source, const fs::path& folder) {
    const ReadOptions& options = source.options;
    Json json{{"part", options.part}, {"axes", options.axes}};
    for (const fs::path& input : source.inputs) {
        json["inputs"].push_back(storedPath(input, folder));
    }
    storeOptional(json, "channel", source.channel);
    storeOptional(json, "time", source.time);
    storeOptional(json, "spacing", options.spacing);
    if (options.unit) {
        json["unit"] = nameOf(*options.unit);
    }
    if (const auto& raw = options.raw) {
        json["raw"] = {
            {"size", raw->size}, {"type", nameOf(raw->type)}, {"bigEndian", raw->bigEndian}, {"offset", raw->offset}};
    }
    return json;
}

Source loadedSource(const Json& json, const fs::path& folder) {
    Source source;
    for (const Json& input : json.at("inputs")) {
        source.inputs.emplace_back(input.get<std::string>());
        source.inputs.back() = source.isSample() ? source.inputs.back() : folder / source.inputs.back();
    }
    ReadOptions& options = source.options;
    options.part = json.value("part", "");
    options.axes = json.value("axes", "");
    loadOptional(json, "channel", source.channel);
    loadOptional(json, "time", source.time);
    loadOptional(json, "spacing", options.spacing);
    if (json.contains("unit")) {
        options.unit = unitNamed(json.at("unit").get<std::string>());
    }
    if (json.contains("raw")) {
        const Json& raw = json.at("raw");
        const auto type = voxelTypeNamed(raw.at("type").get<std::string>());
        if (!type) {
            throw Error("the raw voxel type " + raw.at("type").dump() + " is unknown");
        }
        options.raw = {raw.at("size"), *type, raw.at("bigEndian"), raw.at("offset")};
    }
    return source;
}

Json storedDocument(const DocumentState& state, const fs::path& folder) {
    Json json{{"source", storedSource(state.edits.source, folder)},
              {"recipe", Json::parse(formatRecipe(state.edits.steps))},
              {"rendering", state.rendering}};
    storeOptional(json, "stage", state.stage);
    storeOptional(json, "view", state.view);
    storeOptional(json, "ruler", state.view ? state.view->ruler : std::nullopt);
    const Roi& roi = state.edits.roi;
    if (roi.box) {
        json["region"] = {{"box", *roi.box}, {"drawnOn", roi.drawnOn}, {"ellipsoid", roi.ellipsoid}};
    }
    if (roi.mask) {
        json["mask"] = storedPath(roi.maskPath, folder);
    }
    for (const auto& [channel, memory] : state.contrasts) {
        json["contrasts"].push_back({{"channel", channel}, {"known", memory.known()}});
    }
    return json;
}

Rendering loadedRendering(const Json& json) {
    Rendering rendering = json.value("rendering", Rendering());
    if (rendering.opacity.size() < 2 || !std::ranges::is_sorted(rendering.opacity, {}, &OpacityPoint::level)) {
        rendering.opacity = Rendering().opacity;
    }
    for (double& side : rendering.clip) {
        side = std::clamp(side, 0.0, 1.0);
    }
    rendering.camera.setZoom(rendering.camera.zoom);
    return rendering;
}

DocumentState loadedDocument(const Json& json, const fs::path& folder, std::int64_t residentBytes,
                             const Progress& progress, QStringList& problems) {
    Source source = loadedSource(json.at("source"), folder);
    source.options.residentBytes = residentBytes;
    const OpenedImage opened = source.read(progress);
    const auto readOperand = [&](const fs::path& path) {  // It may have moved with the workspace.
        const fs::path beside = folder / path.filename();
        return readParameterImageWithin(fs::exists(path) || !fs::exists(beside) ? path : beside, residentBytes);
    };
    DocumentState state{qt(opened.name), {source, opened.image, parseRecipe(json.at("recipe").dump(), readOperand)}};
    state.rendering = loadedRendering(json);
    loadOptional(json, "stage", state.stage);
    loadOptional(json, "view", state.view);
    if (state.view) {
        loadOptional(json, "ruler", state.view->ruler);
    }
    Roi& roi = state.edits.roi;
    if (json.contains("region")) {
        const Json& region = json.at("region");
        roi.drawnOn = region.at("drawnOn");
        roi.ellipsoid = region.at("ellipsoid");
        const Region box = region.at("box").get<Region>().intersected(Region::whole(roi.drawnOn));
        roi.box = box.empty() ? std::nullopt : std::optional(box);
    }
    if (json.contains("mask")) {
        const fs::path mask = folder / json.at("mask").get<std::string>();
        try {
            roi.mask = readImage({mask}, {.residentBytes = residentBytes}).image;
            roi.maskPath = mask.string();
        } catch (const Error& error) {
            problems << error.what();
        }
    }
    for (const Json& entry : json.value("contrasts", Json::array())) {
        for (const Contrast& contrast : entry.at("known").get<std::vector<Contrast>>()) {
            if (contrast.levels.width() > 0) {
                state.contrasts[entry.at("channel")].remember(contrast);
            }
        }
    }
    return state;
}

}  // namespace

void writeWorkspace(const Workspace& workspace, const QString& path) {
    Json json{{"format", "voxlens-workspace"},
              {"version", workspaceVersion},
              {"current", workspace.current},
              {"images", Json::array()}};
    for (const DocumentState& state : workspace.documents) {
        json["images"].push_back(storedDocument(state, fs::absolute(pathOf(path)).parent_path()));
    }
    writeWholeFile(path, QByteArray::fromStdString(json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n'));
}

Workspace readWorkspace(const QString& path, std::int64_t residentBytes, const Progress& progress) {
    const auto shallow = [](int depth, Json::parse_event_t /*event*/, Json& /*parsed*/) { return depth < 32; };
    const Json json = Json::parse(readTextFile(path, 8 * recipeByteLimit), shallow, false);
    const auto field = [&](const char* key) { return json.is_object() ? json.value(key, Json()) : Json(); };
    if (field("format") != "voxlens-workspace" || !field("version").is_number_integer() ||
        !field("images").is_array()) {
        throw Error(path.toStdString() + ": this is not a Voxlens workspace, or it is damaged");
    }
    if (field("version") > workspaceVersion) {
        throw Error(path.toStdString() + ": the workspace is of version " + field("version").dump() +
                    "; open it with a newer Voxlens");
    }
    Workspace workspace;
    const Json& images = json.at("images");
    for (std::size_t index = 0; index < images.size(); ++index) {
        try {
            const Progress part = progress.share(index, images.size());
            workspace.documents.push_back(loadedDocument(images[index], fs::absolute(pathOf(path)).parent_path(),
                                                         residentBytes, part, workspace.problems));
            if (field("current") == index) {
                workspace.current = static_cast<int>(workspace.documents.size()) - 1;
            }
        } catch (const Error& error) {
            workspace.problems << error.what();
        } catch (const Json::exception& error) {
            workspace.problems
                << QString("%1: image %2 is damaged: %3").arg(path, QString::number(index + 1), error.what());
        }
    }
    return workspace;
}

}  // namespace voxlens::gui
