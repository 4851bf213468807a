#pragma once

#include <memory>
#include <vector>

#include "compute/image/image.h"
#include "gui/display/colour_map.h"

namespace voxlens::gui {

/// A volume as the ray caster takes it: 16-bit codes, free of NaN, with the channels interleaved.
///
/// Codes up to `topValueCode` stand for values. Those above stand for labels, which replace the values beneath them.
struct DisplayVolume {
    static constexpr int topValueCode = 8191;
    static constexpr int labelCodeStep = 256;
    static constexpr std::size_t channelLimit = 3;

    ImageInfo info;  ///< Of the image at full size.
    Index3 size{};
    Index3 stride{1, 1, 1};
    std::vector<int> channels;
    std::vector<Levels> ranges;  ///< For each channel, the values of code 0 and the top code.
    bool labelled = false;
    std::vector<std::uint16_t> codes;

    static int codeOfLabel(std::uint32_t label);
    double codeOfValue(std::size_t component, double value) const;

    /// Fills `size`, `ranges` and `codes` from a volume for each channel.
    void encode(const std::vector<Volume>& values);

    /// Marks the non-zero voxels of `labels` in a one-channel volume.
    void overlay(const Volume& labels);

    /// Half the size on each long axis, to draw while the camera moves.
    DisplayVolume halved() const;
};

using DisplayVolumePtr = std::shared_ptr<const DisplayVolume>;

/// The strides that bring an image within `voxelLimit`, thinning the finest axes first.
Index3 strideWithin(const ImageInfo& info, std::int64_t voxelLimit);

}  // namespace voxlens::gui
