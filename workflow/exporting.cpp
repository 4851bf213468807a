#include "workflow/exporting.h"

#include "compute/pipeline/recipe_json.h"
#include "io/image_hash.h"
#include "workflow/hand_edits.h"

namespace voxlens {

void warnOfMixedDevices(const Team& team, const Engine& engine, const Warn& warn) {
    const std::vector<std::string> all = team.exchange(engine.device().identity());
    if (const auto other = std::ranges::adjacent_find(all, std::not_equal_to()); other != all.end()) {
        warn("the processes compute on different devices, " + other[0] + " and " + other[1] + ", so " +
             mixedDevicesRemark);
    }
}

void exportResult(const EngineOnDemand& engine, const ImagePtr& input, const Recipe& given,
                  const std::filesystem::path& path, WriteOptions options, const Warn& warn, const Progress& progress) {
    const Recipe recipe = madePortable(engine, input, broughtTo(input, given, Learned::Kept, warn, progress.part(0, 0)),
                                       warn, progress.part(0, 0));
    const InputHash hash(input);
    const Pipeline pipeline(hash.image(), recipe);
    checkWritable(pipeline.info(), path, options);
    std::ranges::for_each(pipeline.warnings(), warn);
    options.provenance = {VOXLENS_VERSION, formatRecipe(recipe, false), {}};
    options.inputHash = &hash;
    if (!recipe.steps().empty()) {
        options.device = engine().device().identity();
        warnOfMixedDevices(options.team, engine(), warn);
    }
    const ImagePtr result = recipe.steps().empty() ? hash.image() : engine().imageOf(pipeline);
    std::ranges::for_each(writeImage(*result, path, options, progress), warn);
}

}  // namespace voxlens
