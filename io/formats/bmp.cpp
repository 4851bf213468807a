#include <stb/stb_image.h>

#include <climits>

#include "io/formats/format_table.h"
#include "io/storage/array_shape.h"
#include "io/storage/encoding.h"

namespace voxlens {
namespace {

template <class T>
std::int64_t bmpField(const ByteSource& bytes, std::int64_t offset) {
    T value{};
    bytes.read(offset, &value, sizeof value);
    return value;
}

StoredImage readBmp(const ReadJob& job) {
    const ByteSource& bytes = *job.bytes;
    if (bytes.text(0, 2) != "BM" || bmpField<std::uint32_t>(bytes, 14) < 40 || bytes.size() > INT_MAX) {
        throw Error("this is not a Windows bitmap of at most 2 GiB");
    }
    const ArrayShape shape{"yx", {std::abs(bmpField<std::int32_t>(bytes, 22)), bmpField<std::int32_t>(bytes, 18)}};
    ImageInfo info = shape.info(VoxelType::UInt8);
    const std::int64_t bits = bmpField<std::uint16_t>(bytes, 28);
    if (const std::int64_t compression = bmpField<std::uint32_t>(bytes, 30); compression != 0 && compression != 3) {
        throw Error("a compressed bitmap cannot be read; save it uncompressed, or as PNG");
    }
    // stb_image takes missing bytes as zeros.
    const std::int64_t rowBits = info.size[0] * bits;
    if (bmpField<std::uint32_t>(bytes, 10) + (rowBits + 31) / 32 * 4 * (info.size[1] - 1) + (rowBits + 7) / 8 >
        bytes.size()) {
        throw Error("the file ends before its last row; copy it again");
    }
    std::string file = bytes.all();
    if (bits <= 8 && job.options.content == Content::Labels) {  // Each entry of the palette becomes its own index.
        const std::int64_t first = 14 + bmpField<std::uint32_t>(bytes, 14);
        for (std::int64_t at = first; at < std::min(bmpField<std::uint32_t>(bytes, 10), first + 1024); ++at) {
            file[at] = static_cast<char>((at - first) / 4);
        }
    }
    int width = 0;
    int height = 0;
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(file.data()), static_cast<int>(file.size()), &width,
                              &height, &info.channels, 0),
        stbi_image_free);
    if (!pixels || Index3{width, height, 1} != info.size) {
        throw Error("the bitmap is corrupt; copy it again");
    }
    std::vector<Volume> frames =
        deinterleaved(pixels.get(), info.size[0] * info.channels, {}, info.size, info.channels);
    if (bits <= 8 && std::ranges::all_of(frames, [&](const Volume& frame) {
            return std::ranges::equal(frame.values<std::uint8_t>(), frames.front().values<std::uint8_t>());
        })) {
        frames.resize(1);
        info.channels = 1;
    }
    info.colours = pictureColours(info.channels);
    StoredImage stored = storedInMemory(info, std::move(frames));
    stored.palette = bits <= 8 && info.channels > 1;
    return stored;
}

}  // namespace

Format bmpFormat() {
    return {.name = "BMP", .extensions = {".bmp"}, .read = readBmp, .recognises = [](std::string_view head) {
                return head.size() > 18 && head.starts_with("BM") && head[17] == 0;
            }};
}

}  // namespace voxlens
