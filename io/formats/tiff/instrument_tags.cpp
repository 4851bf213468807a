// What MetaMorph and electron microscopes add to a plain TIFF file.

#include <cmath>

#include "compute/image/text.h"
#include "io/formats/header_text.h"
#include "io/formats/scene_choice.h"
#include "io/formats/tiff/tiff_dialects.h"
#include "io/storage/array_reader.h"
#include "io/storage/calibration.h"
#include "io/storage/placement.h"
#include "io/storage/recoding.h"

namespace voxlens {
namespace {

constexpr int metaMorphSettingsTag = 33628;
constexpr int metaMorphPlanesTag = 33629;
constexpr int zeissSemTag = 34118;
constexpr std::array feiTags{34682, 34680};

double tiffFraction(const Record& fields, std::int64_t offset) {
    const double below = fields.at<std::int32_t>(offset + 4);
    return below == 0 ? 0 : std::abs(fields.at<std::int32_t>(offset) / below);
}

/// The settings are pairs of a key and a value, which may be an offset.
Geometry metaMorphCalibration(const TiffDirectory& tags, double depth, std::vector<std::string>& warnings) {
    enum Key { Calibrated = 3, AlongX, AlongY, UnitName };
    std::map<std::int64_t, std::int64_t> values;
    Record settings = tags.target(metaMorphSettingsTag);
    for (std::int64_t left = std::min(tags.count(metaMorphSettingsTag), settings.size() / 8); left > 0; --left) {
        const std::int64_t key = settings.nextCount<std::uint32_t>();
        values[std::min<std::int64_t>(key, 255)] = settings.nextCount<std::uint32_t>();
    }
    if (values[Calibrated] == 0 || values[AlongX] == 0 || values[AlongY] == 0 || values[UnitName] == 0) {
        return {};
    }
    const Record& file = tags.file();
    Geometry geometry{.spacing = {tiffFraction(file, values[AlongX]), tiffFraction(file, values[AlongY]), depth}};
    Record unit = file.from(values[UnitName]);
    setUnit(geometry, textOfLatin1(unit.nextBytes(unit.nextCount<std::uint32_t>())), warnings);
    return geometry;
}

/// A record for each plane: its step along z, then a day and milliseconds.
Record metaMorphPlanes(const TiffDirectory& tags) {
    return tags.target(metaMorphPlanesTag).part(0, 24 * std::max<std::int64_t>(tags.count(metaMorphPlanesTag), 1));
}

double metaMorphStep(const TiffDirectory& tags) {
    const Record planes = metaMorphPlanes(tags);
    return std::max(tiffFraction(planes, 0), tiffFraction(planes, planes.size() - 24));
}

/// Only the first plane has a directory.
void takeMetaMorphStack(const ReadJob& job, const TiffDirectory& tags, const TiffFile& file, StoredImage& stored) {
    const std::int64_t count = tags.count(metaMorphPlanesTag);
    const Record planes = metaMorphPlanes(tags);
    const TiffPage& page = file.pages().front();
    if (!page.pixels) {
        throw Error("compressed MetaMorph stacks cannot be read; " + conversionAdvice(".stk"));
    }
    std::vector<double> stamps;
    for (std::int64_t at = 8; at < planes.size(); at += 24) {
        stamps.push_back(86'400.0 * planes.at<std::uint32_t>(at) + planes.at<std::uint32_t>(at + 4) / 1000.0);
    }
    const bool film =
        metaMorphStep(tags) == 0 && std::ranges::adjacent_find(stamps, std::greater_equal()) == stamps.end();
    const ImageInfo info = infoOfTiffPages(page, {film ? "t" : "z", {count}});
    stored = storedArray(job.bytes, *page.pixels, ArrayShape::of(info, page.planar ? "tzcyx" : "tzyxc"), page.encoding);
    stored.info = info;
    setTimeStep(stored, stamps);
}

/// The value of the first line that reads `name = value`.
std::string_view settingNamed(std::string_view text, std::string_view name) {
    for (const std::string_view line : wordsOf(text, "\r\n")) {
        if (const std::size_t equals = line.find('='); trimmed(line.substr(0, equals)) == name) {
            return trimmed(line.substr(equals + 1));
        }
    }
    return {};
}

void takeZeissSemPixelSize(const std::string& text, StoredImage& stored) {
    const std::string_view own = settingNamed(text, "Image Pixel Size");
    const auto words = wordsOf(own.empty() ? settingNamed(text, "Pixel Size") : own);
    if (words.size() == 2) {
        // The older setting is for a picture 1024 pixels wide.
        const double size =
            parseNumber(words[0]).value_or(0) * (own.empty() ? 1024 / static_cast<double>(stored.info.size[0]) : 1);
        Geometry geometry{.spacing = {size, size, 0}};
        setUnit(geometry, words[1].ends_with("\xb5m") ? "um" : words[1], stored.warnings);
        setSpacing(stored, geometry.spacing, geometry.unit);
    }
}

void takeInstrumentSpacing(const TiffDirectory& tags, StoredImage& stored) {
    if (tags.has(metaMorphPlanesTag) && tags.has(metaMorphSettingsTag)) {
        const Geometry geometry = metaMorphCalibration(tags, metaMorphStep(tags), stored.warnings);
        setSpacing(stored, geometry.spacing, geometry.unit);
    }
    takeZeissSemPixelSize(tags.text(zeissSemTag), stored);
    for (const int tag : feiTags) {
        const std::string text = tags.text(tag);
        const auto metres = [&](const char* name) { return parseNumber(settingNamed(text, name)).value_or(0); };
        setSpacingInMetres(stored, {metres("PixelWidth"), metres("PixelHeight"), 0});
    }
}

}  // namespace

void takeInstrumentTags(const ReadJob& job, const TiffDirectory& tags, const TiffFile& file, StoredImage& stored) {
    if (tags.has(metaMorphPlanesTag) && tags.count(metaMorphPlanesTag) > 1 && file.pages().size() == 1) {
        takeMetaMorphStack(job, tags, file, stored);
    }
    try {
        takeInstrumentSpacing(tags, stored);
    } catch (const Error&) {  // Programs that rewrite a file keep such tags, but not what they point to.
        stored.warnings.emplace_back("the instrument's own tags are damaged, so its pixel size is not read");
    }
}

}  // namespace voxlens
