#include <bit>
#include <cmath>

#include "compute/image/text.h"
#include "io/formats/format_table.h"
#include "io/storage/array_reader.h"
#include "io/storage/placement.h"

namespace voxlens {
namespace {

/// As MRC2014 defines it. Lengths are in ångströms.
struct MrcHeader {
    std::array<std::int32_t, 3> size;  ///< Columns, rows, sections.
    std::int32_t mode;
    std::array<std::int32_t, 3> start;
    std::array<std::int32_t, 3> sampling;  ///< Along the world's x, y and z, as are `cell` and `origin`.
    std::array<float, 3> cell;
    std::array<float, 3> angles;
    std::array<std::int32_t, 3> worldAxis;  ///< Of columns, rows and sections, from 1.
    float min;
    float max;
    float mean;
    std::int32_t spaceGroup;
    std::int32_t extendedBytes;
    std::array<std::int32_t, 3> unused;
    std::int32_t version;
    std::array<std::int32_t, 10> unused2;
    std::int32_t imodStamp;
    std::int32_t imodFlags;
    std::array<std::int32_t, 9> unused3;
    std::array<float, 3> origin;
    std::array<char, 8> mapAndStamp;
    float deviation;
    std::int32_t labelCount;
    std::array<char, 800> labels;
};
static_assert(sizeof(MrcHeader) == 1024);

constexpr std::array<std::pair<int, Scalar>, 5> mrcModes{
    {{0, Scalar::Int8}, {1, Scalar::Int16}, {2, Scalar::Float32}, {6, Scalar::UInt16}, {12, Scalar::Float16}}};
constexpr int mrcVolumeStack = 401;

/// Before the year 2000 a header had no mark, and the origin lay there instead, as z, x and y.
std::array<float, 3> mrcOrigin(const MrcHeader& header, std::string_view mark) {
    const auto old = std::bit_cast<std::array<float, 2>>(header.mapAndStamp);
    const bool marked = mark.starts_with("MAP") || (mark[4] == 0x44 && mark[6] == 0) || mark.substr(4, 2) == "\x11\x11";
    const bool blank = old[0] == 0 && old[1] == 0;  // A script has filled in the newer fields only.
    return marked || blank ? header.origin : std::array{old[1], header.deviation, old[0]};
}

/// Bytes are signed since MRC2014, and were mostly unsigned before.
bool hasUnsignedMrcBytes(const MrcHeader& header, std::vector<std::string>& warnings) {
    constexpr std::int32_t imod = 1146047817;
    const bool ranged = header.min < header.max;
    if (header.imodStamp == imod) {
        return (header.imodFlags & 1) == 0;
    }
    if (!ranged && header.version / 10000 != 2) {
        warnings.emplace_back("the header does not say whether its bytes are signed; they are taken as signed");
    }
    return ranged && header.min >= 0 && header.max > 127;
}

Geometry mrcGeometry(const MrcHeader& header, std::vector<std::string>& warnings) {
    std::array axes = header.worldAxis;
    if (!std::ranges::is_permutation(axes, std::array{1, 2, 3})) {
        axes = {1, 2, 3};
    }
    Geometry geometry;
    geometry.direction = {};
    const bool hasOrigin = header.origin != std::array<float, 3>{};
    for (int axis = 0; axis < 3; ++axis) {
        const int world = axes[axis] - 1;
        if (header.cell[world] > 0 && header.sampling[world] > 0) {
            geometry.spacing[axis] = static_cast<double>(header.cell[world]) / header.sampling[world];
            geometry.unit = Unit::Angstrom;
        }
        geometry.direction[world * 3 + axis] = 1;
        geometry.origin[world] = hasOrigin ? header.origin[world] : header.start[axis] * geometry.spacing[axis];
    }
    if (std::ranges::any_of(header.angles, [](float angle) { return angle != 0 && std::abs(angle - 90) > 0.01; })) {
        warnings.emplace_back("the cell's angles are not right angles; it is shown as if they were");
    }
    return geometry;
}

StoredImage readMrc(const ReadJob& job) {
    std::array<std::uint32_t, 256> words{};
    const BytesPtr bytes = unzippedIfGzip(job.bytes);
    bytes->read(0, words.data(), sizeof words);
    // Old files have no machine stamp, but the mode and the first axis are small numbers in the right byte order.
    const bool bigEndian = words[3] > 0xffff || (words[16] > 0xffff && __builtin_bswap32(words[16]) <= 3);
    for (std::uint32_t& word : words) {
        word = bigEndian ? __builtin_bswap32(word) : word;
    }
    auto header = std::bit_cast<MrcHeader>(words);
    header.origin = mrcOrigin(header, bytes->text(offsetof(MrcHeader, mapAndStamp), 8));
    const auto* mode = std::ranges::find(mrcModes, header.mode, &std::pair<int, Scalar>::first);
    if (header.mode < 0 || header.mode > 0xff) {
        throw Error("the file does not start with an MRC header; it is corrupt or of another format");
    }
    if (mode == mrcModes.end()) {
        throw Error("MRC mode " + std::to_string(header.mode) + " cannot be read; use mode 0, 1, 2, 6 or 12");
    }
    std::vector<std::string> warnings;
    const bool unsignedBytes = header.mode == 0 && hasUnsignedMrcBytes(header, warnings);
    const bool stack =
        header.spaceGroup >= mrcVolumeStack && header.sampling[2] > 0 && header.size[2] % header.sampling[2] == 0;
    const std::int32_t times = stack ? header.size[2] / header.sampling[2] : 1;
    const ArrayShape shape{"tzyx",
                           {times, stack ? header.sampling[2] : header.size[2], header.size[1], header.size[0]}};
    if (header.extendedBytes < 0) {
        throw Error("the length of its extended header is negative; the file is corrupt");
    }
    StoredImage stored = storedArray(bytes, std::int64_t{sizeof header} + header.extendedBytes, shape,
                                     {unsignedBytes ? Scalar::UInt8 : mode->second, bigEndian});
    stored.warnings = warnings;
    stored.unitAssumed = true;
    stored.info.geometry = mrcGeometry(header, stored.warnings);
    stored.depthUnknown = header.cell[2] <= 0 || header.sampling[2] <= 0;
    return stored;
}

/// The figures that the header repeats, which viewers set their contrast from.
struct MrcSummary {
    double min = INFINITY;
    double max = -INFINITY;
    double count = 0;
    double first = 0;  ///< Sums are of the differences from it, which keeps the deviation accurate.
    double sum = 0;
    double squares = 0;

    void add(const Volume& block) {
        withVoxelType(block.type(), [&]<class T>(T) {
            for (const double value : block.values<T>()) {
                if (std::isfinite(value)) {
                    first = count++ == 0 ? value : first;
                    min = std::min(min, value);
                    max = std::max(max, value);
                    sum += value - first;
                    squares += (value - first) * (value - first);
                }
            }
        });
    }
};

/// Crystallographers' programs place a map by the index of its first voxel, and ignore the origin.
void placeByStartIndices(MrcHeader& header, const Geometry& geometry, std::vector<std::string>& warnings) {
    std::array<std::int32_t, 3> start{};
    for (int axis = 0; axis < 3; ++axis) {
        const double index = geometry.origin[header.worldAxis[axis] - 1] / geometry.spacing[axis];
        if (!(std::abs(index) < 1e9) || std::abs(index - std::round(index)) > 1e-5 * (1 + std::abs(index))) {
            warnings.emplace_back(
                "the origin is no whole number of voxels, so it is in MRC's field, which CCP4 ignores");
            return;
        }
        start[axis] = static_cast<std::int32_t>(std::lround(index));
    }
    header.start = start;
    header.origin = {};
}

void writeMrc(const WriteJob& job) {
    const ImageInfo& info = job.image.info();
    if (info.size[2] * info.times > INT32_MAX) {
        throw Error("MRC cannot hold so many sections; use .zarr");
    }
    const auto sink = createFile(job.path);
    MrcSummary summary;
    writeArray(job, *sink, sizeof(MrcHeader), "tzyx", [&](const Volume& block) { summary.add(block); });

    const Geometry geometry = info.geometry.inUnit(Unit::Angstrom);
    const bool calibrated = info.geometry.unit != Unit::None || geometry.spacing != Geometry{}.spacing;
    MrcHeader header{};
    for (int axis = 0; axis < 3; ++axis) {
        header.size[axis] = header.sampling[axis] = info.size[axis];
        header.cell[axis] = calibrated ? geometry.spacing[axis] * header.size[axis] : 0;
        header.angles[axis] = 90;
        header.worldAxis[axis] = axis + 1;
        header.origin[axis] = geometry.origin[axis];
    }
    // MRC can say that the voxel axes are the world's in another order, but no other rotation.
    if (info.times == 1 && std::ranges::count(geometry.direction, 1.0) == 3) {
        for (int cell = 0; cell < 9; ++cell) {
            if (geometry.direction[cell] == 1) {
                header.worldAxis[cell % 3] = cell / 3 + 1;
                header.sampling[cell / 3] = info.size[cell % 3];
                header.cell[cell / 3] = calibrated ? geometry.spacing[cell % 3] * header.size[cell % 3] : 0;
            }
        }
    }
    if (const std::string extension = lowerCase(extensionOf(job.path)); extension == ".ccp4" || extension == ".map") {
        placeByStartIndices(header, geometry, job.warnings);
    }
    header.size[2] *= info.times;
    header.mode = std::ranges::find(mrcModes, scalarOf(info.type), &std::pair<int, Scalar>::second)->first;
    header.spaceGroup = info.times > 1 ? mrcVolumeStack : static_cast<int>(info.size[2] > 1);
    if (summary.count > 0) {
        const double offset = summary.sum / summary.count;
        header.min = summary.min;
        header.max = summary.max;
        header.mean = summary.first + offset;
        header.deviation = std::sqrt(std::max(summary.squares / summary.count - offset * offset, 0.0));
    }
    header.version = 20140;
    header.mapAndStamp = {'M', 'A', 'P', ' ', 0x44, 0x44, 0, 0};
    header.labelCount = 1;
    std::ranges::copy(std::string_view("Voxlens " VOXLENS_VERSION), header.labels.begin());
    sink->write(0, &header, sizeof header);
    sink->finish();
}

}  // namespace

Format mrcFormat() {
    return {.name = "MRC",
            .extensions = {".mrc", ".map", ".rec", ".mrcs", ".st", ".ccp4", ".map.gz", ".mrc.gz", ".ccp4.gz"},
            .read = readMrc,
            .write = writeMrc,
            .recognises =
                [](std::string_view head) {
                    return head.size() >= 1024 && head.substr(208, 4) == "MAP " && head[214] == 0;
                },
            .keeps = Keeps::Position,
            .types = {VoxelType::UInt16, VoxelType::Int16, VoxelType::Int8, VoxelType::Float32},
            .channelCounts = {1},
            .embedsNote = false,
            .readOnlyExtensions = {".map.gz", ".mrc.gz", ".ccp4.gz"}};
}

}  // namespace voxlens
