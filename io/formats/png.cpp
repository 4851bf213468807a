#include <png.h>

#include "io/formats/format_table.h"
#include "io/storage/array_shape.h"
#include "io/storage/blocks.h"
#include "io/storage/encoding.h"
#include "io/storage/note.h"

namespace voxlens {
namespace {

constexpr std::string_view pngMagic = "\x89PNG";

/// libpng's state for one file. Its errors leave as exceptions, through libpng's frames.
struct PngCodec {
    explicit PngCodec(bool forWriting) : writing(forWriting) {
        const auto fail = [](png_structp, png_const_charp message) {
            throw Error(std::string("the PNG data is corrupt (") + message + "); copy the file again");
        };
        const auto ignore = [](png_structp, png_const_charp) {};
        png =
            (writing ? png_create_write_struct : png_create_read_struct)(PNG_LIBPNG_VER_STRING, nullptr, fail, ignore);
        info = png_create_info_struct(png);
        png_set_user_limits(png, imageSideLimit, imageSideLimit);
        png_set_chunk_malloc_max(png, noteByteLimit);
    }

    ~PngCodec() {
        if (writing) {
            png_destroy_write_struct(&png, &info);
        } else {
            png_destroy_read_struct(&png, &info, nullptr);
        }
    }

    PngCodec(const PngCodec&) = delete;
    PngCodec& operator=(const PngCodec&) = delete;

    bool writing;
    png_structp png = nullptr;
    png_infop info = nullptr;
    const ByteSource* source = nullptr;
    ByteSink* sink = nullptr;
    std::int64_t offset = 0;
};

void transferPngBytes(png_structp png, png_bytep bytes, std::size_t count) {
    auto& codec = *static_cast<PngCodec*>(png_get_io_ptr(png));
    if (codec.writing) {
        codec.sink->write(codec.offset, bytes, static_cast<std::int64_t>(count));
    } else {
        codec.source->read(codec.offset, bytes, static_cast<std::int64_t>(count));
    }
    codec.offset += static_cast<std::int64_t>(count);
}

bool hasGreyPalette(const PngCodec& codec) {
    png_colorp palette = nullptr;
    int count = 0;
    png_get_PLTE(codec.png, codec.info, &palette, &count);
    return png_get_valid(codec.png, codec.info, PNG_INFO_tRNS) == 0 &&
           std::all_of(palette, palette + count, [](png_color c) { return c.red == c.green && c.red == c.blue; });
}

StoredImage readPng(const ReadJob& job) {
    PngCodec codec(false);
    codec.source = job.bytes.get();
    png_set_read_fn(codec.png, &codec, transferPngBytes);
    png_read_info(codec.png, codec.info);
    const Index3 size{png_get_image_width(codec.png, codec.info), png_get_image_height(codec.png, codec.info), 1};
    if (static_cast<std::int64_t>(png_get_rowbytes(codec.png, codec.info)) * size[1] >
        job.bytes->size() * deflateRatioLimit) {
        throw Error("the header claims more pixels than the file can hold; copy it again");
    }
    const bool palette =
        png_get_color_type(codec.png, codec.info) == PNG_COLOR_TYPE_PALETTE && job.options.content != Content::Labels;
    const bool grey = palette && hasGreyPalette(codec);
    if (palette) {
        png_set_palette_to_rgb(codec.png);
    }
    png_set_packing(codec.png);  // Grey of 1, 2 or 4 bits keeps its values.
    png_set_swap(codec.png);
    const int passes = png_set_interlace_handling(codec.png);
    png_read_update_info(codec.png, codec.info);

    const int samples = png_get_channels(codec.png, codec.info);
    const VoxelType type = png_get_bit_depth(codec.png, codec.info) == 16 ? VoxelType::UInt16 : VoxelType::UInt8;
    ImageInfo info = ArrayShape{"yxc", {size[1], size[0], grey ? 1 : samples}}.info(type);
    info.colours = pictureColours(info.channels);
    Volume pixels(type, {size[0] * samples, size[1], 1});
    const std::int64_t rowBytes = size[0] * samples * bytesOf(type);
    for (std::int64_t row = 0; row < passes * size[1]; ++row) {
        job.progress.report(static_cast<double>(row) / static_cast<double>(passes * size[1]));
        png_read_row(codec.png, pixels.values<png_byte>().data() + row % size[1] * rowBytes, nullptr);
    }
    png_read_end(codec.png, codec.info);

    auto frames =
        samples == 1 ? std::vector{pixels} : deinterleaved(pixels.data(), rowBytes, {scalarOf(type)}, size, samples);
    frames.resize(info.channels);
    StoredImage stored = storedInMemory(info, std::move(frames));
    stored.palette = palette && !grey;
    png_textp texts = nullptr;
    for (int i = png_get_text(codec.png, codec.info, &texts, nullptr); i-- > 0;) {
        if (isNote(texts[i].text)) {
            stored.note = texts[i].text;
        }
    }
    return stored;
}

void writePng(const WriteJob& job) {
    const ImageInfo& info = job.image.info();
    const auto sink = createFile(job.path);
    PngCodec codec(true);
    codec.sink = sink.get();
    png_set_write_fn(codec.png, &codec, transferPngBytes, [](png_structp) {});
    constexpr std::array colourTypes{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                     PNG_COLOR_TYPE_RGB_ALPHA};
    png_set_IHDR(codec.png, codec.info, info.size[0], info.size[1], 8 * bytesOf(info.type),
                 colourTypes.at(info.channels - 1), PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    std::string key = "Voxlens";
    std::string note = job.note;
    png_text text{};
    text.compression = PNG_TEXT_COMPRESSION_NONE;
    text.key = key.data();
    text.text = note.data();
    png_set_text(codec.png, codec.info, &text, 1);
    png_write_info(codec.png, codec.info);
    png_set_swap(codec.png);

    const std::int64_t pixelBytes = info.channels * bytesOf(info.type);
    const auto bands = slabsOf(info.region(), job.options.blockBytes / pixelBytes);
    for (std::size_t i = 0; i < bands.size(); ++i) {
        const Progress progress = job.progress.share(i, bands.size());
        const Volume band = readInterleaved(job.image, 0, bands[i], progress.part(0, 0.5));
        for (std::int64_t y = 0; y < band.size()[1]; ++y) {
            progress.report(0.5 + 0.5 * static_cast<double>(y) / static_cast<double>(band.size()[1]));
            png_write_row(codec.png, band.values<png_byte>().data() + y * info.size[0] * pixelBytes);
        }
    }
    png_write_end(codec.png, nullptr);
    sink->finish();
    if (info.channels % 2 == 0 && !info.isAlpha(info.channels - 1)) {
        job.warnings.emplace_back(
            "other programs will show the last channel as transparency; TIFF keeps channels apart");
    }
}

}  // namespace

Format pngFormat() {
    return {.name = "PNG",
            .extensions = {".png"},
            .read = readPng,
            .write = writePng,
            .recognises = [](std::string_view head) { return head.starts_with(pngMagic); },
            .keeps = Keeps::Nothing,
            .types = {VoxelType::UInt8, VoxelType::UInt16},
            .channelCounts = {1, 2, 3, 4},
            .flat = true,
            .timeless = true};
}

}  // namespace voxlens
