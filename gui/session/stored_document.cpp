#include "gui/session/stored_document.h"

#include <nlohmann/json.hpp>

#include <QFileInfo>
#include <algorithm>
#include <numeric>
#include <optional>

#include "compute/image/content.h"
#include "compute/image/text.h"
#include "compute/pipeline/recipe_json.h"
#include "gui/display/wording.h"
#include "gui/document/layer_images.h"
#include "gui/session/stored_looks.h"
#include "workflow/hand_edits.h"
#include "workflow/recipe_reader.h"

namespace voxlens {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Region, start, size)
}  // namespace voxlens

namespace voxlens::gui {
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
    if (!source.isSample() && !source.isGone()) {
        json["folder"] = source.inputs.size() == 1 && QFileInfo(qtPath(source.inputs.front())).isDir();
    }
    storeOptional(json, "channel", source.channel);
    storeOptional(json, "time", source.time);
    storeOptional(json, "spacing", options.spacing);
    storeOptional(json, "timeStep", options.timeStep);
    if (options.unit) {
        json["unit"] = nameOf(*options.unit);
    }
    if (const auto& raw = options.raw) {
        json["raw"] = {
            {"size", raw->size}, {"type", nameOf(raw->type)}, {"bigEndian", raw->bigEndian}, {"offset", raw->offset}};
    }
    return json;
}

/// The box in terms of a stage, which is how its grid is found again.
void storeRegion(Json& json, const Edits& edits) {
    const Roi& roi = edits.roi;
    if (!roi.box) {
        return;
    }
    std::optional<StepError> ignored;
    const Pipeline pipeline(edits.image, edits.recipe, ignored);
    if (const std::optional<std::size_t> stage = roi.stageIn(pipeline)) {
        const ImageInfo info = pipeline.upTo(*stage).info();
        const Selection shape = roi.shapeOn(info);
        json["region"] = {{"box", shape.region.value_or(Region())},
                          {"drawnOn", info.size},
                          {"stage", *stage},
                          {"ellipsoid", roi.ellipsoid},
                          {"corners", shape.corners}};
        storeOptional(json["region"], "axis", shape.axis);
    }
}

/// Version 1 has no stage, and applied the box to whatever stage of that size was on show.
void loadRegion(const Json& region, DocumentState& state) {
    std::optional<StepError> ignored;
    const Pipeline pipeline(state.edits.image, state.edits.recipe, ignored);
    const Index3 size = region.at("drawnOn");
    const Region box = region.at("box").get<Region>().intersected(Region::whole(size));
    std::vector<std::size_t> stages(pipeline.lastStage() + 2);
    std::iota(stages.begin() + 1, stages.end(), 0);
    stages.front() = region.value("stage", state.stage.value_or(pipeline.lastStage()));
    const auto found =
        std::ranges::find(stages, size, [&](std::size_t stage) { return pipeline.upTo(stage).info().size; });
    if (found != stages.end() && !box.empty()) {
        state.edits.roi.redraw(pipeline.upTo(*found).info(), box);
        state.edits.roi.ellipsoid = region.at("ellipsoid");
        if (region.contains("axis")) {
            state.edits.roi.axis = std::clamp(region.at("axis").get<int>(), 0, 2);
            state.edits.roi.corners = region.value("corners", std::vector<Index3>());
            std::erase_if(state.edits.roi.corners,
                          [&](const Index3& corner) { return !Region::whole(size).contains(corner); });
        }
    }
}

/// A file may have moved with the workspace or the image. Version 1 kept a relative path as it was typed, in a folder
/// now unknown.
RecipeReader::Search secondImageSearch(int version, const fs::path& folder, const Source& source) {
    return [=](const fs::path& named) {
        std::vector places{folder / named, folder / named.filename()};
        if (version == 1) {
            places.insert(places.begin(), named);
            places.push_back(source.inputs.front().parent_path() / named);
        }
        places.push_back(source.inputs.front().parent_path() / named.filename());
        return places;
    };
}

/// A mask or a layer. One that cannot be read is among the workspace's problems.
std::optional<Operand> loadedCompanion(const std::string& stored, const std::string& role, const fs::path& folder,
                                       const Source& source, Workspace& workspace) {
    fs::path path = folder / stored;
    const fs::path beside = source.inputs.front().parent_path() / path.filename();
    if (std::error_code ignored; !fs::exists(path, ignored) && fs::exists(beside, ignored)) {
        path = beside;
        workspace.warnings.push_back("the " + role + " has moved; " + path.string() + " is used");
    }
    try {
        return Operand{.path = path.string(), .image = source.openCompanion(path, Role::Mask).image};
    } catch (const Error& error) {
        workspace.problems << error.what();
        return std::nullopt;
    }
}

void loadLayers(const Json& json, const fs::path& folder, DocumentState& state, Workspace& workspace) {
    Layers layers;
    for (const Json& entry : json.value("layers", Json::array())) {
        Layer layer = loadedStyle(entry);
        std::optional<Operand> source = Operand{entry.value<std::uint16_t>("stage", 0)};
        if (layer.id < 0 || layer.id > 1 << 20 || layers.size() == layerLimit ||
            std::ranges::count(layers, layer.id, &Layer::id) > 0) {
            continue;
        }
        if (entry.contains("file") && !layer.isBuiltIn()) {
            source = loadedCompanion(entry.at("file"), "layer", folder, state.edits.source, workspace);
        }
        if (source && source->image) {
            source->image =
                declaredAs(source->image,
                           enumNamed<Content>(contentNames, entry.value("content", "")).value_or(Content::Intensity));
        }
        if (source) {
            layer.source = *source;
            layers.push_back(layer);
        }
    }
    if (std::ranges::count_if(layers, &Layer::isBuiltIn) == 2 && layers.front().id == Layer::beforeId) {
        state.layers = layers;
    }
}

}  // namespace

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
    loadOptional(json, "timeStep", options.timeStep);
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
    Recipe recipe = state.edits.recipe;
    recipe.signStrokes({}, state.imageHash);
    recipe.changeOperands([&](Operand& operand) { operand.path = storedPath(operand.path, folder); });
    Json json{{"source", storedSource(state.edits.source, folder)}, {"recipe", Json::parse(formatRecipe(recipe))}};
    storeOptional(json, "stage", state.stage);
    storeLooks(json, state);
    storeRegion(json, state.edits);
    if (const std::optional<Operand>& mask = state.edits.roi.mask; mask && mask->image) {
        json["mask"] = storedPath(mask->path, folder);
    } else if (mask) {
        storeOptional(json, "maskStage", recipe.stageOf(mask->step));
    }
    storeOptional(json, "maskChannel", state.edits.roi.mask.value_or(Operand()).channel);
    for (const Layer& layer : state.layers) {
        if (!layer.isBuiltIn() && !recipe.stageOf(layer.source.step)) {
            continue;
        }
        Json& entry = json["layers"].emplace_back(storedStyle(layer));
        if (layer.source.image) {
            entry["file"] = storedPath(layer.source.path, folder);
            entry["content"] = nameOf(layer.source.image->info().content);
        } else {
            entry["stage"] = recipe.stageOf(layer.source.step).value_or(recipeStepLimit + 1);
        }
    }
    return json;
}

DocumentState loadedDocument(const Json& json, int version, const fs::path& folder, std::int64_t residentBytes,
                             const Progress& progress, Workspace& workspace) {
    Source source = loadedSource(json.at("source"), folder);
    source.options.residentBytes = residentBytes;
    if (source.inputs.empty()) {
        throw Error("the workspace names no file for one of its images");
    }
    const Warn warn = collectInto(workspace.warnings);
    Recipe recipe =
        RecipeReader(residentBytes, warn).parse(json.at("recipe").dump(), secondImageSearch(version, folder, source));
    identifySecondImages(recipe, Hashing::All, warn, progress.part(0, 0));
    const OpenedImage opened = source.open(recipe, Patience::Glance, progress);
    DocumentState state{
        documentNameOf(source, opened),
        {source, opened.image, broughtTo(opened.image, recipe, Learned::Kept, warn, progress.part(1, 1))}};
    loadLooks(json, state);
    loadOptional(json, "stage", state.stage);
    if (json.contains("region")) {
        loadRegion(json.at("region"), state);
    }
    if (json.contains("mask")) {
        state.edits.roi.mask = loadedCompanion(json.at("mask"), "mask", folder, source, workspace);
    } else if (json.contains("maskStage")) {
        state.edits.roi.mask = Operand{json.at("maskStage").get<std::uint16_t>()};
    }
    if (state.edits.roi.mask && json.contains("maskChannel")) {
        state.edits.roi.mask->channel = json.at("maskChannel").get<std::uint16_t>();
    }
    loadLayers(json, folder, state, workspace);
    return state;
}

}  // namespace voxlens::gui
