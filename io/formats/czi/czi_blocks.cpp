#include "io/formats/czi/czi_blocks.h"

#include <zstd.h>

#include <map>

#include "io/formats/czi/jpeg_xr_messages.h"
#include "io/formats/scene_choice.h"
#include "io/storage/array_reader.h"

namespace voxlens {
namespace {

enum CziCompression { CziPlain = 0, CziJpegXr = 4, CziZstd = 5, CziZstdWithHeader = 6 };

constexpr std::int64_t cziBlockByteLimit = std::int64_t{1} << 31;

void takeCziPixelType(int code, CziBlock& block) {
    using enum Scalar;
    static const std::map<int, std::pair<Scalar, int>> types{{0, {UInt8, 1}}, {1, {UInt16, 1}}, {2, {Float32, 1}},
                                                             {3, {UInt8, 3}}, {4, {UInt16, 3}}, {8, {Float32, 3}},
                                                             {9, {UInt8, 4}}, {12, {Int32, 1}}, {13, {Float64, 1}}};
    const auto found = types.find(code);
    if (found == types.end()) {
        throw Error("CZI pixels of type " + std::to_string(code) + " cannot be read; export the image from ZEN");
    }
    std::tie(block.scalar, block.samples) = found->second;
}

/// Dimensions are listed with the fastest first.
void takeCziDimension(Record& directory, CziBlock& block) {
    const char letter = directory.nextBytes(4).front();
    const auto start = directory.next<std::int32_t>();
    const auto size = directory.next<std::int32_t>();
    directory.skip(4);
    const auto statedStored = directory.next<std::int32_t>();
    if (letter == 'M') {
        block.layer = start;
        return;
    }
    const std::int32_t stored = statedStored > 0 && (letter == 'X' || letter == 'Y') ? statedStored : size;
    requireSound(size > 0 && std::abs(std::int64_t{start}) < 1 << 30);
    if (letter >= 'X' && letter <= 'Z') {
        block.box = block.box.slab(letter - 'X', start, size);
        block.stored[letter - 'X'] = stored;
        block.strides.space[letter - 'X'] = block.bytes;
    } else if (letter == 'C' || letter == 'T') {
        (letter == 'C' ? block.first.channel : block.first.time) = start;
        (letter == 'C' ? block.channels : block.times) = size;
        (letter == 'C' ? block.strides.channel : block.strides.time) = block.bytes;
    } else if (const std::size_t axis = CziBlock::sceneAxes.find(letter); axis != std::string_view::npos && size == 1) {
        block.scene.at(axis) = start;
    } else if (size > 1 || start != 0) {
        throw Error("its blocks extend along a dimension that cannot be read; " + conversionAdvice(".czi"));
    }
    block.bytes *= stored;
    requireSound(block.bytes <= cziBlockByteLimit && size < 1 << 30);
}

/// All the low bytes of 16-bit samples come first, then the high ones.
std::shared_ptr<std::byte> withByteHalvesJoined(const std::byte* halves, std::int64_t bytes) {
    std::shared_ptr<std::byte> joined = allocateVoxelMemory(bytes);
    for (std::int64_t i = 0; i < bytes / 2; ++i) {
        joined.get()[2 * i] = halves[i];
        joined.get()[2 * i + 1] = halves[bytes / 2 + i];
    }
    return joined;
}

}  // namespace

Record cziSegment(const Record& file, std::int64_t position, std::string_view id) {
    requireSound(file.textAt(position, 16) == id);
    return file.from(position + 32);
}

std::vector<CziBlock> cziDirectory(const Record& file, std::int64_t position) {
    Record directory = cziSegment(file, position, "ZISRAWDIRECTORY");
    const std::int64_t count = directory.nextCount<std::int32_t>();
    directory.skip(124);
    std::vector<CziBlock> blocks;
    while (std::ssize(blocks) < count) {
        CziBlock& block = blocks.emplace_back();
        requireSound(directory.nextBytes(2) == "DV");
        takeCziPixelType(directory.next<std::int32_t>(), block);
        block.position = directory.nextCount<std::int64_t>();
        if (directory.next<std::int32_t>() != 0) {
            throw Error("a CZI image in several files cannot be read; save it from ZEN as one file");
        }
        block.compression = directory.next<std::int32_t>();
        directory.skip(6);
        block.bytes = block.samples * Encoding{block.scalar}.bytes();
        for (std::int64_t left = directory.nextCount<std::int32_t>(); left > 0; --left) {
            takeCziDimension(directory, block);
        }
        if (block.compression != CziPlain && (block.compression < CziJpegXr || block.compression > CziZstdWithHeader)) {
            throw Error("CZI compression " + std::to_string(block.compression) +
                        " (JPEG, LZW or a camera's own) cannot be read; " + conversionAdvice(".czi"));
        }
        requireSound(block.position + (block.compression == CziPlain ? block.bytes : 0) < file.size());
    }
    return blocks;
}

Volume CziPixels::read(const CziBlock& block, Frame frame, int sample, const Region& region, const Progress& progress) {
    const Record segment = cziSegment(Record(bytes_), block.position, "ZISRAWSUBBLOCK");
    const std::int64_t header = std::max<std::int64_t>(256, 48 + 20 * segment.countAt<std::int32_t>(44));
    const Record data = segment.part(header + segment.countAt<std::int32_t>(0), segment.countAt<std::int64_t>(8));
    const Encoding encoding{block.scalar};
    const std::int64_t first = block.strides.offsetOf(frame, region.start) +
                               (block.samples > 1 && sample < 3 ? 2 - sample : sample) * encoding.bytes();
    // Some writers label plain pixels as JPEG XR.
    const bool mislabelled = block.compression == CziJpegXr && data.size() == block.bytes &&
                             !data.textAt(0, std::min<std::int64_t>(4, data.size())).starts_with("II\xBC");
    if (block.compression == CziPlain || mislabelled) {
        requireSound(data.size() >= block.bytes && data.size() < 2 * block.bytes + 1024);
        return readStrided(bytes_, data.start() + first, block.strides.space, encoding, region.size);
    }
    const std::shared_ptr<std::byte> pixels = decoded(block, data, progress);
    Volume volume(encoding.voxelType(), region.size);
    decodeBox(pixels.get() + first, block.strides.space, encoding, volume, Region::whole(region.size));
    return volume;
}

std::shared_ptr<std::byte> CziPixels::decoded(const CziBlock& block, const Record& data, const Progress& progress) {
    requireSound(data.size() < 2 * block.bytes + 4096);
    const std::int64_t header = block.compression == CziZstdWithHeader ? data.at<std::uint8_t>(0) : 0;
    std::string coded(data.from(header).size(), '\0');
    bytes_->read(data.start() + header, coded.data(), std::ssize(coded));
    std::shared_ptr<std::byte> pixels = allocateVoxelMemory(block.bytes);
    const std::int64_t sampleBytes = Encoding{block.scalar}.bytes();
    if (block.compression == CziJpegXr) {
        requireSound(block.stored[0] * block.stored[1] * block.samples * sampleBytes == block.bytes);
        const JpegXrRequest request{std::ssize(coded), static_cast<std::int32_t>(block.stored[0]),
                                    static_cast<std::int32_t>(block.stored[1]), block.samples,
                                    static_cast<std::int32_t>(sampleBytes)};
        jpegXr_.use([&](const HelperProcess& helper) {
            helper.send(&request, sizeof request);
            helper.send(coded.data(), request.codedBytes);
            helper.receive(pixels.get(), block.bytes, block.bytes, progress);
        });
        return pixels;
    }
    requireSound(ZSTD_decompress(pixels.get(), block.bytes, coded.data(), coded.size()) ==
                 static_cast<std::size_t>(block.bytes));
    const bool inHalves = header >= 3 && data.at<std::uint8_t>(1) == 1 && (data.at<std::uint8_t>(2) & 1) != 0;
    return inHalves && sampleBytes == 2 ? withByteHalvesJoined(pixels.get(), block.bytes) : pixels;
}

}  // namespace voxlens
