#include "python/native/lazy_result.h"

#include "compute/image/content.h"
#include "compute/pipeline/plan.h"
#include "workflow/hand_edits.h"

namespace voxlens::python {
namespace {

/// With this as ReadOptions::residentBytes, every file that can stay on disk does.
constexpr std::int64_t nothingResident = 1;

class ComputedWhenRead final : public ImageSource {
public:
    ComputedWhenRead(const Pipeline& pipeline, EngineOnDemand engine)
        : ImageSource(pipeline.info()), pipeline_(pipeline), engine_(std::move(engine)) {}

    Volume read(Frame frame, const Region& region, const Progress& progress) const override {
        return engine_().compute(pipeline_, frame, region, progress);
    }

private:
    Pipeline pipeline_;
    EngineOnDemand engine_;
};

Recipe declaring(std::optional<Content> content) {
    Recipe recipe;
    recipe.content = content;
    return recipe;
}

}  // namespace

LazyResult::LazyResult(Source source, OpenedImage input, Recipe recipe, const Warn& warn, const Progress& progress)
    : source_(std::move(source)),
      input_(std::move(input)),
      recipe_(std::move(recipe)),
      pipeline_(input_.image, broughtTo(input_.image, recipe_, Learned::Kept, collectInto(warnings_), progress)) {
    std::ranges::move(pipeline_.warnings(), std::back_inserter(warnings_));
    std::ranges::for_each(warnings_, warn);
}

LazyResult LazyResult::ofFile(Source source, std::optional<Content> content, const Warn& warn,
                              const Progress& progress) {
    source.options.residentBytes = nothingResident;
    const OpenedImage input = source.open(declaring(content), Patience::Glance, progress);
    for (const std::string& warning : input.warnings) {
        warn(input.name + ": " + warning);
    }
    return {std::move(source), input, declaring(content), warn, progress};
}

LazyResult LazyResult::ofImage(const ImagePtr& image, std::optional<Content> content, const Progress& progress) {
    return {{}, {withContentGuessed(image, 0, progress), {}, {}, {}}, declaring(content), {}, progress};
}

Warn LazyResult::onlyNew(const Warn& warn) const {
    return [this, warn](const std::string& message) {
        if (std::ranges::count(warnings_, message) == 0) {
            warn(message);
        }
    };
}

LazyResult LazyResult::then(const Sequel& sequel, const Warn& warn, const Progress& progress) const {
    const RecipeReader reader(nothingResident, warn, sequel.images);
    Recipe recipe = recipe_;
    if (sequel.recipeFile || sequel.recipeText) {
        Recipe stored = sequel.recipeFile ? reader.read(*sequel.recipeFile)
                                          : reader.parse(*sequel.recipeText, RecipeReader::besideOf({}));
        identifySecondImages(stored, Hashing::Recorded, warn, progress);
        recipe.append(stored);
    }
    for (const Sequel::Spelling& step : sequel.steps) {
        if (const auto* text = std::get_if<std::string>(&step)) {
            reader.addSteps(recipe, {*text});
        } else {
            reader.addStep(recipe, std::get<1>(step).first, std::get<1>(step).second);
        }
    }
    recipe.alignFrom(recipe_.steps().size(), sequel.align.value_or(Align::Auto));

    OpenedImage input = input_;
    if (recipe.content != recipe_.content && input.palette) {
        input = source_.open(recipe, Patience::AsNeeded, progress);
    } else if (recipe.content && !recipe_.content) {
        ImageInfo declared = input.image->info();
        declareContent(declared, *recipe.content);
        input.image = describedAs(input.image, declared);
    } else if (input.image->info().meaning.looksAreUnsure && dependsOnContent(recipe)) {
        addContentGuess(input, true, progress);
    }
    return {source_, std::move(input), std::move(recipe), onlyNew(warn), progress};
}

LazyResult LazyResult::sureOfContent(const Warn& warn, const Progress& progress) const {
    if (!pipeline_.info().meaning.looksAreUnsure) {
        return *this;
    }
    OpenedImage input = input_;
    addContentGuess(input, true, progress);
    return {source_, std::move(input), recipe_, onlyNew(warn), progress};
}

Volume LazyResult::read(const EngineOnDemand& engine, const Block& block, const Progress& progress) const {
    const ImagePtr unchanged = pipeline_.unchangedInput();
    return unchanged ? unchanged->read(block.frame, block.region, progress)
                     : engine().compute(pipeline_, block.frame, block.region, progress);
}

Volume LazyResult::take(const EngineOnDemand& engine, Frame frame, const Progress& progress) const {
    const Block whole{frame, pipeline_.info().region()};
    if (pipeline_.unchangedInput()) {
        return read(engine, whole, progress).copy();
    }
    const Engine::Fleeting fleeting(engine());
    const Volume voxels = read(engine, whole, progress);
    const bool isAnInput = std::ranges::any_of(inputsFirst(*pipeline_.result()), [&](const Node* node) {
        return node->source && std::ranges::any_of(node->info.frames(), [&](Frame other) {
                   return node->source->resident(other).data() == voxels.data();
               });
    });
    return isAnInput ? voxels.copy() : voxels;
}

ImagePtr LazyResult::asSecondImage(const EngineOnDemand& engine) const {
    const ImagePtr unchanged = pipeline_.unchangedInput();
    return unchanged ? unchanged : std::make_shared<ComputedWhenRead>(pipeline_, engine);
}

void LazyResult::write(const EngineOnDemand& engine, const std::filesystem::path& path, const WriteOptions& options,
                       const Warn& warn, const Progress& progress) const {
    checkWritable(pipeline_.info(), path, options);
    Recipe recipe = recipe_;
    identifySecondImages(recipe, Hashing::All, warn, progress.part(0, 0), options);
    exportResult(engine, input_.image, recipe, path, options, onlyNew(warn), progress);
}

}  // namespace voxlens::python
