#include "gui/document/object_choice.h"

#include "compute/ops/label_code.h"
#include "compute/ops/node.h"
#include "compute/ops/object_columns.h"
#include "gui/display/table_wording.h"
#include "gui/document/layer_images.h"

namespace voxlens::gui {

std::uint32_t chosenObjectOf(const Document& document) {
    const std::optional<ObjectMeasurement>& objects = document.tabulated();
    if (document.tabulatedLayer() == Layer::resultId) {
        return document.view().chosenLabel;
    }
    return objects && objects->info().content == Content::Labels ? document.view().clickedLabel : 0;
}

void chooseObject(Document& document, const Table& table, std::size_t row) {
    const auto voxel = [&](std::string_view column) { return std::llround(table[column][row]); };
    document.jumpTo({voxel("centroid_x"), voxel("centroid_y"), voxel("centroid_z")});
    if (const std::optional<ObjectMeasurement>& objects = document.tabulated();
        objects && objects->info().content == Content::Labels) {
        document.changeView([&](ViewState& view) {
            (document.tabulatedLayer() == Layer::resultId ? view.chosenLabel : view.clickedLabel) =
                labelCode(table["label"][row]);
        });
    }
}

bool isPlaceColumn(std::string_view name) {
    return name.starts_with("centroid_") || name.starts_with("position_") || name.starts_with("box_");
}

std::vector<std::string> possibleColumnsOf(const Document& document) {
    std::vector<std::string> names;
    const std::optional<ObjectMeasurement>& objects = document.tabulated();
    if (!objects) {
        return names;
    }
    const ImageInfo& values = measuredImageOf(document);
    const int channels = objects->intensity() ? values.channelsWithoutAlpha() : 0;
    for (const ObjectColumn& column : objectColumns()) {
        using enum ObjectColumn::From;
        const int count = column.from == Intensity                               ? channels
                          : column.from != Children || objects->query().children ? 1
                                                                                 : 0;
        for (int channel = 0; channel < count && concerns(column.name, objects->info()); ++channel) {
            names.push_back(column.name + (count > 1 ? "_c" + std::to_string(channel) : ""));
        }
    }
    // Sizes, shapes and intensities matter more than places.
    std::stable_partition(names.begin(), names.end(),
                          [](const std::string& name) { return !isPlaceColumn(name) && name != "label"; });
    return names;
}

void wantColumn(Document& document, std::string_view column, bool wanted) {
    const ObjectColumn& kind = objectColumnNamed(column);
    document.changeView([&](ViewState& view) {
        if (!wanted) {
            std::erase(view.columns, kind.name);
        } else if (!kind.usual && std::ranges::count(view.columns, kind.name) == 0) {
            view.columns.push_back(kind.name);
        }
    });
}

void countWithinEach(Document& document, std::size_t stage) {
    if (stage >= document.stage() || document.pipeline().upTo(stage).info().content == Content::Intensity) {
        throw Error("step " + std::to_string(stage) + " has no objects to count within those on show");
    }
    addLayer(document, {document.recipe().idOf(stage)});
    document.changeView([layer = document.layers().back().id](ViewState& view) { view.children = layer; });
}

void colourObjectsBy(Document& document, const std::string& column) {
    const int layer = document.tabulatedLayer();
    const double opacity = column.empty() ? ViewState().overlayOpacity : 1;
    if (layer != Layer::resultId) {
        changeLayer(document, layer, [&](Layer& changed) { changed.opacity = opacity; });
    }
    document.changeView([&](ViewState& view) {
        view.colourBy = column;
        view.overlayOpacity = layer == Layer::resultId ? opacity : view.overlayOpacity;
    });
}

void selectObjects(Document& document, const std::vector<std::pair<std::string, Levels>>& ranges) {
    if (document.tabulatedLayer() != Layer::resultId) {
        throw Error(
            "these objects are a layer's, and steps work on the image; open the layer's file to select among them");
    }
    if (document.isRestricted()) {
        throw Error(
            "these values are of objects cut at the region, and a step would measure them whole; clear the region "
            "first");
    }
    if (document.steps().size() + ranges.size() > recipeStepLimit) {
        throw Error("a pipeline may have " + std::to_string(recipeStepLimit) + " steps");
    }
    const Layer* counted = layerOf(document, document.view().children);
    std::size_t place = document.stage();
    document.changeRecipe("Select Objects", [&](Recipe& recipe) {
        for (const auto& [column, range] : ranges) {
            recipe.add(selectingStep(column, {range.low, range.high},
                                     counted != nullptr ? std::optional(operandOf(document, *counted)) : std::nullopt));
            recipe.move(recipe.steps().size() - 1, place++);
        }
    });
    document.showStage(place);
}

Tabulation tabulationOf(const Document& document, const TableChoice& choice) {
    const std::optional<ObjectMeasurement>& known =
        choice.kind == TableKind::Objects ? document.tabulated() : document.measurement();
    return {known ? *known : ObjectMeasurement(document.shown(), document.recipe()).within(document.selection()),
            choice};
}

const ImageInfo& measuredImageOf(const Document& document) {
    const std::optional<ObjectMeasurement>& objects = document.tabulated();
    return objects && objects->intensity() ? objects->intensity()->info : document.shown().info();
}

}  // namespace voxlens::gui
