#include "io/formats/tiff/tiff_file.h"

#include <tiffio.h>

#include <utility>

#include "io/storage/array_reader.h"

namespace voxlens {
namespace {

int recordTiffError(TIFF* /*file*/, void* problem, const char* /*module*/, const char* format, va_list arguments) {
    std::array<char, 200> text{};
    std::vsnprintf(text.data(), text.size(), format, arguments);
    if (auto& first = *static_cast<std::string*>(problem); first.empty()) {
        first = text.data();
    }
    return 1;
}

/// The JPEG and fax decoders only warn of damaged data, and fill in the rest.
int recordTiffWarning(TIFF* file, void* problem, const char* module, const char* format, va_list arguments) {
    const std::string_view name = module == nullptr ? "" : module;
    return name == "JPEGLib" || name.starts_with("Fax") ? recordTiffError(file, problem, module, format, arguments) : 1;
}

template <class T>
T tiffTag(TIFF* file, std::uint32_t tag, T otherwise = {}) {
    TIFFGetField(file, tag, &otherwise);
    return otherwise;
}

/// The values of a tag that libtiff does not know, if they are of `type`.
template <class T>
std::span<const T> privateTiffTag(TIFF* file, std::uint32_t tag, TIFFDataType type) {
    const TIFFField* field = TIFFFindField(file, tag, type);
    std::uint32_t count = 0;
    const T* values = nullptr;
    if (field != nullptr && field == TIFFFindField(file, tag, TIFF_ANY) &&
        TIFFFieldReadCount(field) == TIFF_VARIABLE2) {
        TIFFGetField(file, tag, &count, &values);
    }
    return {values, values == nullptr ? 0 : count};
}

Scalar tiffScalar(int format, int bits) {
    const char kind = format == SAMPLEFORMAT_IEEEFP ? 'f' : format == SAMPLEFORMAT_INT ? 'i' : 'u';
    const bool packed = kind == 'u' && bits > 0 && bits < 16;
    const auto scalar = scalarOfKind(kind, (bits + 7) / 8);
    if (!scalar || (bits % 8 != 0 && !packed) || format > SAMPLEFORMAT_VOID) {
        throw Error("samples of " + std::to_string(bits) + " bits in sample format " + std::to_string(format) +
                    " cannot be read; convert them to 16-bit or float");
    }
    return *scalar;
}

/// Rows of samples narrower than their bytes, highest bit first, as uint16.
Volume unpackedTiffSamples(const std::byte* rows, std::int64_t rowBytes, int bits, const Index3& size) {
    Volume samples(VoxelType::UInt16, size);
    std::uint16_t* to = samples.values<std::uint16_t>().data();
    for (std::int64_t y = 0; y < size[1]; ++y) {
        const std::byte* from = rows + y * rowBytes;
        std::uint32_t held = 0;
        int heldBits = 0;
        for (std::int64_t x = 0; x < size[0]; ++x) {
            for (; heldBits < bits; heldBits += 8) {
                held = held << 8 | std::to_integer<std::uint32_t>(*from++);
            }
            heldBits -= bits;
            *to++ = held >> heldBits & ((1U << bits) - 1);
        }
    }
    return samples;
}

ArrayShape shapeOfTiffPage(const TiffPage& page) {
    return page.planar ? ArrayShape{"cyx", {page.samples, page.height, page.width}}
                       : ArrayShape{"yxc", {page.height, page.width, page.samples}};
}

}  // namespace

TiffFile::TiffFile(BytesPtr bytes) : bytes_(std::move(bytes)), handle_(nullptr, TIFFClose) {
    const auto read = [](thandle_t handle, void* into, tmsize_t count) -> tmsize_t {
        auto& self = *static_cast<TiffFile*>(handle);
        try {
            const bool within = self.position_ < static_cast<std::uint64_t>(self.bytes_->size());
            count = within ? self.bytes_->readSome(static_cast<std::int64_t>(self.position_), into, count) : 0;
        } catch (const Error& error) {
            self.problem_ = error.what();
            return -1;
        }
        self.position_ += count;
        return count;
    };
    const auto seek = [](thandle_t handle, toff_t offset, int whence) -> toff_t {
        auto& self = *static_cast<TiffFile*>(handle);
        const toff_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? self.position_ : self.bytes_->size();
        return self.position_ = base + offset;
    };
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), recordTiffError, &problem_);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), recordTiffWarning, &problem_);
    handle_.reset(TIFFClientOpenExt(
        "TIFF", "rmc", this, read, [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; }, seek,
        [](thandle_t) { return 0; },
        [](thandle_t handle) -> toff_t { return static_cast<TiffFile*>(handle)->bytes_->size(); }, nullptr, nullptr,
        options.get()));
    if (!handle_) {
        fail();
    }
    pages_.push_back(currentPage());
    while (TIFFLastDirectory(handle_.get()) == 0) {
        if (TIFFReadDirectory(handle_.get()) == 0) {
            throw Error("the file is cut short or corrupt after page " + std::to_string(pages_.size()) +
                        "; copy it again");
        }
        pages_.push_back(currentPage());
    }
    selected_ = pages_.back().directory;
}

TiffPage TiffFile::currentPage() {
    TIFF* const file = handle_.get();
    TiffPage page;
    page.directory = TIFFCurrentDirOffset(file);
    page.width = tiffTag<std::uint32_t>(file, TIFFTAG_IMAGEWIDTH);
    page.height = tiffTag<std::uint32_t>(file, TIFFTAG_IMAGELENGTH);
    page.samples = tiffTag<std::uint16_t>(file, TIFFTAG_SAMPLESPERPIXEL, 1);
    page.bits = tiffTag<std::uint16_t>(file, TIFFTAG_BITSPERSAMPLE, 1);
    page.encoding = {tiffScalar(tiffTag<std::uint16_t>(file, TIFFTAG_SAMPLEFORMAT), page.bits),
                     TIFFIsBigEndian(file) != 0};
    page.photometric = tiffTag<std::uint16_t>(file, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    page.planar = tiffTag<std::uint16_t>(file, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    page.reduced = (tiffTag<std::uint32_t>(file, TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
    std::uint16_t extraCount = 0;
    const std::uint16_t* extras = nullptr;
    page.alpha = TIFFGetField(file, TIFFTAG_EXTRASAMPLES, &extraCount, &extras) != 0 && extraCount == 1 &&
                 extras[0] != EXTRASAMPLE_UNSPECIFIED;
    if (tiffTag<std::uint32_t>(file, TIFFTAG_IMAGEDEPTH) > 1) {
        throw Error("pages with a depth cannot be read; save the stack with a page for each slice");
    }
    const std::int64_t pageBits = byteCountOf(shapeOfTiffPage(page).info(VoxelType::UInt8)) * page.bits;

    const bool tiled = TIFFIsTiled(file) != 0;
    const bool uncompressed = tiffTag<std::uint16_t>(file, TIFFTAG_COMPRESSION) == COMPRESSION_NONE;
    const auto size = static_cast<std::uint64_t>(bytes_->size());
    const std::uint64_t first = TIFFGetStrileOffset(file, 0);
    std::uint64_t stored = 0;
    bool whole = true;
    bool adjoining = true;
    for (std::uint32_t i = 0, count = tiled ? TIFFNumberOfTiles(file) : TIFFNumberOfStrips(file); i < count && whole;
         ++i) {
        const std::uint64_t offset = TIFFGetStrileOffset(file, i);
        const std::uint64_t length = TIFFGetStrileByteCount(file, i);
        whole = offset > 0 && offset <= size && length <= size - offset;
        adjoining = adjoining && offset == first + stored;
        stored += length;
    }
    constexpr std::int64_t anyRatioLimit = 1 << 17;  // Above what Zstandard, LZMA and fax coding reach.
    if (!whole || stored < static_cast<std::uint64_t>(pageBits / 8 / (uncompressed ? 1 : anyRatioLimit))) {
        throw Error("the file ends within page " + std::to_string(pages_.size() + 1) + "; copy it again");
    }
    if (uncompressed && adjoining && !tiled && page.bits % 8 == 0 && page.photometric != PHOTOMETRIC_YCBCR &&
        stored == static_cast<std::uint64_t>(pageBits / 8) &&
        tiffTag<std::uint16_t>(file, TIFFTAG_FILLORDER) != FILLORDER_LSB2MSB) {
        page.pixels = first;
    }
    if (!page.pixels) {
        const std::int64_t width = tiled ? tiffTag<std::uint32_t>(file, TIFFTAG_TILEWIDTH) : page.width;
        const std::int64_t height =
            tiffTag<std::uint32_t>(file, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, UINT32_MAX);
        page.chunk = {std::clamp<std::int64_t>(width, 1, page.width), std::clamp<std::int64_t>(height, 1, page.height),
                      1};
    }
    return page;
}

void TiffFile::select(const TiffPage& page) {
    // After a failure libtiff gives the new directory's offset, and still holds the old one's strips.
    if (std::exchange(selected_, 0) != page.directory && TIFFSetSubDirectory(handle_.get(), page.directory) == 0) {
        fail();
    }
    selected_ = page.directory;
    problem_.clear();
}

TiffTags TiffFile::tagsOf(const TiffPage& page) {
    select(page);
    TIFF* const file = handle_.get();
    TiffTags tags{tiffTag<const char*>(file, TIFFTAG_IMAGEDESCRIPTION, ""),
                  {tiffTag<float>(file, TIFFTAG_XRESOLUTION), tiffTag<float>(file, TIFFTAG_YRESOLUTION)},
                  tiffTag<std::uint16_t>(file, TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH),
                  tiffTag<std::uint16_t>(file, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT),
                  {}};
    const auto lengths = privateTiffTag<std::uint32_t>(file, ImageJExtras::lengthsTag, TIFF_LONG);
    const auto bytes = privateTiffTag<char>(file, ImageJExtras::bytesTag, TIFF_BYTE);
    tags.imageJ = {{lengths.begin(), lengths.end()}, {bytes.begin(), bytes.end()}};
    std::array<const std::uint16_t*, 3> map{};
    if (page.photometric == PHOTOMETRIC_PALETTE && page.samples == 1 && page.bits <= 16 &&
        TIFFGetField(file, TIFFTAG_COLORMAP, &map[0], &map[1], &map[2]) != 0) {
        tags.palette.resize(std::size_t{1} << page.bits);
        // Entries should have 16 bits, but some writers leave them at 8.
        const bool wide = std::ranges::any_of(
            map, [&](const std::uint16_t* row) { return std::ranges::max(std::span(row, tags.palette.size())) > 255; });
        for (std::size_t i = 0; i < 3 * tags.palette.size(); ++i) {
            tags.palette[i / 3][i % 3] = map[i % 3][i / 3] >> (wide ? 8 : 0);
        }
    }
    return tags;
}

Volume TiffFile::read(const TiffPage& page, int sample, const Region& region) {
    if (page.pixels) {
        return storedArray(bytes_, *page.pixels, shapeOfTiffPage(page), page.encoding)
            .read({sample, 0}, region.slab(2, 0), {});
    }
    select(page);
    const auto compression = tiffTag<std::uint16_t>(handle_.get(), TIFFTAG_COMPRESSION);
    if (TIFFIsCODECConfigured(compression) == 0) {
        throw Error("TIFF compression " + std::to_string(compression) +
                    " cannot be read; convert the file with bfconvert");
    }
    if (page.photometric == PHOTOMETRIC_YCBCR && (compression != COMPRESSION_JPEG || page.planar)) {
        throw Error("YCbCr can only be read with JPEG compression; save the file as RGB");
    }
    if (page.photometric == PHOTOMETRIC_YCBCR) {
        TIFFSetField(handle_.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    }
    return decode(page, sample, region.slab(2, 0));
}

Volume TiffFile::decode(const TiffPage& page, int sample, const Region& region) {
    TIFF* const file = handle_.get();
    const bool tiled = TIFFIsTiled(file) != 0;
    const std::int64_t stripRows = tiffTag<std::uint32_t>(file, TIFFTAG_ROWSPERSTRIP, UINT32_MAX);
    const Index3 tile{tiled ? tiffTag<std::uint32_t>(file, TIFFTAG_TILEWIDTH) : page.width,
                      tiled ? tiffTag<std::uint32_t>(file, TIFFTAG_TILELENGTH) : std::min(stripRows, page.height), 1};
    if (tile[0] < 1 || tile[1] < 1 || tile[0] > page.width + 8192 || tile[1] > page.height + 8192) {
        throw Error("the size of its tiles is not plausible; the file is corrupt");
    }
    const std::int64_t samples = page.planar ? 1 : page.samples;
    const std::int64_t rowBytes = (tile[0] * samples * page.bits + 7) / 8;
    const auto buffer = allocateVoxelMemory(rowBytes * tile[1]);
    const bool packed = page.bits % 8 != 0;
    const Encoding encoding{packed ? Scalar::UInt16 : page.encoding.scalar};  // libtiff has swapped the bytes.
    const Index3 strides{samples * encoding.bytes(), tile[0] * samples * encoding.bytes(), 0};
    const std::uint16_t plane = page.planar ? sample : 0;

    Volume volume(page.encoding.voxelType(), region.size);
    for (std::int64_t y = region.start[1] / tile[1] * tile[1]; y < region.end(1); y += tile[1]) {
        for (std::int64_t x = region.start[0] / tile[0] * tile[0]; x < region.end(0); x += tile[0]) {
            const std::int64_t rows = tiled ? tile[1] : std::min(tile[1], page.height - y);
            const tmsize_t wanted = rows * rowBytes;
            const tmsize_t got =
                tiled ? TIFFReadEncodedTile(file, TIFFComputeTile(file, x, y, 0, plane), buffer.get(), wanted)
                      : TIFFReadEncodedStrip(file, TIFFComputeStrip(file, y, plane), buffer.get(), wanted);
            if (got != wanted || !problem_.empty()) {
                fail();
            }
            const Volume unpacked =
                packed ? unpackedTiffSamples(buffer.get(), rowBytes, page.bits, {tile[0] * samples, rows, 1})
                       : Volume();
            const Region box = Region{{x, y, 0}, tile}.intersected(region);
            const std::int64_t first =
                (box.start[0] - x) * strides[0] + (box.start[1] - y) * strides[1] + (sample - plane) * encoding.bytes();
            decodeBox((packed ? unpacked.data() : buffer.get()) + first, strides, encoding, volume,
                      box.relativeTo(region.start));
        }
    }
    return volume;
}

void TiffFile::fail() const {
    throw Error("the TIFF data is cut short or corrupt" + (problem_.empty() ? "" : " (" + problem_ + ")") +
                "; copy the file again");
}

}  // namespace voxlens
