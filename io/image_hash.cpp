#include <xxhash.h>

#include <cinttypes>
#include <cstdio>

#include "io/image_writer.h"
#include "io/storage/array_shape.h"
#include "io/storage/block_pump.h"
#include "io/storage/blocks.h"

namespace voxlens {

// The sum of the hashes of all rows, each seeded with its number, so that the reading can be divided in any way.
// Exports record it: a change here needs a new prefix.
std::string hashOf(const ImageSource& image, const Progress& progress, const WriteOptions& options) {
    const ImageInfo& info = image.info();
    const std::int64_t rowBytes = info.size[0] * bytesOf(info.type);
    // A few megabytes stay in the processor's cache between reading and hashing; a chunk or a slice should be decoded
    // only once.
    const std::int64_t budget = options.blockBytes / bytesOf(info.type);
    const std::int64_t chunkRow = info.size[0] * info.chunk[1] * info.chunk[2];
    const Index3 grain{info.size[0], info.chunk[1], chunkRow <= budget ? info.chunk[2] : 1};
    const std::int64_t voxels =
        std::min(budget, std::max({chunkRow, info.size[0] * info.size[1], std::int64_t{4} << 20}));
    const auto blocks = blocksIn(
        info.frames(), info.chunk[2] > 1 ? blocksOf(info.region(), voxels, grain) : slabsOf(info.region(), voxels));
    std::uint64_t share = 0;
    const auto read = [&](const Block& block, const Progress& reading) {
        const Volume whole = image.resident(block.frame);
        return whole.empty() ? image.read(block.frame, block.region, reading) : whole;
    };
    const auto add = [&](const Block& block, const Volume& held, const Progress&) {
        const Region& box = block.region;
        const Index3 first = held.size() == info.size ? Index3{} : box.start;
        const std::int64_t frame = std::int64_t{block.frame.time} * info.channels + block.frame.channel;
        for (std::int64_t z = box.start[2]; z < box.end(2); ++z) {
            for (std::int64_t y = box.start[1]; y < box.end(1); ++y) {
                const std::byte* row = held.data() + held.indexOf({0, y - first[1], z - first[2]}) * bytesOf(info.type);
                share += XXH3_64bits_withSeed(row, rowBytes, (frame * info.size[2] + z) * info.size[1] + y);
            }
        }
    };
    pumpBlocks(image, options.team.shareOf(blocks), add, progress, read);
    const std::vector<std::int64_t> lengths = ArrayShape::of(info, "tczyx").lengths;
    std::uint64_t sum = XXH3_64bits_withSeed(lengths.data(), lengths.size() * sizeof(std::int64_t),
                                             static_cast<std::uint64_t>(info.type));
    for (const std::string& part : options.team.exchange(std::to_string(share))) {
        sum += std::stoull(part);
    }
    std::array<char, 32> text{};
    std::snprintf(text.data(), text.size(), "xxh3:%016" PRIx64, sum);
    return text.data();
}

}  // namespace voxlens
