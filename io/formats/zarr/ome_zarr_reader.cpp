#include <cmath>

#include "compute/image/text.h"
#include "io/formats/axis_names.h"
#include "io/formats/format_table.h"
#include "io/formats/part_choice.h"
#include "io/formats/zarr/ome_zarr.h"
#include "io/formats/zarr/ome_zarr_details.h"
#include "io/formats/zarr/zarr_array.h"
#include "io/formats/zarr/zarr_documents.h"
#include "io/storage/file_error.h"
#include "io/storage/json_text.h"
#include "io/storage/note.h"
#include "io/storage/placement.h"

namespace voxlens {
namespace {

using nlohmann::json;

double zarrFill(const json& value) {
    if (value.is_string()) {
        return parseNumber(value.get<std::string>()).value_or(NAN);  // "Infinity", or NaN by name or by its bits.
    }
    return value.is_number() ? value.get<double>() : static_cast<double>(value == true);
}

void describeZarr2(const json& document, ZarrArray& array) {
    document.at("chunks").get_to(array.chunk);
    array.encoding = encodingOfNumpy(document.at("dtype").get<std::string>());
    // OME-Zarr 0.2 nests its chunks in folders without saying so.
    const json separator = document.value("dimension_separator", json());
    const std::filesystem::directory_iterator entries(array.folder);
    const auto first = std::ranges::find_if(entries, [](const std::filesystem::directory_entry& entry) {
        return entry.path().filename().string().find_first_of("0123456789") == 0;
    });
    const bool nested = separator.is_null() && first != end(entries) && first->is_directory();
    array.separator = separator == "/" || nested ? '/' : '.';
    if (document.value("order", "C") == "F") {
        std::ranges::reverse(array.chunkAxes);
    }
    for (const json& filter : document.value("filters", json())) {
        array.codecs.push_back(zarrCodecNamed(filter.at("id")));
    }
    if (const json& compressor = document.at("compressor"); !compressor.is_null()) {
        array.codecs.push_back(zarrCodecNamed(compressor.at("id")));
    }
}

void describeZarr3Codecs(const json& codecs, ZarrArray& array) {
    for (const json& codec : codecs) {
        const std::string name = codec.is_string() ? codec : codec.at("name");
        const json settings = codec.is_string() ? json::object() : codec.value("configuration", json::object());
        if (name == "bytes") {
            array.encoding.bigEndian = settings.value("endian", json()) == "big";
        } else if (name == "transpose") {
            const std::string before = std::exchange(array.chunkAxes, {});
            for (const json& index : settings.at("order")) {
                array.chunkAxes += index < before.size() && index >= 0 ? before[index.get<std::size_t>()] : '?';
            }
            if (!std::ranges::is_permutation(array.chunkAxes, before)) {
                throw Error("its transpose codec does not name each axis once");
            }
        } else if (name == "sharding_indexed" && codecs.size() == 1 && !array.sharding) {
            array.sharding = {array.chunk, {}, settings.value("index_location", "end") == "start"};
            for (const json& indexCodec : settings.at("index_codecs")) {
                if (indexCodec.at("name") != "bytes") {
                    array.sharding->indexCodecs.push_back(zarrCodecNamed(indexCodec.at("name")));
                }
            }
            settings.at("chunk_shape").get_to(array.chunk);
            describeZarr3Codecs(settings.at("codecs"), array);
        } else {
            array.codecs.push_back(zarrCodecNamed(name));
        }
    }
}

void describeZarr3(const json& document, ZarrArray& array) {
    document.at("chunk_grid").at("configuration").at("chunk_shape").get_to(array.chunk);
    const std::string type = document.at("data_type");
    array.encoding = {type == "bool" ? Scalar::UInt8 : scalarNamed(type)};
    const json& keys = document.at("chunk_key_encoding");
    const bool prefixed = keys.at("name") == "default";
    array.keyPrefix = prefixed ? "c" : "";
    array.separator =
        keys.value("configuration", json::object()).value("separator", prefixed ? "/" : ".") == "/" ? '/' : '.';
    describeZarr3Codecs(document.at("codecs"), array);
}

/// Version 3 names the axes itself, and xarray does so in an attribute.
std::string zarrArrayAxes(const std::filesystem::path& folder, const json& document) {
    std::vector<std::string> names;
    for (const json& name :
         document.value("dimension_names", zarrAttributes(folder).value("_ARRAY_DIMENSIONS", json()))) {
        names.push_back(name.is_string() ? name : "");
    }
    return axesOfNames(names, document.at("shape").size());
}

ZarrArray zarrArrayAt(const std::filesystem::path& folder, const std::string& axes) {
    if (!isZarrArray(folder)) {
        throw FileError(folder, "there is no Zarr array here; copy the store again");
    }
    const bool version2 = std::filesystem::exists(folder / ".zarray");
    const json document = zarrDocument(folder / (version2 ? ".zarray" : "zarr.json"));
    const bool named = axes.find('x') != std::string::npos;
    ZarrArray array{
        folder, ArrayShape::unnamed(document.at("shape"), named ? axes : zarrArrayAxes(folder, document)), {}, {}};
    array.chunkAxes = array.shape.axes;
    array.fill = zarrFill(document.value("fill_value", json()));
    (version2 ? describeZarr2 : describeZarr3)(document, array);
    return array;
}

/// A missing chunk means the fill value, but only while the array itself is there.
StoredImage storedWhilePresent(const ZarrArray& array) {
    StoredImage stored = array.stored();
    const std::filesystem::path metadata =
        array.folder / (std::filesystem::exists(array.folder / ".zarray") ? ".zarray" : "zarr.json");
    stored.read = [metadata, read = std::move(stored.read)](Frame frame, const Region& region,
                                                            const Progress& progress) {
        Volume voxels = read(frame, region, progress);
        if (!std::filesystem::exists(metadata)) {
            throw Error("the store was moved or deleted while it was open; open it again");
        }
        return voxels;
    };
    return stored;
}

/// Version 0.3 lists names, and later ones objects with a name and a type.
std::string omeZarrAxes(const json& multiscale) {
    std::string axes;
    for (const json& axis : multiscale.value("axes", json::array())) {
        const char letter = axisOfName((axis.is_string() ? axis : axis.at("name")).get<std::string>());
        const json type = axis.is_string() ? json() : axis.value("type", json());
        const bool spatial = type == "space" && letter < 'x';
        axes += type == "time" ? 't' : type == "channel" ? 'c' : spatial ? '?' : letter != '?' ? letter : 'c';
    }
    for (const char letter : {'x', 'y', 'z'}) {
        if (const std::size_t unnamed = axes.rfind('?');
            unnamed != std::string::npos && axes.find(letter) == std::string::npos) {
            axes[unnamed] = letter;
        }
    }
    return axes;
}

Geometry omeZarrGeometry(const json& multiscale, const json& dataset, const std::string& axes,
                         std::vector<std::string>& warnings) {
    Geometry geometry;
    std::array<std::string, 3> units;
    for (int axis = 0; axis < 3; ++axis) {
        const std::size_t index = axes.find("xyz"[axis]);
        if (index == std::string::npos) {
            continue;
        }
        for (const json* holder : {&dataset, &multiscale}) {
            for (const json& transform : holder->value("coordinateTransformations", json::array())) {
                const double scale = transform.contains("scale") ? transform["scale"].at(index).get<double>() : 1;
                const double shift =
                    transform.contains("translation") ? transform["translation"].at(index).get<double>() : 0;
                geometry.spacing[axis] *= scale;
                geometry.origin[axis] = geometry.origin[axis] * scale + shift;
            }
        }
        const json described = multiscale.value("axes", json::array())[index];
        units[axis] = described.contains("unit") && described["unit"].is_string() ? described.value("unit", "") : "";
    }
    setUnits(geometry, units, warnings);
    return geometry;
}

/// The images and plain arrays below a group, such as the series of bioformats2raw or the fields of a plate.
void listZarrImages(const std::filesystem::path& root, const std::filesystem::path& below, int depth,
                    std::vector<PartNeeded::Part>& parts) {
    if (isZarrArray(root / below) || !multiscalesOf(zarrAttributes(root / below)).empty()) {
        parts.push_back({below.string(), isZarrArray(root / below) ? "array" : "multiscale image"});
        return;
    }
    for (const auto& entry : std::filesystem::directory_iterator(root / below)) {
        if (depth > 0 && entry.is_directory() && isZarrFolder(entry.path())) {
            listZarrImages(root, below / entry.path().filename(), depth - 1, parts);
        }
    }
}

std::filesystem::path chosenZarrImage(const std::filesystem::path& root, const std::string& wanted) {
    if (std::filesystem::exists(root / zarrPlanName)) {
        throw Error("this output is unfinished; run the command that wrote it again with --resume");
    }
    if (!wanted.empty() && isZarrFolder(root / wanted)) {
        return root / wanted;
    }
    std::vector<PartNeeded::Part> parts;
    listZarrImages(root, "", 4, parts);
    if (parts.empty()) {
        throw Error("the folder holds no Zarr image; copy it again with its hidden files");
    }
    if (parts.size() > 1 || !wanted.empty()) {
        std::ranges::sort(parts, {}, &PartNeeded::Part::id);
        throw choiceAmong(parts, PartNeeded::Kind::Dataset, wanted);
    }
    return root / parts.front().id;
}

StoredImage readZarrImage(const std::filesystem::path& folder, const ReadOptions& options) {
    if (isZarrArray(folder)) {
        return storedWhilePresent(zarrArrayAt(folder, options.axes));
    }
    const json attributes = zarrAttributes(folder);
    const json multiscale = multiscalesOf(attributes).at(0);
    const std::string axes = options.axes.find('x') == std::string::npos ? omeZarrAxes(multiscale) : options.axes;
    std::vector<StoredImage> levels;
    for (const json& dataset : multiscale.at("datasets")) {
        ZarrArray array = zarrArrayAt(folder / dataset.at("path").get<std::string>(), axes);
        if (attributes.contains("voxlens") && array.keyPrefix.empty()) {
            array.fill.reset();  // Voxlens writes every chunk, so a missing one was lost.
        }
        StoredImage& level = levels.emplace_back(storedWhilePresent(array));
        level.info.geometry = omeZarrGeometry(multiscale, dataset, array.shape.axes, level.warnings);
        for (int axis = 0; axis < 3 && !dataset.contains("coordinateTransformations"); ++axis) {
            level.info.geometry.spacing[axis] *=
                static_cast<double>(levels[0].info.size[axis]) / static_cast<double>(level.info.size[axis]);
        }
    }
    if (levels.empty()) {
        throw Error("its multiscale image lists no dataset");
    }
    StoredImage stored = levels.front();
    stored.reducedLevels.assign(levels.begin() + 1, levels.end());
    stored.note = attributes.contains("voxlens") ? formatJson({{"voxlens", attributes["voxlens"]}}) : "";
    takeZarrDetails(attributes, axes, stored.info);
    return stored;
}

StoredImage readOmeZarr(const ReadJob& job) {
    try {
        return readZarrImage(chosenZarrImage(job.path, job.options.part), job.options);
    } catch (const json::exception& error) {
        const std::string_view cause = error.what();
        throw Error("its Zarr metadata is not as specified (" + std::string(cause.substr(cause.find(']') + 2)) + ")");
    }
}

}  // namespace

bool isZarrFolder(const std::filesystem::path& folder) {
    const std::array<std::string_view, 5> marks{".zarray", ".zgroup", ".zattrs", "zarr.json", zarrPlanName};
    return std::ranges::any_of(marks, [&](std::string_view mark) {
        std::error_code ignored;
        return std::filesystem::exists(folder / mark, ignored);
    });
}

Format omeZarrFormat() {
    return {.name = "OME-Zarr",
            .extensions = {".ome.zarr", ".zarr"},
            .read = readOmeZarr,
            .write = writeOmeZarr,
            .keeps = Keeps::Position,
            .namesAxes = true,
            .folder = true};
}

}  // namespace voxlens
