#include <tiff.h>

#include <charconv>
#include <cmath>

#include "compute/image/text.h"
#include "io/formats/format_table.h"
#include "io/formats/tiff/tiff_dialects.h"
#include "io/storage/placement.h"

namespace voxlens {
namespace {

/// Centimetres are taken as a calibration, and so are inches finer than screens and printers use.
Geometry geometryOfResolution(const TiffTags& tags) {
    const double millimetres = tags.resolutionUnit == RESUNIT_CENTIMETER ? 10 : 25.4;
    const double dotsPerInch = std::min(tags.resolution[0], tags.resolution[1]) * 25.4 / millimetres;
    const bool screen = std::abs(dotsPerInch - 72) < 1 || std::abs(dotsPerInch - 96) < 1 || tags.resolution[0] == 1;
    if (tags.resolutionUnit == RESUNIT_NONE || screen ||
        dotsPerInch <= (tags.resolutionUnit == RESUNIT_INCH ? 300 : 0)) {
        return {};
    }
    const double x = spacingOfResolution(tags.resolution[0] / millimetres);
    return {.spacing = {x, spacingOfResolution(tags.resolution[1] / millimetres), x}, .unit = Unit::Millimetre};
}

StoredImage withTiffPalette(StoredImage stored, const std::vector<std::array<std::uint8_t, 3>>& palette) {
    const bool grey = std::ranges::all_of(palette, [](const auto& c) { return c[0] == c[1] && c[0] == c[2]; });
    stored.info.type = VoxelType::UInt8;
    stored.palette = !grey;
    stored.info.channels = grey ? 1 : 3;
    stored.info.colours = pictureColours(stored.info.channels);
    stored.read = [read = std::move(stored.read), palette](Frame frame, const Region& region,
                                                           const Progress& progress) {
        const Volume indices = read({0, frame.time}, region, progress);
        Volume colours(VoxelType::UInt8, region.size);
        for (std::int64_t i = 0; i < indices.voxelCount(); ++i) {
            colours.values<std::uint8_t>()[i] = palette.at(static_cast<std::size_t>(indices.at(i)))[frame.channel];
        }
        return colours;
    };
    return stored;
}

StoredImage readPlainTiff(const ReadJob& job, const std::shared_ptr<TiffFile>& file) {
    const TiffPage main = *std::ranges::max_element(
        file->pages(), {}, [](const TiffPage& page) { return std::pair(!page.reduced, page.width * page.height); });
    std::vector<TiffPage> pages = file->pages();
    std::erase_if(pages, [&](const TiffPage& page) { return page.reduced != main.reduced; });
    const std::size_t strays = std::erase_if(pages, [&](const TiffPage& page) { return !page.matches(main); });
    const TiffTags tags = file->tagsOf(main);
    StoredImage stored = isTifffileArray(tags.description) ? readTifffileArray(file, pages, tags.description)
                                                           : stackOfTiffPages(file, pages, {"z", {std::ssize(pages)}});
    // Over more than 8 bits, a palette only says how to show measured values.
    if (!tags.palette.empty() && main.bits <= 8 && stored.info.channels == 1 && !isFloat(stored.info.type) &&
        lowestOf(stored.info.type) == 0 && job.options.content != Content::Labels) {
        stored = withTiffPalette(std::move(stored), tags.palette);
    }
    stored.info.geometry = geometryOfResolution(tags);
    stored.depthUnknown = true;
    if (strays > 0) {
        stored.warnings.push_back(std::to_string(strays) + " of its pages have another size or type and are left out");
    }
    return stored;
}

StoredImage readTiff(const ReadJob& job) {
    const std::optional<TiffDirectory> first = TiffDirectory::first(job.bytes);
    if (first && first->has(lsmTag) && !first->text(TIFFTAG_IMAGEDESCRIPTION).starts_with("ImageJ=")) {
        return readLsm(job, *first);
    }
    const auto file = std::make_shared<TiffFile>(job.bytes);
    const TiffTags tags = file->tagsOf(file->pages().front());
    const bool imageJ = tags.description.starts_with("ImageJ=");
    const bool ome = !imageJ && tags.description.find('<') != std::string::npos &&
                     tags.description.find("openmicroscopy.org/Schemas/OME") != std::string::npos;
    StoredImage stored = imageJ ? readImageJTiff(job, file, tags)
                         : ome  ? readOmeTiff(job, file, tags.description)
                                : readPlainTiff(job, file);
    if (first && !imageJ && !ome) {
        takeInstrumentTags(job, *first, *file, stored);
    }
    if (file->pages().front().photometric == PHOTOMETRIC_MINISWHITE) {
        stored.warnings.emplace_back("the file shows 0 as white; its values are kept as stored, so 0 is black here");
    }
    if (tags.orientation != ORIENTATION_TOPLEFT) {
        stored.warnings.emplace_back("the file asks to be shown turned or mirrored; it is kept as stored");
    }
    return stored;
}

bool startsAsTiff(std::string_view head) {
    using namespace std::string_view_literals;
    return std::ranges::count(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, head.substr(0, 4)) > 0;
}

}  // namespace

ImageInfo infoOfTiffPages(const TiffPage& page, const ArrayShape& planes) {
    const std::int64_t channels = planes.info(VoxelType::UInt8).channels * std::int64_t{page.samples};
    const ArrayShape shape{"tczyx", {planes.length('t'), channels, planes.length('z'), page.height, page.width}};
    ImageInfo info = shape.info(page.encoding.voxelType());
    info.chunk = page.chunk;
    const bool colour = page.photometric == PHOTOMETRIC_RGB || page.photometric == PHOTOMETRIC_YCBCR;
    if (channels == page.samples && channels == (colour ? 3 : 1) + static_cast<int>(page.alpha)) {
        info.colours = pictureColours(channels);
    }
    return info;
}

StoredImage stackOfTiffPages(const std::shared_ptr<TiffFile>& file, std::vector<TiffPage> pages,
                             const ArrayShape& planes) {
    const TiffPage first = pages.front();
    const ImageInfo info = infoOfTiffPages(first, planes);
    const auto readPlane = [file, pages = std::move(pages), strides = planes.strides(1)](Frame frame,
                                                                                         const Region& region) {
        const int samples = pages.front().samples;
        const TiffPage& page =
            pages.at(strides.offsetOf({frame.channel / samples, frame.time}, {0, 0, region.start[2]}));
        return file->read(page, frame.channel % samples, region);
    };
    return {.info = info, .read = readByPlanes(info.type, readPlane), .wideIntegers = first.encoding.wideInteger()};
}

double spacingOfResolution(double resolution) {
    if (!std::isnormal(resolution) || resolution < 0) {
        return 1;
    }
    std::array<char, 32> digits{};
    const char* end = std::to_chars(digits.begin(), digits.end(), 1 / resolution, std::chars_format::scientific, 6).ptr;
    return parseNumber({digits.data(), end}).value_or(1);
}

Format tiffFormat() {
    return {.name = "TIFF",
            .extensions = {".tif", ".tiff", ".stk"},
            .read = readTiff,
            .write = writeTiff,
            .recognises = startsAsTiff,
            .keeps = Keeps::Position,
            .noteInFront = true,
            .readOnlyExtensions = {".stk"}};
}

Format omeTiffFormat() {
    Format format = tiffFormat();
    format.name = "OME-TIFF";
    format.extensions = {".ome.tif", ".ome.tiff", ".ome.btf"};
    return format;
}

}  // namespace voxlens
