#include "io/formats/zarr/zarr_array.h"

#include <cstring>

#include "io/storage/blocks.h"
#include "io/storage/file_error.h"

namespace voxlens {
namespace {

std::int64_t coordinateAlong(char axis, Frame frame, const Index3& at) {
    return axis == 't' ? frame.time : axis == 'c' ? frame.channel : at.at(axis - 'x');
}

/// Gives the stored bytes of chunks, and keeps the index of the last shard.
class ZarrChunkFiles {
public:
    explicit ZarrChunkFiles(const ZarrArray& array) : array_(array) {}

    /// Nothing for a chunk that was never written.
    std::optional<std::string> bytesOf(const std::filesystem::path& path, Frame frame, const Index3& at) {
        if (!std::filesystem::exists(path)) {
            return std::nullopt;
        }
        if (!array_.sharding) {
            return bytesOfFile(path)->text(0, 2 * zarrChunkByteLimit);
        }
        std::int64_t count = 1;
        std::int64_t place = 0;
        for (std::size_t i = 0; i < array_.chunk.size(); ++i) {
            const std::int64_t length = array_.sharding->lengths[i];
            count *= length / array_.chunk[i];
            place = place * (length / array_.chunk[i]) +
                    coordinateAlong(array_.shape.axes[i], frame, at) % length / array_.chunk[i];
        }
        std::array<std::int64_t, 2> offsetAndLength{};
        if (path != shardPath_) {
            shard_ = bytesOfFile(path);
            const std::vector<ZarrCodec>& codecs = array_.sharding->indexCodecs;
            const std::int64_t size = count * std::int64_t{sizeof offsetAndLength};
            const std::int64_t stored = size + 4 * std::ssize(codecs);
            index_ = decodeZarrChunk(shard_->text(array_.sharding->indexFirst ? 0 : shard_->size() - stored, stored),
                                     codecs, size);
            shardPath_ = path;
        }
        std::memcpy(offsetAndLength.data(), index_.data() + place * sizeof offsetAndLength, sizeof offsetAndLength);
        return offsetAndLength[0] == -1 ? std::nullopt
                                        : std::optional(shard_->text(offsetAndLength[0], offsetAndLength[1]));
    }

private:
    const ZarrArray& array_;
    std::filesystem::path shardPath_;
    BytesPtr shard_;
    std::string index_;
};

Volume readZarrRegion(const ZarrArray& array, Frame frame, const Region& region, const Progress& progress) {
    const ImageInfo chunk = ArrayShape{array.shape.axes, array.chunk}.info(VoxelType::UInt8);
    const Strides strides = ArrayShape::of(chunk, array.chunkAxes).strides(array.encoding.bytes());
    const Frame inChunk{frame.channel % chunk.channels, frame.time % chunk.times};
    Volume volume(array.encoding.voxelType(), region.size);
    ZarrChunkFiles files(array);
    const std::vector<Region> cells = tilesOf(alignedTo(region, chunk.size), chunk.size);
    for (std::size_t i = 0; i < cells.size(); ++i) {
        progress.share(i, cells.size()).report(0);
        const Region box = cells[i].intersected(region);
        const std::filesystem::path path = array.fileOf(frame, box.start);
        namingFile(path, [&] {
            if (auto bytes = files.bytesOf(path, frame, box.start)) {
                const std::string voxels =
                    decodeZarrChunk(std::move(*bytes), array.codecs, byteCountOf(chunk) * array.encoding.bytes());
                decodeBox(voxels.data() + strides.offsetOf(inChunk, box.relativeTo(cells[i].start).start),
                          strides.space, array.encoding, volume, box.relativeTo(region.start));
            } else if (array.fill) {
                const double fill = nearestOf(volume.type(), *array.fill);
                decodeBox(&fill, {}, {Scalar::Float64}, volume, box.relativeTo(region.start));
            } else {
                throw Error("this chunk is missing; copy the store again");
            }
        });
    }
    return volume;
}

}  // namespace

std::filesystem::path ZarrArray::fileOf(Frame frame, const Index3& at) const {
    std::string key = keyPrefix;
    for (std::size_t i = 0; i < chunk.size(); ++i) {
        key.append(key.empty() ? 0 : 1, separator);
        key += std::to_string(coordinateAlong(shape.axes[i], frame, at) / (sharding ? sharding->lengths : chunk)[i]);
    }
    return folder / key;
}

StoredImage ZarrArray::stored() const {
    ImageInfo info = shape.info(encoding.voxelType());
    const auto voxelsOf = [&](const std::vector<std::int64_t>& lengths) {
        if (lengths.size() != shape.lengths.size()) {
            throw Error("its chunks and its shape have different numbers of axes");
        }
        return byteCountOf(ArrayShape{shape.axes, lengths}.info(VoxelType::UInt8));
    };
    if (voxelsOf(chunk) * encoding.bytes() > zarrChunkByteLimit) {
        throw Error("its chunks are larger than the limit of 1 GiB; store it with smaller ones");
    }
    if (sharding && (voxelsOf(sharding->lengths) / voxelsOf(chunk) > 1 << 24 ||
                     !std::ranges::equal(sharding->lengths, chunk, [](auto a, auto b) { return a % b == 0; }))) {
        throw Error("its shards are not a usable multiple of its chunks");
    }
    info.chunk = chunkSize();
    return {
        .info = info,
        .read = [array = *this](Frame frame, const Region& region,
                                const Progress& progress) { return readZarrRegion(array, frame, region, progress); },
        .wideIntegers = encoding.wideInteger()};
}

}  // namespace voxlens
