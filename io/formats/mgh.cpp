// FreeSurfer's MGH, and MGZ, which is the same in gzip.

#include <map>

#include "compute/image/duration.h"
#include "io/formats/format_table.h"
#include "io/storage/array_reader.h"
#include "io/storage/placement.h"
#include "io/storage/record.h"

namespace voxlens {
namespace {

constexpr std::int64_t mghHeaderBytes = 284;

/// The header places the middle of the volume, in RAS. Without that, FreeSurfer takes the slices as coronal.
Geometry mghGeometry(const Record& header, const Index3& size) {
    const bool placed = header.at<std::int16_t>(28) > 0;
    Geometry ras{.unit = Unit::Millimetre, .direction = {-1, 0, 0, 0, 0, 1, 0, -1, 0}, .oriented = placed};
    Vector3 back{};
    for (int axis = 0; axis < 3; ++axis) {
        back[axis] = -static_cast<double>(size[axis]) / 2;
        if (placed) {
            const double spacing = header.at<float>(30 + 4 * axis);
            const auto cosine = [&](int world) { return header.at<float>(42 + 12 * axis + 4 * world); };
            ras.setStep(axis, {spacing * cosine(0), spacing * cosine(1), spacing * cosine(2)});
            ras.origin[axis] = header.at<float>(78 + 4 * axis);
        }
    }
    ras.origin = ras.positionOf(back);
    return mirrored(ras);
}

StoredImage readMgh(const ReadJob& job) {
    using enum Scalar;
    static const std::map<int, Scalar> types{{0, UInt8}, {1, Int32}, {3, Float32}, {4, Int16}, {10, UInt16}};
    const BytesPtr bytes = unzippedIfGzip(job.bytes);
    const Record header = Record(bytes, std::endian::big).part(0, mghHeaderBytes);
    const auto field = [&](int index) { return header.at<std::int32_t>(std::int64_t{4} * index); };
    if ((field(0) & 0xff) != 1 || !types.contains(field(5))) {
        throw Error("the file does not start with an MGH header; it is corrupt or of another format");
    }
    const ArrayShape shape{"tzyx", {field(4), field(3), field(2), field(1)}};
    StoredImage stored = storedArray(bytes, mghHeaderBytes, shape, {types.at(field(5)), true});
    stored.info.geometry = mghGeometry(header, stored.info.size);
    if (!stored.info.geometry.oriented) {
        stored.warnings.emplace_back("the file gives no placement; coronal slices of 1 mm voxels are assumed");
    }
    // The repetition time may follow the voxels.
    const std::string tail = stored.info.times > 1 ? bytes->text(mghHeaderBytes + byteCountOf(stored.info), 4) : "";
    if (tail.size() == 4) {
        stored.info.acquisition.timeStep = secondsOf(Record(bytesInMemory(tail), std::endian::big).at<float>(0), "ms");
    }
    return stored;
}

}  // namespace

Format mghFormat() {
    return {.name = "FreeSurfer MGH", .extensions = {".mgz", ".mgh", ".mgh.gz"}, .read = readMgh};
}

}  // namespace voxlens
