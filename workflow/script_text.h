#pragma once

// A job as the text that does it again.

#include "workflow/source.h"

namespace voxlens {

struct ScriptedJob {
    Source source;
    Recipe recipe;
    std::string recipeFile;  ///< If it is named, it stands in for the steps.
    std::string output;
};

/// Strokes and models are too long for a script, and only a recipe knows which image the strokes belong to.
bool needsRecipeFile(const Recipe& recipe);

/// The voxlens-cli command, for a POSIX shell.
std::string commandLineOf(const ScriptedJob& job);

std::string pythonOf(const ScriptedJob& job);

/// The arguments with which either program reads `source`.
std::vector<std::string> argumentsOf(const Source& source);

std::vector<std::string> argumentsOf(const RawLayout& layout);

/// `word` as a POSIX shell reads it back.
std::string shellQuoted(const std::string& word);

}  // namespace voxlens
