#pragma once

// The flags that both programs take.

#include <CLI/CLI.hpp>

#include "workflow/source.h"

namespace voxlens {

/// A flag whose text goes to `take`. A UsageError from there continues a sentence about the text.
CLI::Option* addValue(CLI::App& command, const std::string& flag, const std::string& form, const std::string& help,
                      const std::function<void(const std::string&)>& take);

/// A flag whose text may be anything but empty.
CLI::Option* addText(CLI::App& command, const std::string& flag, const std::string& form, const std::string& help,
                     std::string& into);

/// How the input is read, in the group "Reading".
void addReadingFlags(CLI::App& command, Source& source, std::optional<Content>& content);

CLI::Option* addAlignFlag(CLI::App& command, std::optional<Align>& align);

}  // namespace voxlens
