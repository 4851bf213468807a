#pragma once

#include "io/formats/tag_tree.h"

namespace voxlens {

/// One of the nested loops in which an ND2 file's frames were taken.
struct Nd2Loop {
    enum class Kind { Time, Position, Depth, Other };

    Kind kind = Kind::Time;
    std::int64_t count = 1;
    double step = 0;                   ///< In seconds or micrometres.
    std::vector<std::string> names{};  ///< Of positions.
};

/// The outermost first. Where the acquisition was stopped early, they are cut to what is whole, with a warning.
std::vector<Nd2Loop> nd2Loops(const TagTree& experiment, std::int64_t frames, std::vector<std::string>& warnings);

}  // namespace voxlens
