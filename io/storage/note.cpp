#include "io/storage/note.h"

#include <xxhash.h>

#include <cmath>

#include "compute/image/content.h"
#include "compute/image/duration.h"
#include "compute/image/text.h"
#include "io/storage/byte_sink.h"
#include "io/storage/byte_source.h"
#include "io/storage/file_error.h"
#include "io/storage/json_text.h"

namespace voxlens {
namespace {

constexpr std::array<std::string_view, 4> colourModelNames{"channels", "grey-alpha", "rgb", "rgba"};
constexpr std::array<std::string_view, 5> spaceNames{"scanner", "aligned", "talairach", "mni", "template"};

void addDetails(const Note& note, nlohmann::json& fields) {
    if (note.meaning.declared && note.content == Content::Intensity) {
        fields["declared"] = true;
    }
    if (note.meaning.labelNames) {
        fields["label_names"] = *note.meaning.labelNames;
    }
    if (note.acquisition.timeStep) {
        fields["time_step"] = *note.acquisition.timeStep;
    }
    for (std::size_t index = 0; note.acquisition.describesChannels() && index < note.acquisition.channels.size();
         ++index) {
        const Channel& channel = note.acquisition.channels[index];
        fields["channels"].push_back(
            {{"name", channel.name}, {"colour", channel.colour ? formatColour(*channel.colour) : ""}});
    }
}

void takeDetails(const nlohmann::json& fields, Note& note) {
    note.meaning.declared = fields.value("declared", false);
    if (fields.contains("label_names")) {
        note.meaning.labelNames = std::make_shared<const LabelNames>(fields["label_names"].get<LabelNames>());
    }
    note.acquisition.timeStep = secondsOf(fields.value("time_step", 0.0), "s");
    for (const nlohmann::json& channel : fields.value("channels", nlohmann::json::array())) {
        note.acquisition.channels.push_back({channel.at("name"), parseColour(channel.at("colour").get<std::string>())});
    }
}

/// Whether the file states what an export of the note's geometry would, to the precision of the formats.
bool agreesWithNote(const StoredImage& stored, Keeps keeps, const Geometry& noted) {
    const Geometry& stated = stored.info.geometry;
    if (stated == Geometry{} && keeps <= (noted.unit == Unit::None ? Keeps::Spacing : Keeps::Nothing)) {
        return true;
    }
    const Geometry expected = noted.inUnit(stated.unit);
    // Some formats give up the origin along with a direction that they cannot hold.
    const bool hasOrigin =
        stated.origin != Vector3{} || keeps >= (isRotated(noted) ? Keeps::Direction : Keeps::Position);
    const auto near = [](double a, double b, double scale) { return std::abs(a - b) <= 1e-5 * std::abs(scale); };
    bool same = (stated.unit == Unit::None) == (noted.unit == Unit::None) || stored.unitAssumed;
    for (int axis = 0; axis < 3; ++axis) {
        const double spacing = expected.spacing[axis];
        const double origin = expected.origin[axis];
        const bool unsaid = stored.info.size[axis] == 1 && (stated.spacing[axis] == 1 || stored.depthUnknown);
        same = same && (unsaid || near(stated.spacing[axis], spacing, spacing));
        same = same && (!hasOrigin || near(stated.origin[axis], origin, std::abs(origin) + spacing) ||
                        (unsaid && stated.origin[axis] == 0 && !stated.oriented));
    }
    for (int cell = 0; cell < 9 && (keeps == Keeps::Direction || isRotated(stated)); ++cell) {
        same = same && near(stated.direction[cell], expected.direction[cell], 1);
    }
    return same && (keeps < Keeps::Direction || stated.oriented || !noted.oriented);
}

/// Samples the file throughout, so that the cost does not grow with its size.
std::string fingerprintOf(const std::filesystem::path& file) {
    constexpr std::int64_t pieceBytes = 4096;
    const BytesPtr bytes = bytesOfFile(file);
    std::string sampled;
    for (std::int64_t at = 0; at < bytes->size(); at += std::max(pieceBytes, bytes->size() / 256)) {
        sampled += bytes->text(at, pieceBytes);
    }
    return std::to_string(bytes->size()) + "-" + std::to_string(XXH3_64bits(sampled.data(), sampled.size()));
}

}  // namespace

std::string formatNote(const Note& note) {
    const Geometry& geometry = note.geometry;
    nlohmann::json fields{
        {"format", noteFormatVersion},    {"size", note.size},
        {"spacing", geometry.spacing},    {"unit", nameOf(geometry.unit)},
        {"origin", geometry.origin},      {"direction", geometry.direction},
        {"oriented", geometry.oriented},  {"colours", colourModelNames.at(static_cast<std::size_t>(note.colours))},
        {"content", nameOf(note.content)}};
    addDetails(note, fields);
    if (geometry.space != Space::Scanner) {
        fields["space"] = spaceNames.at(static_cast<std::size_t>(geometry.space));
    }
    if (const auto& provenance = note.provenance) {
        fields["provenance"] = {
            {"version", provenance->version},
            {"input_hash", provenance->inputHash},
            {"recipe", provenance->recipe.empty() ? nlohmann::json() : parseJson(provenance->recipe)}};
    }
    return formatJson({{"voxlens", fields}});
}

bool isNote(std::string_view text) {
    return text.starts_with("{\"voxlens\":");
}

Note parseNote(std::string_view text) {
    try {
        const nlohmann::json fields = parseJson(text).at("voxlens");
        if (fields.at("format") != noteFormatVersion) {
            throw Error("it comes from a later version of Voxlens");
        }
        Note note;
        fields.at("size").get_to(note.size);
        fields.at("spacing").get_to(note.geometry.spacing);
        fields.at("origin").get_to(note.geometry.origin);
        fields.at("direction").get_to(note.geometry.direction);
        fields.at("oriented").get_to(note.geometry.oriented);
        note.geometry.unit = unitNamed(fields.at("unit").get<std::string>()).value_or(Unit::None);
        note.geometry.space = enumNamed<Space>(spaceNames, fields.value("space", "")).value_or(Space::Scanner);
        note.colours = enumNamed<ColourModel>(colourModelNames, fields.at("colours").get<std::string>())
                           .value_or(ColourModel::Channels);
        note.content =
            enumNamed<Content>(contentNames, fields.at("content").get<std::string>()).value_or(Content::Intensity);
        takeDetails(fields, note);
        if (const auto found = fields.find("provenance"); found != fields.end()) {
            const nlohmann::json& recipe = found->at("recipe");
            note.provenance = {found->at("version"), recipe.is_null() ? "" : formatJson(recipe),
                               found->at("input_hash")};
        }
        return note;
    } catch (const nlohmann::json::exception&) {
        throw Error("a field is missing or of the wrong kind");
    }
}

void applyNote(const Note& note, Keeps keeps, StoredImage& stored) {
    ImageInfo& info = stored.info;
    if (note.size != info.size) {
        return;
    }
    if (agreesWithNote(stored, keeps, note.geometry)) {
        const Space stated = info.geometry.space;
        info.geometry = note.geometry;
        info.geometry.space = stored.spaceStated ? stated : note.geometry.space;
    }
    if (!isDeclared(info)) {
        info.content = note.content;
        info.meaning = note.meaning;
    } else if (!info.meaning.labelNames) {
        info.meaning.labelNames = note.meaning.labelNames;
    }
    Acquisition& taken = info.acquisition;
    taken.timeStep = taken.timeStep ? taken.timeStep : note.acquisition.timeStep;
    if (std::ssize(note.acquisition.channels) == info.channels) {
        taken.channels.resize(info.channels);
        std::ranges::transform(
            taken.channels, note.acquisition.channels, taken.channels.begin(),
            [](const Channel& own, const Channel& noted) {
                return Channel{own.name.empty() ? noted.name : own.name, own.colour ? own.colour : noted.colour};
            });
    }
    if (note.colours == ColourModel::Channels || info.channels == static_cast<int>(note.colours) + 1) {
        info.colours = note.colours;
    }
}

std::filesystem::path sidecarOf(const std::filesystem::path& file) {
    return file.string() + ".voxlens.json";
}

void writeSidecar(const std::filesystem::path& file, const std::string& note) {
    nlohmann::json sidecar = parseJson(note);
    sidecar["voxlens"]["fingerprint"] = fingerprintOf(file);
    writeWholeFile(sidecarOf(file), formatJson(sidecar) + "\n");
}

std::string readSidecar(const std::filesystem::path& file) {
    if (std::error_code ignored; !std::filesystem::is_regular_file(sidecarOf(file), ignored)) {
        return {};
    }
    std::string text = bytesOfFile(sidecarOf(file))->text(0, noteByteLimit);
    if (text.find('"' + fingerprintOf(file) + '"') == std::string::npos) {
        throw Error("the file has changed since " + sidecarOf(file).filename().string() + " was written");
    }
    return text;
}

}  // namespace voxlens
