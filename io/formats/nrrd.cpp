#include <cmath>

#include "compute/image/content.h"
#include "compute/image/duration.h"
#include "compute/image/text.h"
#include "io/formats/companion_file.h"
#include "io/formats/format_table.h"
#include "io/formats/header_text.h"
#include "io/storage/array_reader.h"
#include "io/storage/file_error.h"
#include "io/storage/placement.h"

namespace voxlens {
namespace {

/// In the order of Scalar, the spelling that is written first.
constexpr std::array<std::string_view, 11> nrrdTypeNames{
    "uint8,uchar,unsigned char,uint8_t",
    "int8,signed char,int8_t",
    "uint16,ushort,unsigned short,unsigned short int,uint16_t",
    "int16,short,short int,signed short,signed short int,int16_t",
    "uint32,uint,unsigned int,uint32_t",
    "int32,int,signed int,int32_t",
    "float",
    "double",
    "",
    "uint64,ulonglong,unsigned long long,unsigned long long int,uint64_t",
    "int64,longlong,long long,long long int,signed long long,signed long long int,int64_t"};

constexpr std::string_view nrrdNoteKey = "voxlens:=";

Scalar nrrdScalar(const std::string& name) {
    for (std::size_t i = 0; i < nrrdTypeNames.size(); ++i) {
        if (std::ranges::count(wordsOf(nrrdTypeNames[i], ","), lowerCase(name)) > 0) {
            return static_cast<Scalar>(i);
        }
    }
    throw Error("the voxel type " + excerpt(name) + " cannot be read");
}

/// The vectors of a list such as "none (1,0,0) (0, 1, 0)"; empty for each "none".
std::vector<std::vector<double>> nrrdVectors(std::string_view field, std::string_view text) {
    std::vector<std::vector<double>> vectors;
    for (text = trimmed(text); !text.empty(); text = trimmed(text)) {
        const bool none = text.starts_with("none");
        const std::size_t length = none ? 4 : std::min(text.find(')'), text.size() - 1) + 1;
        vectors.push_back(none ? std::vector<double>() : numbersOf(field, text.substr(0, length), "(), \t"));
        text.remove_prefix(length);
    }
    return vectors;
}

Vector3 nrrdPoint(std::vector<double> components) {
    components.resize(3);
    return {components[0], components[1], components[2]};
}

/// A letter of "xyzct" for each axis, fastest first.
std::string nrrdAxes(const HeaderFields& fields, std::size_t count) {
    const std::string kindList = lowerCase(fields.get({"kinds"}));
    auto kinds = wordsOf(kindList);
    kinds.resize(count, "???");
    const std::string labelList = lowerCase(fields.get({"labels"}));
    auto labels = split(labelList, '"');
    labels.resize(2 * count);
    const auto steps = nrrdVectors("space directions", fields.get({"spacedirections"}));
    std::string axes;
    for (std::size_t i = 0; i < count; ++i) {
        const bool spatialKind = kinds[i] == "domain" || kinds[i] == "space" || kinds[i] == "???" || kinds[i] == "none";
        const bool spatial = steps.size() == count ? !steps[i].empty() : spatialKind;
        const std::string_view wishes = kinds[i] == "time" || labels[2 * i + 1] == "time" ? "tc"
                                        : spatial                                         ? "xyztc"
                                                                                          : "ct";
        const std::size_t wish = wishes.find_first_not_of(axes);
        if (wish == std::string_view::npos) {
            throw Error("its axes do not fit x, y, z, channels and time");
        }
        axes += wishes[wish];
    }
    return axes;
}

Geometry nrrdGeometry(const HeaderFields& fields, const std::string& axes, std::vector<std::string>& warnings) {
    const auto steps = nrrdVectors("space directions", fields.get({"spacedirections"}));
    const auto spacings = numbersOf("spacings", fields.get({"spacings"}));
    Geometry geometry;
    for (int axis = 0; axis < 3; ++axis) {
        const std::size_t index = axes.find("xyz"[axis]);
        if (index < steps.size() && !steps[index].empty()) {
            geometry.setStep(axis, nrrdPoint(steps[index]));
        } else if (index < spacings.size() && !std::isnan(spacings[index])) {
            geometry.spacing[axis] = spacings[index];
        } else if (axis == 2) {
            geometry.setStep(axis, crossOf(geometry.directionOf(0), geometry.directionOf(1)));
        }
    }
    if (const auto origin = nrrdVectors("space origin", fields.get({"spaceorigin"})); !origin.empty()) {
        geometry.origin = nrrdPoint(origin.front());
    }
    const std::string space = lowerCase(fields.get({"space"}));
    const bool ras = space.starts_with("right-anterior") || space.starts_with("ras");
    const bool las = space.starts_with("left-anterior") || space.starts_with("las");
    geometry = mirrored(geometry, ras, ras || las);
    geometry.oriented =
        !steps.empty() && (ras || las || space.starts_with("left-posterior") || space.starts_with("lps"));

    const std::string unitList = fields.get({"spaceunits", "units"});
    const auto quoted = split(unitList, '"');
    const auto unit = [&](int axis) {
        // Space units count along the world's axes, and the others along the array's.
        const std::size_t index = fields.has("spaceunits") ? axis : axes.find("xyz"[axis]);
        // Slicer and ITK leave the unit out, and mean millimetres.
        return std::string(index < quoted.size() / 2        ? quoted[2 * index + 1]
                           : geometry.oriented && axis == 0 ? "mm"
                                                            : "");
    };
    const std::array names{unit(0), unit(1).empty() ? unit(0) : unit(1), unit(2).empty() ? unit(0) : unit(2)};
    if (std::ranges::count(names, names[0]) < 3 &&
        std::abs(geometry.direction[0] * geometry.direction[4] * geometry.direction[8]) < 1) {
        warnings.emplace_back("its axes are rotated and have different units; check the spacing");
    }
    setUnits(geometry, names, warnings);
    return geometry;
}

std::optional<double> nrrdTimeStep(const HeaderFields& fields, const std::string& axes) {
    const std::size_t index = axes.find('t');
    const auto spacings = numbersOf("spacings", fields.get({"spacings"}));
    const std::string unitList = fields.get({"units"});
    const auto quoted = split(unitList, '"');
    return index < spacings.size() && 2 * index + 1 < quoted.size() ? secondsOf(spacings[index], quoted[2 * index + 1])
                                                                    : std::nullopt;
}

/// 3D Slicer's segmentations list their segments among the header's key-value pairs.
void takeSegments(const HeaderFields& pairs, ImageInfo& info) {
    LabelNames names;
    for (std::string segment = "Segment0_"; pairs.has(segment + "LabelValue");) {
        const bool fresh =
            names.emplace(integerOf("LabelValue", pairs.get({segment + "LabelValue"})), pairs.get({segment + "Name"}))
                .second;
        declareContent(info, Content::Labels);
        if (!fresh) {  // Segments that overlap lie in layers, which number them anew.
            return;
        }
        segment = "Segment" + std::to_string(names.size()) + '_';
    }
    nameLabels(info, std::move(names));
}

StoredImage nrrdVoxels(const BytesPtr& bytes, std::int64_t offset, const HeaderFields& fields,
                       const ArrayShape& shape) {
    HeaderLines skipped(bytes, offset);
    for (std::int64_t lines = integerOf("line skip", fields.get({"lineskip"}, "0")); lines > 0 && skipped.next();) {
        --lines;
    }
    offset = skipped.offset();
    const std::int64_t skip = integerOf("byte skip", fields.get({"byteskip"}, "0"));
    const Encoding encoding{nrrdScalar(fields.required("type")), lowerCase(fields.get({"endian"})) == "big"};
    const std::string coding = lowerCase(fields.required("encoding"));
    if (coding == "raw") {
        return storedArray(bytes,
                           skip < 0 ? std::max(offset, offsetOfTrailingArray(*bytes, shape, encoding)) : offset + skip,
                           shape, encoding);
    }
    if (skip >= 0 && (coding == "gzip" || coding == "gz")) {
        return storedArray(inflated(bytes, offset), skip, shape, encoding);
    }
    if (skip >= 0 && (coding == "ascii" || coding == "text" || coding == "txt")) {
        return storedTextArray(bytes->text(offset + skip, bytes->size()), shape, encoding.scalar);
    }
    throw Error("the encoding " + excerpt(coding) + (skip < 0 ? " with a byte skip of -1" : "") +
                " cannot be read; save it as raw or gzip");
}

std::filesystem::path nrrdDataFile(const std::filesystem::path& header, const std::string& name) {
    if (wordsOf(name).front() == "LIST" || (name.find('%') != std::string::npos && wordsOf(name).size() >= 4)) {
        throw Error("data spread over several files cannot be read; join them with 'unu save -f nrrd'");
    }
    return companionOf(header, name);
}

StoredImage readNrrd(const ReadJob& job) {
    HeaderLines lines(job.bytes);
    if (!lines.next().value_or("").starts_with("NRRD")) {
        throw Error("the file does not start with a NRRD header; it is corrupt or of another format");
    }
    HeaderFields fields;
    HeaderFields pairs;
    std::string note;
    for (auto line = lines.next(); line && !line->empty(); line = lines.next()) {
        const std::size_t colon = line->find(':');
        if (line->starts_with(nrrdNoteKey)) {
            for (std::size_t at = nrrdNoteKey.size(); at < line->size(); ++at) {
                at += static_cast<std::size_t>(line->compare(at, 2, "\\\\") == 0);
                note += (*line)[at];
            }
        } else if (colon != std::string::npos && line->compare(colon, 2, ":=") == 0) {
            pairs.add(line->substr(0, colon), line->substr(colon + 2));
        } else if (colon != std::string::npos && !line->starts_with('#')) {
            std::string name = line->substr(0, colon);
            std::erase(name, ' ');
            fields.add(name, line->substr(colon + 1));
        }
    }
    const auto sizes = integersOf("sizes", fields.required("sizes"));
    if (std::ssize(sizes) != integerOf("dimension", fields.required("dimension"))) {
        throw Error("the header's dimension and sizes disagree; the file is corrupt");
    }
    const std::string axes = nrrdAxes(fields, sizes.size());
    const ArrayShape shape{{axes.rbegin(), axes.rend()}, {sizes.rbegin(), sizes.rend()}};
    const std::string dataName = fields.get({"datafile"});
    const auto detached = [&](const BytesPtr& bytes) { return nrrdVoxels(bytes, 0, fields, shape); };
    StoredImage stored = dataName.empty() ? nrrdVoxels(job.bytes, lines.offset(), fields, shape)
                                          : storedInCompanion(job.path, nrrdDataFile(job.path, dataName), detached);
    stored.info.geometry = nrrdGeometry(fields, axes, stored.warnings);
    stored.unitAssumed = stored.info.geometry.oriented && !fields.has("spaceunits");
    if (lowerCase(fields.get({"kinds"})).find("rgb") != std::string::npos && stored.info.channels <= 4) {
        stored.info.colours = pictureColours(stored.info.channels);
    }
    stored.info.acquisition.timeStep = nrrdTimeStep(fields, axes);
    takeSegments(pairs, stored.info);
    stored.depthUnknown = axes.find('z') == std::string::npos;
    stored.note = note;
    return stored;
}

void writeNrrd(const WriteJob& job) {
    const ImageInfo& info = job.image.info();
    const Geometry& geometry = info.geometry;
    const std::size_t rank = liesInOwnPlane(info) ? 2 : 3;
    const std::string axes =
        std::string(info.times > 1 ? "t" : "") + (rank == 3 ? "zyx" : "yx") + (info.channels > 1 ? "c" : "");
    const auto vector = [&](const Vector3& v) { return " (" + formatNumbers(std::span(v).first(rank), ",") + ")"; };
    const char* channelKind = info.colours == ColourModel::Rgb    ? " RGB-color"
                              : info.colours == ColourModel::Rgba ? " RGBA-color"
                                                                  : " vector";
    std::string sizes = "sizes:";
    std::string kinds = "\nkinds:";
    std::string labels = "\nlabels:";
    std::string steps = "\nspace directions:";
    std::string units = "\nspace units:";
    std::string spacings = "\nspacings:";
    std::string timeUnits = "\nunits:";
    const std::optional<double> timeStep = info.acquisition.timeStep;
    for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
        const bool spatial = *axis >= 'x';
        sizes += " " + std::to_string(ArrayShape::of(info, axes).length(*axis));
        kinds += spatial ? " domain" : *axis == 'c' ? channelKind : " list";  // ITK refuses the kind "time".
        labels += *axis == 't' ? R"( "time")" : R"( "")";
        steps += spatial ? vector(geometry.stepOf(*axis - 'x')) : " none";
        units += spatial ? " \"" + std::string(nameOf(geometry.unit)) + "\"" : "";
        spacings += *axis == 't' ? ' ' + formatNumber(timeStep.value_or(1)) : " nan";
        timeUnits += *axis == 't' ? R"( "s")" : R"( "")";
    }
    std::string header =
        "NRRD0004\ntype: " + std::string(split(nrrdTypeNames.at(static_cast<std::size_t>(info.type)), ',')[0]) +
        "\ndimension: " + std::to_string(axes.size()) +
        (geometry.oriented ? "\nspace: left-posterior-superior\n"
                           : "\nspace dimension: " + std::to_string(rank) + "\n") +
        sizes + kinds + (info.times > 1 ? labels : "") + steps + (geometry.unit == Unit::None ? "" : units) +
        (timeStep ? spacings + timeUnits : "") + "\nspace origin:" + vector(geometry.origin) +
        "\nendian: little\nencoding: raw\n" + std::string(nrrdNoteKey);
    for (const char c : job.note) {
        header.append(c == '\\' ? 2 : 1, c);
    }
    if (lowerCase(extensionOf(job.path)) == ".nhdr") {
        const std::filesystem::path data = detachedDataOf(job.path);
        writeWholeFile(job.path, header + "\ndata file: ./" + data.filename().string() + "\n");
        writeArrayFile(job, data, "", axes);
    } else {
        writeArrayFile(job, job.path, header + "\n\n", axes);
    }
}

}  // namespace

Format nrrdFormat() {
    return {.name = "NRRD",
            .extensions = {".nrrd", ".nhdr"},
            .read = readNrrd,
            .write = writeNrrd,
            .recognises = [](std::string_view head) { return head.starts_with("NRRD000"); },
            .noteInFront = true};
}

}  // namespace voxlens
