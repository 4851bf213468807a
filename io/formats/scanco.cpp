// Scanco's ISQ, as reconstructed, and AIM, as evaluated. The values are those stored, not densities.

#include <cmath>
#include <cstring>
#include <map>

#include "io/formats/format_table.h"
#include "io/storage/array_reader.h"
#include "io/storage/calibration.h"
#include "io/storage/record.h"

namespace voxlens {
namespace {

constexpr std::string_view isqMagic = "CTDATA-HEADER_V1";
constexpr std::string_view wideAimMagic = "AIMDATA_V030";

ArrayShape scancoShape(const Index3& size) {
    return {"zyx", {size[2], size[1], size[0]}};
}

StoredImage readIsq(const ReadJob& job) {
    const Record header = Record(job.bytes).part(0, 512);
    requireSound(header.bytesAt(0, 16) == isqMagic);
    if (header.at<std::int32_t>(16) != 3) {
        throw Error("this Scanco file holds projections or a scout view, not slices; reconstruct it to an ISQ first");
    }
    Index3 size{};
    Vector3 spacing{};
    for (int axis = 0; axis < 3; ++axis) {
        size[axis] = header.at<std::int32_t>(44 + 4 * axis);
        spacing[axis] =
            header.at<std::int32_t>(56 + 4 * axis) / (1000 * std::max(1.0, static_cast<double>(size[axis])));
    }
    StoredImage stored =
        storedArray(job.bytes, 512 * (1 + header.countAt<std::int32_t>(508)), scancoShape(size), {Scalar::Int16});
    setSpacing(stored, spacing, Unit::Millimetre);
    return stored;
}

float valueOfVax(std::uint32_t bits) {
    const std::uint32_t ordered = std::rotl(bits, 16);
    const auto exponent = static_cast<int>(ordered >> 23 & 0xff);
    const float size = std::ldexp(static_cast<float>((ordered & 0x7fffff) | 0x800000), exponent - 152);
    return exponent == 0 ? 0 : ordered >> 31 != 0 ? -size : size;
}

struct AimHeader {
    explicit AimHeader(const Record& file) : wide(file.bytesAt(0, 12) == wideAimMagic), data(file) {
        const std::int64_t word = wide ? 8 : 4;
        const auto wordAt = [&](const Record& record, std::int64_t offset) -> std::int64_t {
            return wide ? std::clamp<std::int64_t>(record.at<std::int64_t>(offset), -(1LL << 53), 1LL << 53)
                        : record.at<std::int32_t>(offset);
        };
        Record blocks = file.from(wide ? 16 : 0);
        const Record lengths = blocks.nextPart(wordAt(blocks, 0));
        const Record fields = blocks.nextPart(wordAt(lengths, word));
        blocks.skip(wordAt(lengths, 2 * word));  // The log.
        data = blocks.from(blocks.position());
        if (fields.size() != (wide ? 224 : 140)) {
            throw Error("only AIM files of versions 020 and 030 can be read; write it again with a current IPL");
        }
        type = fields.at<std::int32_t>(wide ? 12 : 20);
        for (std::int64_t axis = 0, first = wide ? 16 : 24; axis < 3; ++axis) {
            position[axis] = wordAt(fields, first + axis * word);
            size[axis] = wordAt(fields, first + (3 + axis) * word);
            rim[axis] = wordAt(fields, first + (6 + axis) * word);
            spacing[axis] = wide ? static_cast<double>(wordAt(fields, 184 + 8 * axis)) / 1e6
                                 : valueOfVax(fields.at<std::uint32_t>(108 + 4 * axis));
        }
    }

    bool wide;
    Record data;
    int type = 0;
    Index3 position{};
    Index3 size{};
    Index3 rim{};
    Vector3 spacing{};
};

/// A place in run-length coded voxels: pairs of a value and a length, or lengths of two values in turn.
class AimRuns {
public:
    AimRuns(const std::shared_ptr<const std::string>& coded, bool binary)
        : coded_(coded), binary_(binary), at_(binary ? 2 : 0) {}

    /// Moves on by `count` voxels, and writes them unless `into` is null.
    void take(std::int64_t count, std::byte* into) {
        while (count > 0) {
            if (left_ == 0) {
                startRun();
            }
            const std::int64_t taken = std::min(left_, count);
            if (into != nullptr) {
                into = std::fill_n(into, taken, static_cast<std::byte>(value_));
            }
            left_ -= taken;
            count -= taken;
        }
    }

private:
    void startRun() {
        requireSound(at_ + (binary_ ? 1 : 2) <= coded_->size());
        value_ = (*coded_)[binary_ ? turn_ : at_++];
        left_ = static_cast<std::uint8_t>((*coded_)[at_++]);
        if (binary_ && left_ == 255) {  // The same value goes on.
            left_ = 254;
        } else {
            turn_ = 1 - turn_;
        }
    }

    std::shared_ptr<const std::string> coded_;
    bool binary_;
    std::size_t at_;
    std::size_t turn_ = 0;
    std::int64_t left_ = 0;
    char value_ = 0;
};

/// The runs leave out the rim, which is 0.
StoredImage storedAimRuns(const BytesPtr& bytes, const AimHeader& header, bool binary) {
    const ImageInfo info = scancoShape(header.size).info(VoxelType::Int8);
    const Region inner = info.region().grown({-header.rim[0], -header.rim[1], -header.rim[2]});
    requireSound(info.region().contains(inner) && !inner.empty() && inner.voxelCount() >= productOf(info.size) / 1000);
    const Record runs = header.data.from(header.wide ? 8 : 4);
    AimRuns place(std::make_shared<const std::string>(bytes->text(runs.start(), runs.size())), binary);
    std::vector<AimRuns> planes;
    while (std::ssize(planes) < inner.size[2]) {
        planes.push_back(place);
        place.take(inner.size[0] * inner.size[1], nullptr);
    }
    const auto readPlane = [planes, inner, size = info.size](Frame /*frame*/, const Region& region) {
        Volume plane(VoxelType::Int8, {size[0], size[1], 1});
        std::memset(plane.data(), 0, plane.byteCount());
        if (const std::int64_t z = region.start[2] - inner.start[2]; z >= 0 && z < inner.size[2]) {
            AimRuns from = planes[z];
            for (std::int64_t y = inner.start[1]; y < inner.end(1); ++y) {
                from.take(inner.size[0], plane.data() + plane.indexOf({inner.start[0], y, 0}));
            }
        }
        return plane.cropped(region.slab(2, 0));
    };
    StoredImage stored{info, readByPlanes(info.type, readPlane)};
    stored.info.chunk = {info.size[0], info.size[1], 1};
    return stored;
}

/// A byte holds a cube of 2×2×2 voxels, and the value of those that are set comes last.
StoredImage storedAimBits(const BytesPtr& bytes, const AimHeader& header) {
    const ImageInfo info = scancoShape(header.size).info(VoxelType::Int8);
    const Index3 cubes{(info.size[0] + 1) / 2, (info.size[1] + 1) / 2, (info.size[2] + 1) / 2};
    const auto readPlane = [packed = storedArray(bytes, header.data.start(), scancoShape(cubes), {}).read, cubes,
                            value = header.data.at<std::byte>(productOf(cubes))](Frame /*frame*/,
                                                                                 const Region& region) {
        const std::int64_t z = region.start[2];
        const Volume layer = packed({}, Region::whole(cubes).slab(2, z / 2), {});
        Volume plane(VoxelType::Int8, region.size);
        std::byte* into = plane.data();
        for (std::int64_t y = region.start[1]; y < region.end(1); ++y) {
            for (std::int64_t x = region.start[0]; x < region.end(0); ++x) {
                const std::uint8_t cube = layer.values<std::uint8_t>()[layer.indexOf({x / 2, y / 2, 0})];
                *into++ = (cube >> (z % 2 * 4 + y % 2 * 2 + x % 2) & 1) != 0 ? value : std::byte{};
            }
        }
        return plane;
    };
    return {info, readByPlanes(info.type, readPlane)};
}

StoredImage storedAimVoxels(const BytesPtr& bytes, const AimHeader& header) {
    enum AimType { Bits = 0x60001, ValueRuns = 0x80002, BinaryRuns = 0x150001, VaxFloat = 0x40004 };
    using enum Scalar;
    static const std::map<int, Scalar> plain{{0x10001, Int8},     {0xd0001, UInt8},   {0x160001, UInt8},
                                             {0x20002, Int16},    {0x170002, UInt16}, {0x30004, Int32},
                                             {0x1a0004, Float32}, {VaxFloat, UInt32}};
    if (header.type == ValueRuns || header.type == BinaryRuns) {
        return storedAimRuns(bytes, header, header.type == BinaryRuns);
    }
    if (header.type == Bits) {
        return storedAimBits(bytes, header);
    }
    if (!plain.contains(header.type)) {
        throw Error("AIM voxels of type " + std::to_string(header.type) +
                    " cannot be read; convert them to short in IPL");
    }
    StoredImage stored = storedArray(bytes, header.data.start(), scancoShape(header.size), {plain.at(header.type)});
    if (header.type == VaxFloat) {
        stored.info.type = VoxelType::Float32;
        stored.read = [read = stored.read](Frame frame, const Region& region, const Progress& progress) {
            Volume floats(VoxelType::Float32, region.size);
            const Volume words = read(frame, region, progress);
            std::ranges::transform(words.values<std::uint32_t>(), floats.values<float>().begin(), valueOfVax);
            return floats;
        };
    }
    return stored;
}

StoredImage readAim(const ReadJob& job) {
    const AimHeader header((Record(job.bytes)));
    StoredImage stored = storedAimVoxels(job.bytes, header);
    setSpacing(stored, header.spacing, Unit::Millimetre);
    stored.info.geometry.origin = stored.info.geometry.positionOf(pointOf(header.position));
    return stored;
}

}  // namespace

Format isqFormat() {
    return {.name = "Scanco ISQ", .extensions = {".isq"}, .read = readIsq, .recognises = [](std::string_view head) {
                return head.starts_with(isqMagic);
            }};
}

Format aimFormat() {
    return {.name = "Scanco AIM", .extensions = {".aim"}, .read = readAim, .recognises = [](std::string_view head) {
                using namespace std::string_view_literals;
                return head.starts_with(wideAimMagic) || head.starts_with("\x14\0\0\0\x8c\0\0\0"sv);
            }};
}

}  // namespace voxlens
