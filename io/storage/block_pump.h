#pragma once

#include <vector>

#include "compute/image/image.h"

namespace voxlens {

/// Each region of each frame, with the frames slowest.
std::vector<Block> blocksIn(const std::vector<Frame>& frames, const std::vector<Region>& regions);

using BlockReader = std::function<Volume(const Block&, const Progress&)>;
using BlockConsumer = std::function<void(const Block&, const Volume&, const Progress&)>;

/// Reads the blocks of `image` in order on this thread, while another thread hands the block before to `consume`.
/// It holds two blocks at a time. `read` stands in for the image's own reading, where it is given.
void pumpBlocks(const ImageSource& image, const std::vector<Block>& blocks, const BlockConsumer& consume,
                const Progress& progress, const BlockReader& read = {});

}  // namespace voxlens
