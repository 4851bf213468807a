#pragma once

#include "io/storage/placement.h"
#include "io/storage/stored_image.h"

namespace voxlens {

/// What Voxlens records with an export, beyond the format's own fields.
struct Note {
    Index3 size{1, 1, 1};
    Geometry geometry{};
    ColourModel colours = ColourModel::Channels;
    Content content = Content::Intensity;
    std::optional<Provenance> provenance{};
    Meaning meaning{};
    Acquisition acquisition{};
};

/// Fields that a reader can do without are added within one version, and left out where they say nothing.
inline constexpr int noteFormatVersion = 1;
inline constexpr std::int64_t noteByteLimit = std::int64_t{40} << 20;

/// One line of ASCII JSON.
std::string formatNote(const Note& note);

/// Whether `text` starts as formatNote's does.
bool isNote(std::string_view text);

/// Throws Error for a damaged note, or one of a later format.
Note parseNote(std::string_view text);

/// Completes the image from the note, unless another program has changed the file's size or geometry since.
/// What the file's own fields say of content and acquisition stays.
void applyNote(const Note& note, Keeps keeps, StoredImage& stored);

/// Where the note of a file without room for it is kept.
std::filesystem::path sidecarOf(const std::filesystem::path& file);

/// Stores `note` beside `file`, with a fingerprint of the file.
void writeSidecar(const std::filesystem::path& file, const std::string& note);

/// The note beside `file`; empty when there is none. Throws Error when it belongs to an earlier file of that name.
std::string readSidecar(const std::filesystem::path& file);

}  // namespace voxlens
