#include <xxhash.h>

#include <cinttypes>
#include <cstdio>

#include "io/image_writer.h"
#include "io/storage/array_shape.h"
#include "io/storage/blocks.h"

namespace voxlens {

// The sum of the hashes of all rows, each seeded with its number, so that the reading can be divided in any way.
// Exports record it: a change here needs a new prefix.
std::string hashOf(const ImageSource& image, const Progress& progress, const WriteOptions& options) {
    const ImageInfo& info = image.info();
    const std::int64_t rowBytes = info.size[0] * bytesOf(info.type);
    const std::vector<Frame> frames = info.frames();
    const std::vector<Region> slabs = slabsOf(info.region(), options.blockBytes / bytesOf(info.type));
    const std::size_t count = frames.size() * slabs.size();
    std::uint64_t share = 0;
    for (std::size_t i = 0; i < count; ++i) {
        if (!options.team.owns(static_cast<std::int64_t>(i))) {
            continue;
        }
        progress.share(i, count).report(0);
        const auto frame = static_cast<std::int64_t>(i / slabs.size());
        const Region& slab = slabs[i % slabs.size()];
        const Volume resident = image.resident(frames[frame]);
        const Volume voxels = resident.empty() ? image.read(frames[frame], slab, progress.share(i, count)) : resident;
        const std::int64_t firstRow = slab.start[2] * info.size[1] + slab.start[1];
        const std::byte* const rows = voxels.data() + (resident.empty() ? 0 : firstRow * rowBytes);
        for (std::int64_t row = 0; row < slab.size[1] * slab.size[2]; ++row) {
            share += XXH3_64bits_withSeed(rows + row * rowBytes, rowBytes,
                                          frame * info.size[1] * info.size[2] + firstRow + row);
        }
    }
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
