#pragma once

#include <cstdint>

namespace voxlens {

/// To voxlens-jpegxr, followed by the coded bytes. It answers with the pixels, colours as blue, green and red, and
/// ends if they are not of this shape.
struct JpegXrRequest {
    std::int64_t codedBytes = 0;
    std::int32_t width = 0;
    std::int32_t height = 0;
    std::int32_t samples = 1;
    std::int32_t sampleBytes = 1;
};

}  // namespace voxlens
