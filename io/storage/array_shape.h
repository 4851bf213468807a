#pragma once

#include <string>
#include <vector>

#include "compute/image/image.h"

namespace voxlens {

/// The distance between neighbours along each axis of a stored array.
struct Strides {
    Index3 space{};
    std::int64_t channel = 0;
    std::int64_t time = 0;

    std::int64_t offsetOf(Frame frame, const Index3& at) const {
        return frame.time * time + frame.channel * channel + at[0] * space[0] + at[1] * space[1] + at[2] * space[2];
    }
};

/// The axes of a stored array, slowest first: a letter of "tczyx" and a length for each.
struct ArrayShape {
    std::string axes;
    std::vector<std::int64_t> lengths;

    static ArrayShape of(const ImageInfo& info, std::string_view axes);

    /// Names the axes of an array that does not name them itself: as `wanted` if that names them all, else the
    /// last letters of "tczyx". Throws Error for more than five axes.
    static ArrayShape unnamed(std::vector<std::int64_t> lengths, std::string_view wanted = {});

    /// 1 for an axis that the array lacks.
    std::int64_t length(char axis) const;
    Index3 size() const { return {length('x'), length('y'), length('z')}; }

    /// Throws Error for an empty array, a wrong letter, and past the limits on an image's size.
    ImageInfo info(VoxelType type) const;

    /// For an array that passes `info`.
    Strides strides(std::int64_t itemBytes) const;
};

/// "yx", "zyx" or "tczyx": the fewest axes that a reader without axis names takes back as `info`.
std::string plainAxesOf(const ImageInfo& info);

/// The size of all voxels of all frames.
std::int64_t byteCountOf(const ImageInfo& info);

/// Such as "512x512x40 uint16, 2 channels".
std::string describeShape(const ImageInfo& info);

/// What 1 to 4 samples a pixel mean in a picture format.
ColourModel pictureColours(std::int64_t samples);

}  // namespace voxlens
