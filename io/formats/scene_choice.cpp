#include "io/formats/scene_choice.h"

#include "io/formats/part_choice.h"

namespace voxlens {

std::size_t chosenScene(const std::vector<Scene>& scenes, const std::string& wanted) {
    if (scenes.empty()) {
        throw Error("the file holds no image");
    }
    std::vector<PartNeeded::Part> parts;
    for (const Scene& scene : scenes) {
        const std::string id = std::to_string(parts.size());
        if (wanted.empty() ? scenes.size() == 1 : wanted == id) {
            return parts.size();
        }
        parts.push_back({id, (scene.name.empty() ? "" : excerpt(scene.name) + ", ") + scene.shape});
    }
    if (!wanted.empty() && std::ranges::count(scenes, wanted, &Scene::name) == 1) {
        return std::ranges::find(scenes, wanted, &Scene::name) - scenes.begin();
    }
    throw choiceAmong(parts, PartNeeded::Kind::Series, wanted);
}

std::string conversionAdvice(std::string_view extension) {
    return "convert it to OME-TIFF with Bio-Formats: bfconvert INPUT" + std::string(extension) + " OUTPUT.ome.tif";
}

}  // namespace voxlens
