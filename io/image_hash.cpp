// The hash is the sum of the hashes of all rows, each seeded with its number, so that rows can come in any order.
// Exports record it: a change here needs a new prefix.

#include "io/image_hash.h"

#include <xxhash.h>

#include <cinttypes>
#include <cstdio>
#include <mutex>

#include "io/storage/array_shape.h"
#include "io/storage/block_pump.h"
#include "io/storage/blocks.h"

namespace voxlens {
namespace {

/// Whole rows, a few megabytes at a time to stay in the processor's cache, but so that no chunk is decoded twice.
std::vector<Region> regionsToHash(const ImageInfo& info, std::int64_t mostVoxels) {
    const std::int64_t chunkRow = info.size[0] * info.chunk[1] * info.chunk[2];
    const std::int64_t voxels =
        std::min(mostVoxels, std::max({chunkRow, info.size[0] * info.size[1], std::int64_t{4} << 20}));
    if (info.chunk[2] == 1) {
        return slabsOf(info.region(), voxels);
    }
    return blocksOf(info.region(), voxels, {info.size[0], info.chunk[1], chunkRow <= voxels ? info.chunk[2] : 1});
}

}  // namespace

class InputHash::Watched final : public ImageSource {
public:
    explicit Watched(ImagePtr image)
        : ImageSource(image->info()),
          source(std::move(image)),
          seen_(info().size[1] * info().size[2] * info().channels * info().times) {}

    Volume read(Frame frame, const Region& region, const Progress& progress) const override {
        Volume voxels = source->read(frame, region, progress);
        if (region.size[0] == info().size[0]) {
            add({frame, region}, voxels, region.start);
        }
        return voxels;
    }

    bool readsConcurrently() const override { return source->readsConcurrently(); }

    void complete(const Block& block, const Progress& progress) const {
        if (const Volume whole = source->resident(block.frame); !whole.empty()) {
            add(block, whole, {});
        } else if (!hasSeen(block)) {
            read(block.frame, block.region, progress);
        }
    }

    std::uint64_t sum() const {
        const std::scoped_lock lock(mutex_);
        return sum_;
    }

    const ImagePtr source;

private:
    template <class Visit>
    void forEachUnseenRow(const Block& block, Visit visit) const {
        const std::scoped_lock lock(mutex_);
        const std::int64_t frame = std::int64_t{block.frame.time} * info().channels + block.frame.channel;
        for (std::int64_t z = block.region.start[2]; z < block.region.end(2); ++z) {
            for (std::int64_t y = block.region.start[1]; y < block.region.end(1); ++y) {
                if (const std::int64_t row = (frame * info().size[2] + z) * info().size[1] + y; !seen_[row]) {
                    visit(row, y, z);
                }
            }
        }
    }

    bool hasSeen(const Block& block) const {
        bool all = true;
        forEachUnseenRow(block, [&](auto...) { all = false; });
        return all;
    }

    /// The first voxel of `voxels` lies at `start` in the image.
    void add(const Block& block, const Volume& voxels, const Index3& start) const {
        const std::int64_t bytes = bytesOf(info().type);
        forEachUnseenRow(block, [&](std::int64_t row, std::int64_t y, std::int64_t z) {
            const std::byte* first = voxels.data() + voxels.indexOf({0, y - start[1], z - start[2]}) * bytes;
            sum_ += XXH3_64bits_withSeed(first, info().size[0] * bytes, row);
            seen_[row] = true;
        });
    }

    mutable std::mutex mutex_;
    mutable std::vector<bool> seen_;
    mutable std::uint64_t sum_ = 0;
};

InputHash::InputHash(ImagePtr image) : watched_(std::make_shared<Watched>(std::move(image))) {}

ImagePtr InputHash::image() const {
    // An image in memory is quick to hash, and results that are cached for it stay of use.
    return watched_->source->resident({}).empty() ? watched_ : watched_->source;
}

std::string InputHash::finish(const Progress& progress, const WriteOptions& options) const {
    const ImageInfo& info = watched_->info();
    const std::vector<Block> blocks =
        options.team.shareOf(blocksIn(info.frames(), regionsToHash(info, options.blockBytes / bytesOf(info.type))));
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        const Progress share = progress.share(index, blocks.size());
        share.report(0);
        watched_->complete(blocks[index], share);
    }
    const std::vector<std::int64_t> lengths = ArrayShape::of(info, "tczyx").lengths;
    std::uint64_t sum = XXH3_64bits_withSeed(lengths.data(), lengths.size() * sizeof(std::int64_t),
                                             static_cast<std::uint64_t>(info.type));
    for (const std::string& part : options.team.exchange(std::to_string(watched_->sum()))) {
        sum += std::stoull(part);
    }
    std::array<char, 32> text{};
    std::snprintf(text.data(), text.size(), "xxh3:%016" PRIx64, sum);
    return text.data();
}

std::string placeHashOf(const Geometry& geometry) {
    if (geometry == Geometry()) {
        return {};
    }
    std::array<float, 12> place{};  // As precise as most headers.
    std::ranges::transform(geometry.inUnit(Unit::Millimetre).toSpace().rows, place.begin(),
                           [](double value) { return static_cast<float>(value) + 0.0F; });
    return '@' + std::to_string(XXH32(place.data(), sizeof place, 0));
}

}  // namespace voxlens
