// libtiff puts each page's directory between the planes. ImageJ reads only the first directory of its own kind of
// file and takes the planes to follow one another, so the directories are laid out here instead.

#include <tiff.h>

#include <cmath>

#include "compute/image/text.h"
#include "io/formats/format_table.h"
#include "io/formats/tiff/tiff_dialects.h"

namespace voxlens {
namespace {

std::string littleEndianBytes(std::uint64_t value, std::size_t width) {
    return {reinterpret_cast<const char*>(&value), width};
}

struct TiffEntry {
    std::uint16_t tag;
    TIFFDataType type;
    std::uint64_t count;
    std::string bytes;

    static TiffEntry number(std::uint16_t tag, TIFFDataType type, std::uint64_t value, std::uint64_t count = 1) {
        TiffEntry entry{tag, type, count, {}};
        for (std::uint64_t i = 0; i < count; ++i) {
            entry.bytes += littleEndianBytes(value, type == TIFF_SHORT ? 2 : type == TIFF_LONG ? 4 : 8);
        }
        return entry;
    }

    static TiffEntry text(std::uint16_t tag, const std::string& value) {
        return {tag, TIFF_ASCII, value.size() + 1, value + '\0'};
    }

    static TiffEntry fraction(std::uint16_t tag, double value) {
        constexpr double largest = 0x1p31;
        const double top = std::clamp(std::round(std::min(value, 1.0) * largest), 1.0, largest);
        const double bottom = std::clamp(std::round(top / value), 1.0, 2 * largest - 1);
        const double rounded = std::clamp(std::round(bottom * value), 1.0, 2 * largest - 1);
        return {tag, TIFF_RATIONAL, 1,
                littleEndianBytes(std::llround(rounded), 4) + littleEndianBytes(std::llround(bottom), 4)};
    }
};

/// Appends a directory and the values that do not fit in it. `word` is the width of an offset.
void appendTiffDirectory(std::string& file, const std::vector<TiffEntry>& entries, std::size_t word, bool last) {
    file += littleEndianBytes(entries.size(), word == 8 ? 8 : 2);
    const std::size_t valuesAt = file.size() + entries.size() * (4 + 2 * word) + word;
    std::string values;
    for (const TiffEntry& entry : entries) {
        file +=
            littleEndianBytes(entry.tag, 2) + littleEndianBytes(entry.type, 2) + littleEndianBytes(entry.count, word);
        if (entry.bytes.size() <= word) {
            file.append(entry.bytes).append(word - entry.bytes.size(), '\0');
        } else {
            file += littleEndianBytes(valuesAt + values.size(), word);
            values.append(entry.bytes).append(entry.bytes.size() % 2, '\0');
        }
    }
    file += littleEndianBytes(last ? 0 : valuesAt + values.size(), word) + values;
}

int tiffSampleFormat(VoxelType type) {
    return isFloat(type) ? SAMPLEFORMAT_IEEEFP : lowestOf(type) < 0 ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
}

/// Why ImageJ would show other values than `block` has; null if it would not.
const char* imageJMisreading(const Volume& block) {
    if (block.type() == VoxelType::Int8) {
        return "ImageJ reads int8 as unsigned, so -1 as 255; convert to int16 for it";
    }
    if (block.type() == VoxelType::Float64) {
        return "ImageJ has no float64, and rounds or refuses it; convert to float32 for it";
    }
    bool exact = true;
    withVoxelType(block.type(), [&]<class T>(T) {
        exact = sizeof(T) < 4 || isFloat(block.type()) ||
                std::ranges::all_of(block.values<T>(), [](double value) { return std::abs(value) <= 0x1p24; });
    });
    return exact ? nullptr : "ImageJ holds 32-bit integers as float32, which rounds those beyond 16,777,216";
}

std::string tiffDirectoriesBefore(std::uint64_t pixelsAt, bool big, const ImageInfo& info, int samples,
                                  const std::string& description, const ImageJExtras& extras) {
    const std::int64_t pages = info.size[2] * info.times * info.channels / samples;
    const std::int64_t pageBytes = byteCountOf(info) / pages;
    const TIFFDataType offsetType = big ? TIFF_LONG8 : TIFF_LONG;
    std::string file =
        big ? "II" + littleEndianBytes(TIFF_VERSION_BIG, 2) + littleEndianBytes(8, 4) + littleEndianBytes(16, 8)
            : "II" + littleEndianBytes(TIFF_VERSION_CLASSIC, 2) + littleEndianBytes(8, 4);
    for (std::int64_t page = 0; page < pages; ++page) {
        std::vector entries{
            TiffEntry::number(TIFFTAG_IMAGEWIDTH, TIFF_LONG, info.size[0]),
            TiffEntry::number(TIFFTAG_IMAGELENGTH, TIFF_LONG, info.size[1]),
            TiffEntry::number(TIFFTAG_BITSPERSAMPLE, TIFF_SHORT, 8 * bytesOf(info.type), samples),
            TiffEntry::number(TIFFTAG_COMPRESSION, TIFF_SHORT, COMPRESSION_NONE),
            TiffEntry::number(TIFFTAG_PHOTOMETRIC, TIFF_SHORT, samples > 1 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK),
            TiffEntry::number(TIFFTAG_STRIPOFFSETS, offsetType, pixelsAt + page * pageBytes),
            TiffEntry::number(TIFFTAG_SAMPLESPERPIXEL, TIFF_SHORT, samples),
            TiffEntry::number(TIFFTAG_ROWSPERSTRIP, TIFF_LONG, info.size[1]),
            TiffEntry::number(TIFFTAG_STRIPBYTECOUNTS, offsetType, pageBytes),
            TiffEntry::fraction(TIFFTAG_XRESOLUTION, 1 / info.geometry.spacing[0]),
            TiffEntry::fraction(TIFFTAG_YRESOLUTION, 1 / info.geometry.spacing[1]),
            TiffEntry::number(TIFFTAG_RESOLUTIONUNIT, TIFF_SHORT, RESUNIT_NONE),
            TiffEntry::number(TIFFTAG_SAMPLEFORMAT, TIFF_SHORT, tiffSampleFormat(info.type), samples)};
        if (page == 0) {
            entries.push_back(TiffEntry::text(TIFFTAG_IMAGEDESCRIPTION, description));
            entries.push_back(TiffEntry::text(TIFFTAG_SOFTWARE, "Voxlens " VOXLENS_VERSION));
        }
        if (page == 0 && !extras.lengths.empty()) {
            entries.push_back({ImageJExtras::lengthsTag,
                               TIFF_LONG,
                               extras.lengths.size(),
                               {reinterpret_cast<const char*>(extras.lengths.data()), 4 * extras.lengths.size()}});
            entries.push_back({ImageJExtras::bytesTag, TIFF_BYTE, extras.bytes.size(), extras.bytes});
        }
        if (samples == 4) {
            entries.push_back(TiffEntry::number(TIFFTAG_EXTRASAMPLES, TIFF_SHORT, EXTRASAMPLE_UNASSALPHA));
        }
        std::ranges::sort(entries, {}, &TiffEntry::tag);
        appendTiffDirectory(file, entries, big ? 8 : 4, page == pages - 1);
    }
    file.resize((file.size() + 15) / 16 * 16);
    return file;
}

}  // namespace

std::string tiffDirectories(const ImageInfo& info, int samples, const std::string& description,
                            const ImageJExtras& extras) {
    const auto length = [&](bool big) {
        return tiffDirectoriesBefore(0, big, info, samples, description, extras).size();
    };
    const bool big = length(false) + byteCountOf(info) > UINT32_MAX;
    return tiffDirectoriesBefore(length(big), big, info, samples, description, extras);
}

std::string tiffOfStrip(const Index3& size, VoxelType type, std::int64_t compression, std::int64_t predictor,
                        std::string_view strip) {
    constexpr std::size_t stripAt = 256;
    std::string file = "II" + littleEndianBytes(TIFF_VERSION_CLASSIC, 2) + littleEndianBytes(8, 4);
    appendTiffDirectory(file,
                        {TiffEntry::number(TIFFTAG_IMAGEWIDTH, TIFF_LONG, size[0]),
                         TiffEntry::number(TIFFTAG_IMAGELENGTH, TIFF_LONG, size[1]),
                         TiffEntry::number(TIFFTAG_BITSPERSAMPLE, TIFF_SHORT, 8 * bytesOf(type)),
                         TiffEntry::number(TIFFTAG_COMPRESSION, TIFF_SHORT, compression),
                         TiffEntry::number(TIFFTAG_PHOTOMETRIC, TIFF_SHORT, PHOTOMETRIC_MINISBLACK),
                         TiffEntry::number(TIFFTAG_STRIPOFFSETS, TIFF_LONG, stripAt),
                         TiffEntry::number(TIFFTAG_STRIPBYTECOUNTS, TIFF_LONG, strip.size()),
                         TiffEntry::number(TIFFTAG_PREDICTOR, TIFF_SHORT, predictor),
                         TiffEntry::number(TIFFTAG_SAMPLEFORMAT, TIFF_SHORT, tiffSampleFormat(type))},
                        4, true);
    file.resize(stripAt);
    return file.append(strip);
}

void writeTiff(const WriteJob& job) {
    const ImageInfo& info = job.image.info();
    const bool ome = lowerCase(extensionOf(job.path)).starts_with(".ome");
    // In a stack, ImageJ takes colours side by side only if they are bytes.
    const bool wideColours =
        info.type == VoxelType::UInt16 && info.channels == 3 && (ome || info.size[2] * info.times == 1);
    const bool colour = (info.colours == ColourModel::Rgb || info.colours == ColourModel::Rgba) &&
                        (info.type == VoxelType::UInt8 || wideColours);
    const int samples = colour ? info.channels : 1;
    const std::string description = (ome ? omeDescription : imageJDescription)(info, samples, job.note);
    const std::string header =
        tiffDirectories(info, samples, description, ome || colour ? ImageJExtras() : imageJExtrasOf(info));
    const auto sink = createFile(job.path);
    sink->writeText(0, header);
    const char* misreading = nullptr;
    writeArray(job, *sink, std::ssize(header), colour ? "tzyxc" : "tzcyx", [&](const Volume& block) {
        misreading = ome || misreading != nullptr ? misreading : imageJMisreading(block);
    });
    sink->finish();
    if (misreading != nullptr) {
        job.warnings.emplace_back(misreading);
    }
}

}  // namespace voxlens
