#pragma once

#include <string>
#include <vector>

namespace voxlens {

/// A generated image that readImage opens by name.
struct Sample {
    std::string input;  ///< Such as "sample:cells".
    std::string title;
    std::string description;
};

const std::vector<Sample>& samples();

}  // namespace voxlens
