#include <xxhash.h>

#include <cinttypes>
#include <cstdio>

#include "io/image_writer.h"
#include "io/storage/array_shape.h"
#include "io/storage/array_writer.h"
#include "io/storage/blocks.h"

namespace voxlens {

// The sum of the hashes of fixed slabs, each seeded with its number, so that processes can share the reading.
// The slab size is part of the stored format: changing it changes every hash.
std::string hashOf(const ImageSource& image, const Progress& progress, const Team& team) {
    constexpr std::int64_t slabVoxels = std::int64_t{1} << 25;
    const std::vector<Frame> frames = image.info().frames();
    const std::vector<Region> slabs = slabsOf(image.info().region(), slabVoxels);
    const std::size_t count = frames.size() * slabs.size();
    std::uint64_t share = 0;
    for (std::size_t i = 0; i < count; ++i) {
        if (!team.owns(static_cast<std::int64_t>(i))) {
            continue;
        }
        shareOf(progress, i, count).report(0);
        const Region& slab = slabs[i % slabs.size()];
        const Volume resident = image.resident(frames[i / slabs.size()]);
        const Volume voxels =
            resident.empty() ? image.read(frames[i / slabs.size()], slab, shareOf(progress, i, count)) : resident;
        const std::int64_t first = resident.empty() ? 0 : resident.indexOf(slab.start);
        const std::int64_t width = bytesOf(voxels.type());
        share += XXH3_64bits_withSeed(voxels.data() + first * width, slab.voxelCount() * width, i);
    }
    const std::vector<std::int64_t> lengths = ArrayShape::of(image.info(), "tczyx").lengths;
    std::uint64_t sum = XXH3_64bits_withSeed(lengths.data(), lengths.size() * sizeof(std::int64_t),
                                             static_cast<std::uint64_t>(image.info().type));
    for (const std::string& part : team.exchange(std::to_string(share))) {
        sum += std::stoull(part);
    }
    std::array<char, 32> text{};
    std::snprintf(text.data(), text.size(), "xxh3:%016" PRIx64, sum);
    return text.data();
}

}  // namespace voxlens
