#include "workflow/source.h"

#include "compute/image/content.h"

namespace voxlens {
namespace {

bool turnsOnObjects(const Step& step) {
    const Operation& operation = step.operation();
    return step.enabled && (operation.content.takes == Takes::Objects ||
                            (operation.has("perobject") && step.value("perobject") == Value(true)));
}

}  // namespace

OpenedImage Source::open(const Recipe& recipe, Patience patience, const Progress& progress) const {
    ReadOptions reading = options;
    reading.content = recipe.content;
    OpenedImage opened = readImage(inputs, reading, progress.part(0, 0.95));
    try {
        opened.image = selectFrames(opened.image, channel, time);
    } catch (const Error& error) {
        throw Error(inputs.front().string() + ": " + error.what());
    }
    if (!options.describeOnly) {
        addContentGuess(opened, patience == Patience::AsNeeded && std::ranges::any_of(recipe.steps(), turnsOnObjects),
                        progress.part(0.95, 1));
    }
    return opened;
}

OpenedImage Source::openCompanion(const std::filesystem::path& path, const Progress& progress) const {
    OpenedImage opened = readImage({path}, {.residentBytes = options.residentBytes}, progress);
    const ImageInfo& info = opened.image->info();
    opened.image =
        selectFrames(opened.image, info.channels > 1 ? channel : std::nullopt, info.times > 1 ? time : std::nullopt);
    addContentGuess(opened, false, progress.part(1, 1));
    return opened;
}

bool Source::isSample() const {
    return inputs.size() == 1 && inputs.front().string().starts_with("sample:");
}

bool Source::isGone() const {
    return !isSample() && std::ranges::any_of(inputs, [](const std::filesystem::path& input) {
        std::error_code ignored;
        return !std::filesystem::exists(input, ignored);
    });
}

Source Source::absolute() const {
    Source fixed = *this;
    if (!isSample()) {
        for (std::filesystem::path& input : fixed.inputs) {
            input = input.empty() ? input : std::filesystem::absolute(input);
        }
    }
    return fixed;
}

void addContentGuess(OpenedImage& opened, bool readsAll, const Progress& progress) {
    constexpr std::int64_t glance = 1 << 24;
    try {
        opened.image = withContentGuessed(opened.image, opened.onDisk && !readsAll ? glance : 0, progress);
    } catch (const Error&) {
        if (readsAll) {  // Otherwise a damaged part of the file fails when it is needed, and the rest can be seen.
            throw;
        }
    }
}

}  // namespace voxlens
