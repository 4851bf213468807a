#include <charconv>
#include <cmath>

#include "compute/image/text.h"
#include "io/formats/format_table.h"
#include "io/formats/header_text.h"
#include "io/storage/array_reader.h"

namespace voxlens {
namespace {

/// The first run such as "256x256x128" in a name.
std::optional<Index3> sizeInName(std::string_view name) {
    const char* const end = name.data() + name.size();
    for (const char* at = name.data(); at != end; ++at) {
        Index3 size{1, 1, 1};
        int count = 0;
        for (const char* next = at; count < 3;) {
            std::uint32_t length = 0;
            next = std::from_chars(next, end, length).ptr;
            if (length == 0 || length > 1'000'000) {
                break;
            }
            size[count++] = length;
            if (next == end || *next++ != 'x') {
                break;
            }
        }
        if (count >= 2) {
            return size;
        }
    }
    return std::nullopt;
}

std::optional<VoxelType> typeInName(std::string_view name) {
    using enum VoxelType;
    static const std::map<std::string_view, VoxelType> spellings{
        {"u8", UInt8},      {"uchar", UInt8},   {"8bit", UInt8},  {"u16", UInt16},    {"ushort", UInt16},
        {"16bit", UInt16},  {"i16", Int16},     {"s16", Int16},   {"short", Int16},   {"f32", Float32},
        {"float", Float32}, {"32bit", Float32}, {"f64", Float64}, {"double", Float64}};
    for (const std::string_view word : wordsOf(name, "_-. ")) {
        if (const auto type = voxelTypeNamed(word)) {
            return type;
        }
        if (const auto found = spellings.find(word); found != spellings.end()) {
            return found->second;
        }
    }
    return std::nullopt;
}

/// A cube or a square of exactly so many voxels.
std::optional<Index3> regularSizeOf(std::int64_t voxels) {
    if (const std::int64_t side = std::llround(std::cbrt(voxels)); side * side * side == voxels) {
        return Index3{side, side, side};
    }
    const std::int64_t side = std::llround(std::sqrt(voxels));
    return side * side == voxels ? std::optional(Index3{side, side, 1}) : std::nullopt;
}

RawLayout guessRawLayout(const std::string& name, std::int64_t bytes) {
    const auto words = wordsOf(name, "_-. ");
    const auto namedSize = sizeInName(name);
    const auto namedType = typeInName(name);
    RawLayout guess{.bigEndian = std::ranges::count(words, "be") + std::ranges::count(words, "bigendian") > 0};
    const auto types = namedType
                           ? std::vector{*namedType}
                           : std::vector{VoxelType::UInt8, VoxelType::UInt16, VoxelType::Float32, VoxelType::Float64};
    guess.type = types.front();
    if (namedSize) {
        guess.size = *namedSize;
        for (const VoxelType type : types) {
            const bool fits = productOf(guess.size) * bytesOf(type) <= bytes;
            guess.type = fits && bytes < productOf(guess.size) * 9 ? type : guess.type;
        }
        const std::int64_t used = productOf(guess.size) * bytesOf(guess.type);
        if (guess.size[2] == 1 && bytes % used == 0) {
            guess.size[2] = bytes / used;
        }
        guess.offset = std::max<std::int64_t>(bytes - productOf(guess.size) * bytesOf(guess.type), 0);
        return guess;
    }
    for (const VoxelType type : types) {
        if (const auto size = bytes % bytesOf(type) == 0 ? regularSizeOf(bytes / bytesOf(type)) : std::nullopt) {
            return {*size, type, guess.bigEndian};
        }
    }
    const auto side = std::max<std::int64_t>(static_cast<std::int64_t>(std::cbrt(bytes / bytesOf(guess.type))), 1);
    guess.size = {side, side, side};
    return guess;
}

StoredImage readRaw(const ReadJob& job) {
    if (!job.options.raw) {
        throw RawLayoutNeeded("the file has no header, so its size and voxel type must be given",
                              guessRawLayout(lowerCase(job.path.filename().string()), job.bytes->size()));
    }
    const RawLayout& layout = *job.options.raw;
    StoredImage stored =
        storedArray(job.bytes, layout.offset, {"zyx", {layout.size[2], layout.size[1], layout.size[0]}},
                    {scalarOf(layout.type), layout.bigEndian});
    if (const std::int64_t left = job.bytes->size() - layout.offset - byteCountOf(stored.info); left > 0) {
        stored.warnings.push_back(std::to_string(left) +
                                  " bytes at the end of the file are not used; check the size and type");
    }
    return stored;
}

void writeRaw(const WriteJob& job) {
    writeArrayFile(job, job.path, "", "tczyx");
    job.warnings.push_back("a raw file has no header; it holds " + describeShape(job.image.info()) + ", little-endian");
}

}  // namespace

Format rawFormat() {
    return {.name = "Raw",
            .extensions = {".raw", ".bin", ".vol", ".dat"},
            .read = readRaw,
            .write = writeRaw,
            .keeps = Keeps::Nothing,
            .embedsNote = false};
}

}  // namespace voxlens
