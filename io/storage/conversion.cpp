#include "io/storage/conversion.h"

#include <cmath>

#include "io/storage/blocks.h"

namespace voxlens {

bool ValueRange::fits(VoxelType type) const {
    if (isFloat(type)) {
        return whole && std::max(-low, high) < (type == VoxelType::Float32 ? 0x1p24 : 0x1p53);
    }
    return whole && low >= lowestOf(type) && high <= highestOf(type);
}

ValueRange valueRangeOf(const StoredImage& image, std::int64_t blockBytes, const Progress& progress) {
    const std::vector<Frame> frames = image.info.frames();
    const std::vector<Region> slabs = slabsOf(image.info.region(), blockBytes / bytesOf(image.info.type));
    ValueRange range;
    for (std::size_t i = 0; i < frames.size() * slabs.size(); ++i) {
        const Progress share = progress.share(i, frames.size() * slabs.size());
        share.report(0);
        const Volume slab = image.read(frames[i / slabs.size()], slabs[i % slabs.size()], share);
        withVoxelType(slab.type(), [&]<class T>(T) {
            for (const double value : slab.values<T>()) {
                const bool finite = std::isfinite(value);
                range.whole = range.whole && finite && value == std::trunc(value);
                range.low = finite ? std::min(range.low, value) : range.low;
                range.high = finite ? std::max(range.high, value) : range.high;
            }
        });
    }
    return range;
}

StoredImage converted(StoredImage image, VoxelType type, double scale, double shift) {
    image.info.type = type;
    image.read = [read = std::move(image.read), type, scale, shift](Frame frame, const Region& region,
                                                                    const Progress& progress) {
        // Slabs keep the wider copy small beside the result.
        const auto slabs = slabsOf(region, std::max<std::int64_t>(region.voxelCount() / 16, 1 << 20));
        Volume volume(type, region.size);
        for (std::size_t i = 0; i < slabs.size(); ++i) {
            const Volume slab = read(frame, slabs[i], progress.share(i, slabs.size()));
            withVoxelType(type, [&]<class T>(T) {
                T* const to = volume.values<T>().data() + volume.indexOf(slabs[i].relativeTo(region.start).start);
                for (std::int64_t index = 0; index < slab.voxelCount(); ++index) {
                    to[index] = static_cast<T>(nearestOf(type, slab.at(index) * scale + shift));
                }
            });
        }
        return volume;
    };
    return image;
}

}  // namespace voxlens
