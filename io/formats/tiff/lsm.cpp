// Zeiss LSM: a directory for each slice, with the channels as planes, and after each a thumbnail. It breaks TIFF's
// rules for the bits of two channels, the lengths of compressed strips and offsets past 4 GiB, so libtiff only unpacks.

#include <tiff.h>

#include <set>

#include "io/formats/format_table.h"
#include "io/formats/scene_choice.h"
#include "io/formats/tiff/tiff_dialects.h"
#include "io/storage/array_reader.h"
#include "io/storage/calibration.h"
#include "io/storage/recoding.h"

namespace voxlens {
namespace {

/// Where each channel of each slice starts, and how all are stored.
struct LsmPlanes {
    explicit LsmPlanes(const TiffDirectory& first)
        : size{first.number(TIFFTAG_IMAGEWIDTH, 0), first.number(TIFFTAG_IMAGELENGTH, 0), 1},
          compression(first.number(TIFFTAG_COMPRESSION, COMPRESSION_NONE)),
          predictor(first.number(TIFFTAG_PREDICTOR, PREDICTOR_NONE)) {
        const std::int64_t samples = first.number(TIFFTAG_SAMPLESPERPIXEL, 1);
        std::vector<std::int64_t> bits = first.numbers(TIFFTAG_BITSPERSAMPLE);
        if (bits.size() == 2 &&
            !std::ranges::all_of(bits, [](auto each) { return each == 8 || each == 16 || each == 32; })) {
            const Record misplaced = first.target(TIFFTAG_BITSPERSAMPLE);
            bits = {misplaced.at<std::uint16_t>(0), misplaced.at<std::uint16_t>(2)};
        }
        requireSound(samples >= 1 && samples <= 1024);
        bits.resize(samples, bits.front());
        for (const std::int64_t each : bits) {
            requireSound(each == 8 || each == 16 || each == 32);
            types.push_back(each == 8 ? VoxelType::UInt8 : each == 16 ? VoxelType::UInt16 : VoxelType::Float32);
        }
        if (samples > 1 && first.number(TIFFTAG_PLANARCONFIG, PLANARCONFIG_SEPARATE) != PLANARCONFIG_SEPARATE) {
            throw Error("this LSM file's channels are interleaved; " + conversionAdvice(".lsm"));
        }
        std::set<std::int64_t> seen;  // Directories may form a ring.
        for (std::optional<TiffDirectory> page = first; page; page = page->next()) {
            requireSound(seen.insert(page->nextPosition()).second);
            if (page->number(TIFFTAG_SUBFILETYPE, 0) == 0) {
                takeStrips(page->numbers(TIFFTAG_STRIPOFFSETS));
            }
        }
    }

    void takeStrips(const std::vector<std::int64_t>& offsets) {
        const std::size_t each = offsets.size() / types.size();
        if (each > 1 && compression != COMPRESSION_NONE) {
            throw Error("this LSM file's planes are compressed in several strips; " + conversionAdvice(".lsm"));
        }
        requireSound(each > 0 && std::ssize(starts) < imageSideLimit);
        for (std::size_t channel = 0; channel < types.size(); ++channel) {
            starts.push_back(offsets[channel * each]);
        }
    }

    /// The offsets keep only 32 bits. Positions take turns in the file, though their directories do not.
    void unwrap(std::int64_t positions, std::int64_t times) {
        const std::int64_t stack = std::ssize(starts) / positions / times;
        std::int64_t before = 0;
        for (const Region& place : tilesOf(Region::whole({positions, times, 1}), {1, 1, 1})) {
            for (std::int64_t& start :
                 std::span(starts).subspan((place.start[0] * times + place.start[1]) * stack, stack)) {
                before = start = before + ((start - before) & UINT32_MAX);
            }
        }
    }

    Volume read(const BytesPtr& bytes, std::int64_t plane, int channel, const Region& region) const {
        const std::int64_t start = starts.at(plane * types.size() + channel);
        const VoxelType type = types[channel];
        if (compression == COMPRESSION_NONE) {
            return storedArray(bytes, start, {"yx", {size[1], size[0]}}, {scalarOf(type)}).read({}, region, {});
        }
        const std::string strip = bytes->text(start, 2 * productOf(size) * bytesOf(type) + 1024);
        TiffFile alone(bytesInMemory(tiffOfStrip(size, type, compression, predictor, strip)));
        return alone.read(alone.pages().front(), 0, region);
    }

    Index3 size;
    std::int64_t compression;
    std::int64_t predictor;
    std::vector<VoxelType> types;
    std::vector<std::int64_t> starts;
};

std::vector<Channel> lsmChannels(const Record& block, int count) {
    std::vector<Channel> channels(count);
    Record colours = block.from(block.countAt<std::int32_t>(12));
    Record names = block.part(0, block.countAt<std::int32_t>(0)).from(block.countAt<std::int32_t>(16));
    for (int index = 0; index < count; ++index) {
        if (index < block.at<std::int32_t>(4)) {
            channels[index].colour = __builtin_bswap32(colours.next<std::uint32_t>()) >> 8;
        }
        if (index < block.at<std::int32_t>(8) && names.left() > 4) {
            const std::int64_t length = names.nextCount<std::uint32_t>();
            channels[index].name = textOfLatin1(names.nextBytes(std::min(length, names.left())));
        }
    }
    return channels;
}

void takeLsmAcquisition(const Record& file, const Record& about, StoredImage& stored) {
    if (const std::int64_t block = about.countAt<std::uint32_t>(108); block != 0) {
        stored.info.acquisition.channels = lsmChannels(file.from(block), stored.info.channels);
    }
    std::vector<double> stamps;
    if (const std::int64_t block = about.countAt<std::uint32_t>(132); block != 0) {
        Record list = file.from(block + 4);
        stamps.resize(std::min<std::int64_t>(list.nextCount<std::int32_t>(), stored.info.times));
        std::ranges::generate(stamps, [&] { return list.next<double>(); });
    }
    setTimeStep(stored, stamps, about.at<double>(112));
}

}  // namespace

StoredImage readLsm(const ReadJob& job, const TiffDirectory& first) {
    const Record whole = first.target(lsmTag);
    const Record about = whole.part(0, whole.countAt<std::int32_t>(4));
    const auto length = [&](std::int64_t offset) {
        return std::max(offset + 4 <= about.size() ? about.at<std::int32_t>(offset) : 1, 1);
    };
    LsmPlanes planes(first);
    // The rows of a line scan's pages run along z or time.
    const int scan = about.at<std::uint16_t>(88);
    const bool alongZ = scan == 1 || scan == 4 || scan == 8 || scan == 9;
    const bool alongTime = scan == 2 || scan == 5 || scan == 10;
    const std::int64_t depth = alongZ ? 1 : length(16);
    const std::int64_t times = alongTime ? 1 : length(24);
    const ImageInfo pages =
        ArrayShape{"xyzct", {planes.size[0], planes.size[1], depth, std::ssize(planes.types), times}}.info(
            std::ranges::max(planes.types));
    const std::int64_t positions = std::int64_t{length(264)} * length(268);
    const std::int64_t present = std::ssize(planes.starts) / pages.channels;
    if (positions > sceneLimit || present / positions / times != depth || present % (positions * times) != 0) {
        throw Error("its " + std::to_string(present) +
                    " planes are not those that its header describes; if the scan was "
                    "stopped early, " +
                    conversionAdvice(".lsm"));
    }
    if (job.bytes->size() > UINT32_MAX) {
        planes.unwrap(positions, times);
    }
    requireSound(byteCountOf(pages) / 4 <= job.bytes->size() * (planes.compression == COMPRESSION_NONE ? 1 : 4096));
    StoredImage stored{pages, {}};
    stored.info.chunk = planes.compression == COMPRESSION_NONE ? pages.chunk : planes.size;
    if (alongZ) {
        stored.info.size = {pages.size[0], 1, pages.size[1]};
        stored.info.chunk = {1, 1, 1};
    }
    const std::vector<Scene> scenes(positions, {"", describeShape(stored.info)});
    const auto position = static_cast<std::int64_t>(chosenScene(scenes, job.options.part));
    stored.read = readByPlanes(pages.type, [=, bytes = job.bytes](Frame frame, const Region& region) {
        const std::int64_t plane = (position * times + frame.time) * depth + (alongZ ? 0 : region.start[2]);
        const Region box = (alongZ ? region.slab(1, region.start[2]) : region).slab(2, 0);
        return widened(planes.read(bytes, plane, frame.channel, box), pages.type);
    });
    if (alongTime) {
        stored.warnings.emplace_back("this is a line scan: its rows are time points, so y is no length");
    }
    setSpacingInMetres(stored, {about.at<double>(40), about.at<double>(48), about.at<double>(56)});
    takeLsmAcquisition(first.file(), about, stored);
    return stored;
}

Format lsmFormat() {
    return {
        .name = "Zeiss LSM", .extensions = {".lsm"}, .read = tiffFormat().read, .recognises = tiffFormat().recognises};
}

}  // namespace voxlens
