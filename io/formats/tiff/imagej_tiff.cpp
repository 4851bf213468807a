#include <tiff.h>

#include "compute/image/duration.h"
#include "compute/image/text.h"
#include "io/formats/header_text.h"
#include "io/formats/tiff/tiff_dialects.h"
#include "io/storage/array_reader.h"
#include "io/storage/conversion.h"
#include "io/storage/file_error.h"
#include "io/storage/placement.h"

namespace voxlens {
namespace {

/// ImageJ escapes letters beyond ASCII, and its older versions wrote them in Latin-1.
std::string imageJUnit(const std::string& name) {
    const std::string lower = lowerCase(name);
    if (lower == "\\u00b5m" || lower == "\\u03bcm" || lower == "\xb5m") {
        return "um";
    }
    return lower == "\\u00c5" || lower == "\\u212b" || lower == "\xc5" ? "angstrom" : name;
}

Geometry imageJGeometry(const HeaderFields& fields, const TiffTags& tags, std::vector<std::string>& warnings) {
    const auto number = [&](const std::string& name) { return parseNumber(fields.get({name})); };
    const Vector3 spacing{spacingOfResolution(tags.resolution[0]), spacingOfResolution(tags.resolution[1]),
                          std::abs(number("spacing").value_or(1))};
    const auto unit = [&](std::string_view name) { return imageJUnit(fields.get({name, "unit"})); };
    Geometry geometry{.spacing = spacing};
    setUnits(geometry, {unit("xunit"), unit("yunit"), unit("zunit")}, warnings);
    for (int axis = 0; axis < 3; ++axis) {
        geometry.origin[axis] = 0 - number("xyz"[axis] + std::string("origin")).value_or(0) * geometry.spacing[axis];
    }
    if (tags.resolutionUnit == RESUNIT_CENTIMETER && geometry.unit != Unit::None && tags.resolution[0] > 1 &&
        lowerCase(fields.get({"unit"})) != "cm") {
        for (int axis = 0; axis < 2; ++axis) {
            const double ratio =
                10 * spacing[axis] * unitRatio(Unit::Millimetre, geometry.unit) / geometry.spacing[axis];
            geometry.spacing[axis] *= ratio;
            geometry.origin[axis] *= ratio;
        }
        if (fields.get({"unit"}) != "um") {  // The one spelling for which ImageJ converts too.
            warnings.push_back(
                "its resolution is in pixels a centimetre, and is taken so; ImageJ would take it as pixels a " +
                excerpt(fields.get({"unit"})) + ", so check the spacing");
        }
    }
    return geometry;
}

}  // namespace

StoredImage readImageJTiff(const ReadJob& job, const std::shared_ptr<TiffFile>& file, const TiffTags& tags) {
    HeaderFields fields;
    for (const std::string_view line : wordsOf(tags.description, "\r\n")) {
        const std::size_t equals = line.find('=');
        fields.add(line.substr(0, equals), line.substr(equals + 1));
    }
    const TiffPage first = file->pages().front();
    std::vector<TiffPage> pages = file->pages();
    std::erase_if(pages, [&](const TiffPage& page) { return page.reduced != first.reduced || !page.matches(first); });
    const auto count = [&](std::string_view name) { return integerOf(name, fields.get({name}, "1")); };
    ArrayShape planes{"tzc", {count("frames"), count("slices"), count("channels")}};
    const std::int64_t stated = byteCountOf(planes.info(VoxelType::UInt8));
    const std::int64_t images = std::max(count("images"), std::ssize(pages));
    if (stated != images) {
        planes = {"z", {images}};
    }

    StoredImage stored;
    if (std::ssize(pages) == images) {
        stored = stackOfTiffPages(file, pages, planes);
    } else if (first.pixels && pages.size() == 1 && (first.samples == 1 || planes.length('c') == 1)) {
        // Past 4 GB, ImageJ writes one directory and lets the planes follow one another.
        const ImageInfo info = infoOfTiffPages(first, planes);
        const auto shape = ArrayShape::of(info, first.samples > 1 && !first.planar ? "tzyxc" : "tzcyx");
        stored = storedArray(job.bytes, *first.pixels, shape, first.encoding);
        stored.info = info;
    } else {
        throw Error("the file holds " + std::to_string(pages.size()) + " of its " + std::to_string(images) +
                    " planes; copy it again");
    }
    const auto coefficient = [&](std::string_view name) { return parseNumber(fields.get({name})); };
    if (stored.info.type == VoxelType::UInt16 && coefficient("cf") == 0 && coefficient("c0") == -32768 &&
        coefficient("c1") == 1) {
        stored = converted(std::move(stored), VoxelType::Int16, 1, -32768);  // How ImageJ stores signed voxels.
    } else if (coefficient("cf")) {
        stored.warnings.emplace_back("ImageJ's intensity calibration is not applied; the values are as stored");
    }
    stored.info.geometry = imageJGeometry(fields, tags, stored.warnings);
    const std::string timeUnit = lowerCase(fields.get({"tunit"}, "sec"));
    stored.info.acquisition.timeStep = secondsOf(coefficient("finterval").value_or(0),
                                                 timeUnit.starts_with("\\u00b5") ? 'u' + timeUnit.substr(6) : timeUnit);
    if (stored.info.channels > 1 && first.samples == 1) {
        stored.info.acquisition.channels = channelsOfImageJ(tags.imageJ, stored.info.channels);
    }
    stored.depthUnknown = images == 1 && !fields.has("spacing");
    stored.note = fields.get({"voxlens"});
    return stored;
}

std::string imageJDescription(const ImageInfo& info, int samples, const std::string& note) {
    const Geometry& geometry = info.geometry;
    const int channels = info.channels / samples;
    std::string text = "ImageJ=1.11a\n";
    const auto add = [&](const std::string& name, double value, double usual) {
        text += value == usual ? "" : name + "=" + formatNumber(value) + "\n";
    };
    add("images", static_cast<double>(info.size[2] * channels * info.times), 0);
    add("channels", channels, 1);
    add("slices", static_cast<double>(info.size[2]), 1);
    add("frames", info.times, 1);
    text += channels > 1 || info.times > 1 ? "hyperstack=true\n" : "";
    text += channels > 1 ? "mode=composite\n" : "";
    const std::string unit(geometry.unit == Unit::Micrometre ? "micron" : nameOf(geometry.unit));
    text += "unit=" + (unit.empty() ? "pixel" : unit) + "\n";
    add("finterval", info.acquisition.timeStep.value_or(0), 0);
    add("spacing", geometry.spacing[2], 0);
    for (int axis = 0; axis < 3 && !isRotated(geometry); ++axis) {
        add("xyz"[axis] + std::string("origin"), -geometry.origin[axis] / geometry.spacing[axis], 0);
    }
    return text + "voxlens=" + note + "\n";
}

}  // namespace voxlens
