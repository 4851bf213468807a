#include <cstring>

#include "io/formats/format_table.h"
#include "io/storage/array_shape.h"
#include "io/storage/record.h"

namespace voxlens {
namespace {

/// The bits of red, green, blue and any alpha, in a pixel or in an entry of the palette.
std::vector<std::uint32_t> bmpMasks(const Record& file, int bits) {
    constexpr std::uint32_t withMasks = 3;
    const auto field = [&](int offset) { return file.at<std::uint32_t>(offset); };
    if (field(30) != 0 && field(30) != withMasks) {
        throw Error("a compressed bitmap cannot be read; save it uncompressed, or as PNG");
    }
    std::vector<std::uint32_t> masks{0xff0000, 0xff00, 0xff, bits == 32 ? 0xff000000 : 0};
    if (field(30) == withMasks) {
        requireSound(bits == 16 || bits == 32);
        masks = {field(54), field(58), field(62), field(14) >= 56 ? field(66) : 0};
    } else if (bits == 16) {
        masks = {0x7c00, 0x3e0, 0x1f, 0};
    }
    masks.resize(masks[3] == 0 ? 3 : 4);
    if (std::ranges::any_of(masks, [](std::uint32_t mask) { return mask == 0 || std::popcount(mask) > 8; })) {
        throw Error("only bitmaps of 1 to 8 bits a colour can be read; save it as PNG");
    }
    return masks;
}

/// Every pixel, top row first, as its bits or as its entry of the palette.
std::vector<std::uint32_t> bmpPixels(const ReadJob& job, const Record& file, const Index3& size, int bits) {
    const Record rows = file.from(file.countAt<std::uint32_t>(10));
    const std::int64_t stride = (size[0] * bits + 31) / 32 * 4;
    std::vector<std::uint8_t> row((size[0] * bits + 7) / 8);
    if (stride * (size[1] - 1) + std::ssize(row) > rows.size()) {
        throw Error("the file ends before its last row; copy it again");
    }
    std::vector<std::uint32_t> palette;
    for (std::int64_t at = 14 + file.countAt<std::uint32_t>(14); at + 4 <= rows.start() && palette.size() < 256;
         at += 4) {
        palette.push_back(job.options.content == Content::Labels ? 0x10101 * palette.size()
                                                                 : file.at<std::uint32_t>(at));
    }
    const bool topFirst = file.at<std::int32_t>(22) < 0;
    std::vector<std::uint32_t> pixels(productOf(size));
    for (std::int64_t y = 0; y < size[1]; ++y) {
        job.bytes->read(rows.start() + (topFirst ? y : size[1] - 1 - y) * stride, row.data(), std::ssize(row));
        for (std::int64_t x = 0; x < size[0]; ++x) {
            if (bits > 8) {
                std::memcpy(&pixels[y * size[0] + x], &row[x * bits / 8], bits / 8);
            } else {
                const std::size_t index = row[x * bits / 8] >> (8 - bits - x * bits % 8) & ((1 << bits) - 1);
                requireSound(index < palette.size());
                pixels[y * size[0] + x] = palette[index];
            }
        }
    }
    return pixels;
}

StoredImage readBmp(const ReadJob& job) {
    const Record file(job.bytes);
    if (file.bytesAt(0, 2) != "BM" || file.at<std::uint32_t>(14) < 40) {
        throw Error("this is not a Windows bitmap; save it as PNG");
    }
    const std::int64_t height = file.at<std::int32_t>(22);
    ImageInfo info = ArrayShape{"yx", {std::abs(height), file.at<std::int32_t>(18)}}.info(VoxelType::UInt8);
    const int bits = file.at<std::uint16_t>(28);
    const std::vector<std::uint32_t> masks = bmpMasks(file, bits);
    requireSound(std::ranges::count(std::array{1, 4, 8, 16, 24, 32}, bits) > 0);
    const std::vector<std::uint32_t> pixels = bmpPixels(job, file, info.size, bits);
    std::vector<Volume> frames;
    for (const std::uint32_t mask : masks) {
        const std::span samples = frames.emplace_back(info.type, info.size).values<std::uint8_t>();
        const int first = std::countr_zero(mask);
        const int width = std::popcount(mask);
        std::ranges::transform(pixels, samples.begin(), [=](std::uint32_t pixel) {
            std::uint32_t sample = (pixel & mask) >> first << (8 - width);
            for (int filled = width; filled < 8; filled *= 2) {  // Repeating its bits takes the greatest value to 255.
                sample |= sample >> filled;
            }
            return sample;
        });
        // Unless a mask says that it is alpha, a fourth byte of zeros is padding.
        if (frames.size() == 4 && file.at<std::uint32_t>(30) == 0 && std::ranges::max(samples) == 0) {
            std::ranges::fill(samples, 255);
        }
    }
    if (bits <= 8 && std::ranges::all_of(
                         pixels, [](std::uint32_t pixel) { return (pixel & 0xffffff) == (pixel & 0xff) * 0x10101; })) {
        frames.resize(1);
    }
    info.channels = static_cast<int>(frames.size());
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
