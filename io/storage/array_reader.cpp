#include "io/storage/array_reader.h"

#include <utility>

#include "compute/image/text.h"
#include "io/storage/file_error.h"

namespace voxlens {
namespace {

std::int64_t storedByteCount(const ArrayShape& shape, const Encoding& encoding) {
    return byteCountOf(shape.info(VoxelType::UInt8)) * encoding.bytes();
}

struct ArrayRegionReader {
    BytesPtr bytes;
    std::int64_t offset;
    std::int64_t end;
    Strides strides;
    Encoding encoding;

    /// The bytes from the first voxel of a box to the end of its last.
    std::int64_t spanOf(const Index3& size) const {
        return strides.offsetOf({}, {size[0] - 1, size[1] - 1, size[2] - 1}) + encoding.bytes();
    }

    /// The box that one read fetches: about a megabyte, and no gap that costs more than another system call.
    Index3 pieceOf(const Index3& size, const std::array<int, 3>& order) const {
        constexpr std::int64_t pieceBytes = 1 << 20;
        constexpr std::int64_t gapBytes = 2048;
        Index3 piece{1, 1, 1};
        for (const int axis : order) {
            if (size[axis] == 1) {
                continue;
            }
            if (strides.space[axis] - spanOf(piece) > gapBytes) {
                break;
            }
            piece[axis] = std::clamp<std::int64_t>(pieceBytes / strides.space[axis], 1, size[axis]);
            if (piece[axis] < size[axis]) {
                break;
            }
        }
        return piece;
    }

    Volume operator()(Frame frame, const Region& region, const Progress& progress) const {
        std::array order{0, 1, 2};
        std::ranges::stable_sort(order, {}, [&](int axis) { return strides.space[axis]; });
        const auto [fast, middle, slow] = order;
        const Index3 piece = pieceOf(region.size, order);
        Volume volume(encoding.voxelType(), region.size);
        const bool asStored = encoding.scalar == scalarOf(volume.type()) && !encoding.scaled() && !encoding.bigEndian &&
                              spanOf(piece) == productOf(piece) * encoding.bytes() && isRowMajor(region.size);
        std::vector<std::byte> buffer(asStored ? 0 : spanOf(piece));
        const std::int64_t first = offset + strides.offsetOf(frame, region.start);
        Index3 at{};
        for (at[slow] = 0; at[slow] < region.size[slow]; at[slow] += piece[slow]) {
            progress.report(static_cast<double>(at[slow]) / static_cast<double>(region.size[slow]));
            for (at[middle] = 0; at[middle] < region.size[middle]; at[middle] += piece[middle]) {
                for (at[fast] = 0; at[fast] < region.size[fast]; at[fast] += piece[fast]) {
                    const Region box = Region{at, piece}.intersected(Region::whole(region.size));
                    std::byte* const into =
                        asStored ? volume.data() + volume.indexOf(at) * encoding.bytes() : buffer.data();
                    bytes->read(first + strides.offsetOf({}, at), into, spanOf(box.size));
                    if (!asStored) {
                        decodeBox(into, strides.space, encoding, volume, box);
                    }
                }
            }
        }
        if (bytes->compressed() && first + spanOf(region.size) == end) {
            bytes->text(end, 1);  // The checksum is only tested on reading past the data.
        }
        return volume;
    }

    bool isRowMajor(const Index3& size) const {
        std::int64_t before = 0;
        for (int axis = 0; axis < 3; ++axis) {
            if (size[axis] > 1 && std::exchange(before, strides.space[axis]) > strides.space[axis]) {
                return false;
            }
        }
        return true;
    }
};

}  // namespace

StoredImage storedArray(const BytesPtr& bytes, std::int64_t offset, const ArrayShape& shape, const Encoding& encoding) {
    const ImageInfo info = shape.info(encoding.voxelType());
    const std::int64_t needed = storedByteCount(shape, encoding);
    const std::int64_t present = offset < 0 ? 0 : std::max<std::int64_t>(bytes->size() - offset, 0);
    if (present < needed && bytes->compressed()) {
        throw Error("the header claims " + describeShape(info) + ", more than the file can hold; copy it again");
    }
    if (present < needed) {
        throw Error("the file ends after " + std::to_string(present) + " of the " + std::to_string(needed) +
                    " bytes that " + describeShape(info) + " needs; copy it again");
    }
    return {.info = info,
            .read = ArrayRegionReader{bytes, offset, offset + needed, shape.strides(encoding.bytes()), encoding},
            .sequential = bytes->compressed(),
            .wideIntegers = encoding.wideInteger()};
}

Volume readStrided(const BytesPtr& bytes, std::int64_t offset, const Index3& strides, const Encoding& encoding,
                   const Index3& size, const Progress& progress) {
    return ArrayRegionReader{bytes, offset, -1, {strides}, encoding}({}, Region::whole(size), progress);
}

StoredImage storedTextArray(std::string_view text, const ArrayShape& shape, Scalar scalar) {
    const Encoding encoding{scalar};
    const VoxelType type = encoding.voxelType();
    const std::int64_t count = storedByteCount(shape, {});
    std::vector<double> values;
    constexpr std::string_view blanks = " \t\r\n,";
    for (std::size_t at = text.find_first_not_of(blanks); std::ssize(values) < count;) {
        if (at == std::string_view::npos) {
            throw Error("the file ends after " + std::to_string(values.size()) + " of " + std::to_string(count) +
                        " values; copy it again");
        }
        const std::string_view word = text.substr(at, text.find_first_of(blanks, at) - at);
        const auto value = parseNumber(word);
        if (!value || (!isFloat(type) && nearestOf(type, *value) != *value)) {
            throw Error("the voxel " + excerpt(word) + " is not a value of type " + std::string(nameOf(type)));
        }
        values.push_back(*value);
        at = text.find_first_not_of(blanks, at + word.size());
    }
    const Volume flat = Volume::of(type, {count, 1, 1}, values);
    std::string bytes(reinterpret_cast<const char*>(flat.data()), flat.byteCount());
    StoredImage stored = storedArray(bytesInMemory(std::move(bytes)), 0, shape, {scalarOf(type)});
    stored.wideIntegers = encoding.wideInteger();
    return stored;
}

std::int64_t offsetOfTrailingArray(const ByteSource& bytes, const ArrayShape& shape, const Encoding& encoding) {
    return std::max<std::int64_t>(bytes.size() - storedByteCount(shape, encoding), 0);
}

}  // namespace voxlens
