#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "compute/image/progress.h"

namespace voxlens {

struct BatchItem {
    std::filesystem::path input;
    std::filesystem::path output;
    std::string failure{};  ///< Empty on success.
    std::vector<std::string> warnings{};
};

/// Reads the item's input, writes its output, and returns the warnings of both.
using BatchWork = std::function<std::vector<std::string>(const BatchItem&, const Progress&)>;

/// Does `work` for each input, with an output in `folder`, which it creates. The output has the input's name, followed
/// by `suffix`. An empty `extension` keeps each input's format where that can be written, and else takes NIfTI for
/// DICOM and TIFF for the rest.
///
/// A failure does not stop the others, but Cancelled does. No output replaces an input or an earlier item's output.
std::vector<BatchItem> runBatch(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& folder,
                                const std::string& extension, const BatchWork& work, const Progress& progress = {},
                                const std::string& suffix = {});

}  // namespace voxlens
