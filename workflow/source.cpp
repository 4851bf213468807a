#include "workflow/source.h"

#include "compute/image/content.h"

namespace voxlens {
namespace {

constexpr std::int64_t glance = 1 << 24;

/// Other programs copy a header, and with it the record, onto new voxels.
void warnOfEditedMask(OpenedImage& opened) {
    const ImageInfo& info = opened.image->info();
    if (info.content == Content::Mask && !opened.onDisk && !isFloat(info.type) &&
        guessContent(*opened.image, 0).value_or(Content::Mask) != Content::Mask) {
        opened.warnings.emplace_back(
            "its record calls it a mask, but it has several values; if another program has changed it, say what it "
            "holds with --content labels or --content intensity");
    }
}

}  // namespace

bool dependsOnContent(const Recipe& recipe) {
    return std::ranges::any_of(recipe.steps(), [](const Step& step) {
        const Operation& operation = step.operation();
        return step.enabled && (operation.content.takes == Takes::Objects ||
                                (operation.has("perobject") && step.value("perobject") == Value(true)));
    });
}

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
        addContentGuess(opened, patience == Patience::AsNeeded && dependsOnContent(recipe), progress.part(0.95, 1));
        if (!recipe.content) {
            warnOfEditedMask(opened);
        }
    }
    return opened;
}

OpenedImage Source::openCompanion(const std::filesystem::path& path, Role role, const Progress& progress) const {
    ReadOptions reading{.residentBytes = options.residentBytes};
    OpenedImage opened = readImage({path}, reading, progress);
    if (opened.palette && role == Role::Mask) {
        reading.content = Content::Labels;
        opened = readImage({path}, reading, progress.part(1, 1));
    }
    const ImageInfo& info = opened.image->info();
    if ((options.spacing || options.unit) && info.geometry.oriented) {
        opened.warnings.emplace_back(
            "the corrected spacing is the input's alone, so this image may no longer lie where that does");
    }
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
    try {
        opened.image = withContentGuessed(opened.image, opened.onDisk && !readsAll ? glance : 0, progress);
    } catch (const Error&) {
        if (readsAll) {  // Otherwise a damaged part of the file fails when it is needed, and the rest can be seen.
            throw;
        }
    }
}

}  // namespace voxlens
