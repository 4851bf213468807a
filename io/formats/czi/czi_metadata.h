#pragma once

#include <map>

#include "compute/image/image.h"
#include "io/storage/record.h"

namespace voxlens {

/// What a CZI file says beside its pixels.
struct CziMetadata {
    Vector3 metres{};
    std::vector<Channel> channels;
    std::map<int, std::string> sceneNames;
    std::vector<double> stamps;  ///< In seconds, as is the interval.
    double interval = 0;
};

/// `header` is the file's first segment.
CziMetadata cziMetadata(const Record& file, const Record& header);

}  // namespace voxlens
