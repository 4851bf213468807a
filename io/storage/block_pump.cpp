#include "io/storage/block_pump.h"

#include <utility>

#include "compute/image/background_task.h"

namespace voxlens {

std::vector<Block> blocksIn(const std::vector<Frame>& frames, const std::vector<Region>& regions) {
    std::vector<Block> blocks;
    for (const Frame frame : frames) {
        for (const Region& region : regions) {
            blocks.push_back({frame, region});
        }
    }
    return blocks;
}

void pumpBlocks(const ImageSource& image, const std::vector<Block>& blocks, const BlockConsumer& consume,
                const Progress& progress, const BlockReader& read) {
    const double lastRead = 1 - 0.3 / static_cast<double>(std::max<std::size_t>(blocks.size(), 1));
    std::optional<BackgroundTask<void>> behind;
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        const Block& block = blocks[index];
        const Progress share = progress.part(0, lastRead).share(index, blocks.size());
        const bool last = index + 1 == blocks.size();
        share.report(0);
        if (!last) {
            image.expect(blocks[index + 1]);
        }
        Volume voxels = read ? read(block, share) : image.read(block.frame, block.region, share);
        if (behind) {
            behind->get(share.part(1, 1));
        }
        if (last) {
            consume(block, voxels, progress.part(lastRead, 1));
        } else {
            behind.emplace([&consume, &block, voxels = std::move(voxels)](const Progress& stoppable) mutable {
                consume(block, std::exchange(voxels, {}), stoppable);
            });
        }
    }
}

}  // namespace voxlens
