// jpeglib.h uses FILE and size_t without declaring them.
// clang-format off
#include <cstdio>
#include <jpeglib.h>
// clang-format on

#include <jerror.h>
#include <libexif/exif-data.h>

#include "io/formats/format_table.h"
#include "io/storage/array_shape.h"
#include "io/storage/byte_sink.h"
#include "io/storage/encoding.h"
#include "io/storage/file_error.h"

namespace voxlens {
namespace {

[[noreturn]] void throwJpegError(j_common_ptr codec) {
    std::array<char, JMSG_LENGTH_MAX> text{};
    codec->err->format_message(codec, text.data());
    throw Error(std::string(text.data()) + (codec->is_decompressor != 0 ? "; copy the file again" : ""));
}

/// libjpeg's state for one image. Its errors leave as exceptions, through libjpeg's frames.
template <class State>
struct JpegCodec {
    JpegCodec() {
        state.err = jpeg_std_error(&errors);
        errors.error_exit = throwJpegError;
        errors.emit_message = [](j_common_ptr codec, int level) {
            // Damaged data is only a warning to libjpeg, which then fills the rest with grey.
            constexpr std::array harmless{JWRN_EXTRANEOUS_DATA, JWRN_JFIF_MAJOR, JWRN_ADOBE_XFORM, JWRN_NOT_SEQUENTIAL};
            if (level < 0 && std::ranges::count(harmless, codec->err->msg_code) == 0) {
                throwJpegError(codec);
            }
        };
    }

    ~JpegCodec() { jpeg_destroy(reinterpret_cast<j_common_ptr>(&state)); }
    JpegCodec(const JpegCodec&) = delete;
    JpegCodec& operator=(const JpegCodec&) = delete;

    jpeg_error_mgr errors{};
    State state{};
};

int exifOrientationOf(const std::string& file) {
    const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(
        exif_data_new_from_data(reinterpret_cast<const unsigned char*>(file.data()), file.size()), exif_data_unref);
    const ExifEntry* entry = exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
    return entry != nullptr && entry->size >= 2 ? exif_get_short(entry->data, exif_data_get_byte_order(exif.get())) : 1;
}

StoredImage readJpeg(const ReadJob& job) {
    const std::string file = job.bytes->all();
    JpegCodec<jpeg_decompress_struct> codec;
    jpeg_decompress_struct& state = codec.state;
    jpeg_create_decompress(&state);
    jpeg_mem_src(&state, reinterpret_cast<const unsigned char*>(file.data()), file.size());
    jpeg_read_header(&state, TRUE);
    const std::int64_t width = state.image_width;
    const std::int64_t height = state.image_height;
    if (width * height / 64 > 8 * std::ssize(file) && state.arith_code == 0) {  // A block takes a bit at least.
        throw Error("the header claims more pixels than the file can hold; copy it again");
    }
    if (state.num_components != 1 && state.num_components != 3) {
        throw Error("a CMYK JPEG cannot be read; save it as RGB");
    }
    jpeg_start_decompress(&state);
    const int samples = state.output_components;
    Volume pixels(VoxelType::UInt8, {width * samples, height, 1});
    for (std::int64_t y = 0; y < height; ++y) {
        job.progress.report(static_cast<double>(y) / static_cast<double>(height));
        JSAMPROW row = pixels.values<JSAMPLE>().data() + y * width * samples;
        jpeg_read_scanlines(&state, &row, 1);
    }
    jpeg_finish_decompress(&state);

    const int orientation = exifOrientationOf(file);
    const bool transposed = orientation >= 5 && orientation <= 8;
    const bool rightFirst = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
    const bool bottomFirst = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    const std::int64_t across = rightFirst ? -samples : samples;
    const std::int64_t down = (bottomFirst ? -samples : samples) * width;
    const std::byte* corner = pixels.data() - std::min<std::int64_t>(across, 0) * (width - 1) -
                              std::min<std::int64_t>(down, 0) * (height - 1);
    ImageInfo info = ArrayShape{transposed ? "xyc" : "yxc", {height, width, samples}}.info(VoxelType::UInt8);
    info.colours = pictureColours(samples);
    std::vector<Volume> frames;
    for (int channel = 0; channel < samples; ++channel) {
        decodeBox(corner + channel, transposed ? Index3{down, across, 0} : Index3{across, down, 0}, {},
                  frames.emplace_back(info.type, info.size), info.region());
    }
    return storedInMemory(info, std::move(frames));
}

void writeJpeg(const WriteJob& job) {
    const ImageInfo& info = job.image.info();
    if (std::max(info.size[0], info.size[1]) > JPEG_MAX_DIMENSION) {
        throw Error("JPEG holds at most " + std::to_string(JPEG_MAX_DIMENSION) + " pixels a side; use .png or .tif");
    }
    Volume pixels = readInterleaved(job.image, 0, info.region(), job.progress.part(0, 0.8));
    unsigned char* coded = nullptr;
    unsigned long codedBytes = 0;
    JpegCodec<jpeg_compress_struct> codec;
    jpeg_compress_struct& state = codec.state;
    jpeg_create_compress(&state);
    jpeg_mem_dest(&state, &coded, &codedBytes);
    state.image_width = info.size[0];
    state.image_height = info.size[1];
    state.input_components = info.channels;
    state.in_color_space = info.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&state);
    jpeg_set_quality(&state, 95, TRUE);
    state.comp_info[0].h_samp_factor = state.comp_info[0].v_samp_factor = 1;  // Colour at full resolution.
    jpeg_start_compress(&state, TRUE);
    for (std::int64_t y = 0; y < info.size[1]; ++y) {
        JSAMPROW row = pixels.values<JSAMPLE>().data() + y * pixels.size()[0];
        jpeg_write_scanlines(&state, &row, 1);
    }
    jpeg_finish_compress(&state);
    const std::unique_ptr<void, void (*)(void*)> owned(coded, std::free);
    writeWholeFile(job.path, {reinterpret_cast<const char*>(coded), codedBytes});
    job.warnings.emplace_back("JPEG changes the values slightly; use .png or .tif for anything to be measured");
}

}  // namespace

Format jpegFormat() {
    return {.name = "JPEG",
            .extensions = {".jpg", ".jpeg"},
            .read = readJpeg,
            .write = writeJpeg,
            .recognises = [](std::string_view head) { return head.starts_with("\xff\xd8\xff"); },
            .keeps = Keeps::Nothing,
            .types = {VoxelType::UInt8},
            .channelCounts = {1, 3},
            .flat = true,
            .timeless = true,
            .embedsNote = false};
}

}  // namespace voxlens
