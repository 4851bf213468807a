#pragma once

#include "io/image_reader.h"
#include "io/storage/file_error.h"

namespace voxlens {

/// What to throw when `wanted`, which may be empty, picks none of a file's `parts`.
inline PartNeeded choiceAmong(std::vector<PartNeeded::Part> parts, PartNeeded::Kind kind, const std::string& wanted) {
    const bool series = kind == PartNeeded::Kind::Series;
    const std::string message = wanted.empty()
                                    ? "it holds " + std::to_string(parts.size()) + (series ? " series" : " datasets")
                                    : (series ? "it has no series " : "it has no dataset ") + excerpt(wanted);
    return {message, std::move(parts), kind};
}

}  // namespace voxlens
