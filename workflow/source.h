#pragma once

#include "compute/ops/second_image.h"
#include "compute/pipeline/recipe.h"
#include "io/image_reader.h"

namespace voxlens {

/// Hears what the user should know of a job that goes on.
using Warn = std::function<void(const std::string& message)>;

inline Warn collectInto(std::vector<std::string>& warnings) {
    return [&warnings](const std::string& message) { warnings.push_back(message); };
}

/// How much of an undeclared image that stays on disk may be read to guess its content.
enum class Patience {
    Glance,    ///< Somebody waits to see the first slice.
    AsNeeded,  ///< All of it, if the recipe's result depends on the guess.
};

/// Where an image comes from and how it is read.
struct Source {
    std::vector<std::filesystem::path> inputs;
    ReadOptions options{};
    std::optional<int> channel{};
    std::optional<int> time{};

    /// The image as the input of `recipe`: with the content that it declares, else with a guess.
    OpenedImage open(const Recipe& recipe, Patience patience, const Progress& progress = {}) const;

    /// A mask or an intensity image for this one. The chosen channel and time point apply where it has several.
    /// As a mask, a palette gives its indices.
    OpenedImage openCompanion(const std::filesystem::path& path, Role role, const Progress& progress = {}) const;

    bool isSample() const;

    /// Whether a file or folder that it names no longer exists.
    bool isGone() const;

    /// The same source, whatever the working folder becomes.
    Source absolute() const;

    bool operator==(const Source&) const = default;
};

/// Whether the result depends on the input's being a mask or labels.
bool dependsOnContent(const Recipe& recipe);

/// Adds a guess of the content to an image that has none declared.
void addContentGuess(OpenedImage& opened, bool readsAll, const Progress& progress = {});

}  // namespace voxlens
