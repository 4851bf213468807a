#include "io/image_writer.h"

#include <cmath>

#include "compute/image/text.h"
#include "io/formats/companion_file.h"
#include "io/formats/format_table.h"
#include "io/image_hash.h"
#include "io/storage/array_shape.h"
#include "io/storage/conversion.h"
#include "io/storage/file_error.h"
#include "io/storage/note.h"
#include "io/storage/placement.h"
#include "io/storage/slice_names.h"
#include "io/storage/staging_folder.h"

namespace voxlens {
namespace {

std::filesystem::path withoutTrailingSlash(const std::filesystem::path& path) {
    return path.has_filename() ? path : path.parent_path();
}

const Format& formatToWrite(const std::filesystem::path& path) {
    const Format* format = formatNamedBy(path);
    if (format == nullptr || !format->writes(lowerCase(extensionOf(path)))) {
        std::vector<std::string> extensions;
        for (const FileFormat& writable : writableFormats()) {
            extensions.push_back(writable.extensions.front());
        }
        throw UsageError("the name does not end in a format that can be written; use " + joined(extensions, ", "));
    }
    return *format;
}

void requireShapeFits(const Format& format, const ImageInfo& info, bool sequence) {
    if (format.flat && !sequence && info.size[2] > 1) {
        throw Error(format.name + " holds one slice and the image has " + std::to_string(info.size[2]) +
                    "; use .tif, or a name such as slice###" + format.extensions.front() + " for a file a slice");
    }
    if (format.timeless && info.times > 1) {
        throw Error(format.name + " holds one time point and the image has " + std::to_string(info.times) +
                    "; choose one, or use .ome.tif");
    }
    if (!format.channelCounts.empty() && std::ranges::count(format.channelCounts, info.channels) == 0) {
        throw Error(format.name + " cannot hold " + std::to_string(info.channels) +
                    " channels; choose one, or use .ome.tif");
    }
}

/// The image in a type of the format: exactly where one holds every value, else scaled if the options allow.
StoredImage inTypeOf(const Format& format, const StoredImage& image, const WriteOptions& options,
                     const Progress& progress, std::vector<std::string>& warnings) {
    const ValueRange range = valueRangeOf(image, options.blockBytes, progress);
    for (const VoxelType type : format.types) {
        if (range.fits(type)) {
            return converted(image, type);
        }
    }
    const VoxelType widest = format.types.back();
    if (isFloat(widest) && isFloat(image.info.type) && std::max(-range.low, range.high) <= highestOf(widest)) {
        warnings.push_back(format.name + " has no float64, so the values are rounded to float32");
        return converted(image, widest);
    }
    const std::string values =
        std::string(nameOf(image.info.type)) + " values" +
        (range.low > range.high ? "" : " from " + formatNumber(range.low) + " to " + formatNumber(range.high));
    if (!options.scaleToFit) {
        throw ValuesDoNotFit(format.name + " cannot hold these " + values);
    }
    const double top = isFloat(widest) ? 1 : highestOf(widest);
    const double scale = range.high > range.low ? top / (range.high - range.low) : 0;
    warnings.push_back("the " + values + " are scaled to 0 to " + formatNumber(top));
    return converted(image, widest, scale, scale == 0 ? 0 : -range.low * scale);
}

void warnOfLostGeometry(const Format& format, const Geometry& geometry, std::vector<std::string>& warnings) {
    std::vector<std::string> lost;
    if (format.keeps < Keeps::Spacing && geometry.unit != Unit::None) {
        lost.emplace_back("spacing");
    }
    if (format.keeps < Keeps::Position && geometry.origin != Vector3{}) {
        lost.emplace_back("origin");
    }
    if (format.keeps < Keeps::Direction && isRotated(geometry)) {
        lost.emplace_back("direction");
    }
    if (!lost.empty()) {
        warnings.push_back(format.name + " has no field for the " + joined(lost, " or ") +
                           "; Voxlens keeps a record, which other programs do not read");
    }
}

/// As long as a real one.
constexpr std::string_view pendingHash = "xxh3:not-yet-computed";

bool takesHashLast(const Format& format, const std::filesystem::path& path) {
    return !namesSequence(path) && !lowerCase(extensionOf(path)).ends_with(".gz") &&
           (format.noteInFront || !format.embedsNote);
}

void replacePendingHash(const std::filesystem::path& path, const std::string& hash) {
    const BytesPtr bytes = bytesOfFile(path);
    std::size_t at = std::string::npos;
    for (std::int64_t length = 4096; at == std::string::npos && length / 2 < noteByteLimit; length *= 2) {
        at = bytes->text(0, length).find(pendingHash);
    }
    if (at == std::string::npos || hash.size() != pendingHash.size()) {
        throw std::logic_error("the header has no room for the input's hash");
    }
    const auto sink = reopenFile(path);
    sink->writeText(static_cast<std::int64_t>(at), hash);
    sink->finish();
}

void writeOneFile(const Format& format, const StoredImage& image, const std::filesystem::path& path,
                  const WriteOptions& options, const Progress& progress, std::vector<std::string>& warnings) {
    const ImageInfo& info = image.info;
    Note note{info.size, info.geometry, info.colours, info.content, options.provenance, info.meaning, info.acquisition};
    const bool pending = note.provenance && note.provenance->inputHash == pendingHash;
    format.write({*imageOf(image), path, formatNote(note), options, progress.part(0, pending ? 0.95 : 1), warnings});
    if (pending) {
        note.provenance->inputHash = options.inputHash->finish(progress.part(0.95, 1), options);
        if (format.embedsNote) {
            replacePendingHash(path, note.provenance->inputHash);
        }
    }
    if (const std::string text = formatNote(note); !format.embedsNote && text != formatNote({info.size})) {
        writeSidecar(path, text);
    }
}

/// An earlier series of slices, which would read as one stack with a new one, with its records and data files.
std::vector<std::filesystem::path> filesOfSlices(const std::filesystem::path& pattern) {
    const std::string extension = lowerCase(extensionOf(pattern));
    std::vector<std::filesystem::path> files;
    for (const std::filesystem::path& slice : slicesPresent(pattern)) {
        files.insert(files.end(), {slice, sidecarOf(slice)});
        if (extension == ".mhd" || extension == ".nhdr") {
            files.push_back(detachedDataOf(slice));
        }
    }
    return files;
}

void writeSliceFiles(const Format& format, const StoredImage& image, const std::filesystem::path& pattern,
                     const WriteOptions& options, const Progress& progress, std::vector<std::string>& warnings) {
    const ImageInfo& info = image.info;
    const std::vector<Frame> frames = info.frames();
    const std::int64_t depth = std::max<std::int64_t>(options.blockBytes / (byteCountOf(info) / info.size[2]), 1);
    const std::int64_t slabCount = (info.size[2] + depth - 1) / depth;
    for (std::int64_t first = 0; first < info.size[2]; first += depth) {
        const Progress share = progress.share(first / depth, slabCount);
        const Region slab = info.region().slab(2, first, std::min(depth, info.size[2] - first));
        std::vector<Volume> volumes(frames.size());
        for (std::size_t i = 0; i < frames.size(); ++i) {
            volumes[i] = image.read(frames[i], slab, share.part(0, 0.5).share(i, frames.size()));
        }
        for (std::int64_t z = 0; z < slab.size[2]; ++z) {
            StoredImage slice{info, [&](Frame frame, const Region& region, const Progress&) {
                                  return volumes[frame.time * info.channels + frame.channel].cropped(region.slab(2, z));
                              }};
            slice.info.size[2] = 1;
            slice.info.geometry.origin = info.geometry.positionOf({0, 0, static_cast<double>(first + z)});
            std::vector<std::string> repeated;
            writeOneFile(format, slice, sliceName(pattern, first + z), options,
                         share.part(0.5, 1).share(z, slab.size[2]), first + z == 0 ? warnings : repeated);
        }
    }
}

}  // namespace

std::pair<std::string, std::string> stemAndExtension(const std::filesystem::path& path) {
    const std::filesystem::path whole = (std::filesystem::absolute(path) / "").lexically_normal().parent_path();
    const std::string name = whole.filename().string();
    const std::size_t length = name.size() - (formatNamedBy(whole) == nullptr ? 0 : extensionOf(whole).size());
    return {name.substr(0, length), name.substr(length)};
}

bool writesExtension(const std::string& extension) {
    const Format* format = formatNamedBy("name" + extension);
    return format != nullptr && format->writes(lowerCase(extensionOf("name" + extension))) &&
           extension.find('/') == std::string::npos;
}

void checkWritable(const ImageInfo& info, const std::filesystem::path& path, const WriteOptions& options) {
    namingFile(path, [&] {
        const std::filesystem::path output = withoutTrailingSlash(path);
        const Format& format = formatToWrite(output);
        const bool sequence = namesSequence(output);
        requireShapeFits(format, info, sequence);
        if (!format.folder && (options.resume || options.team.size > 1)) {
            throw UsageError("only an OME-Zarr output can be resumed or shared among processes; name it .zarr");
        }
        if (format.folder && sequence) {
            throw UsageError(format.name + " cannot be written as a file a slice");
        }
        // The folder of a slice sequence, like that of a store, is made if it is missing.
        const std::filesystem::path made = sequence ? folderOf(output) : output;
        if (!(sequence || format.folder) || !std::filesystem::is_directory(made)) {
            requirePlaceForFile(made);
        }
        if (!options.overwrite) {
            std::ranges::for_each(sequence ? slicesPresent(output) : std::vector{output}, requireAbsent);
        }
    });
}

std::vector<std::string> writeImage(const ImageSource& image, const std::filesystem::path& path, WriteOptions options,
                                    Progress progress) {
    checkWritable(image.info(), path, options);
    const std::filesystem::path output = withoutTrailingSlash(path);
    const Format& format = formatToWrite(output);
    if (options.provenance && options.inputHash != nullptr) {
        const bool last = takesHashLast(format, output);
        options.provenance->inputHash =
            last ? std::string(pendingHash) : options.inputHash->finish(progress.part(0, 0.15), options);
        progress = progress.part(last ? 0 : 0.15, 1);
    }
    return namingFile(path, [&] {
        std::vector<std::string> warnings;
        StoredImage fitted{image.info(), [&](Frame frame, const Region& region, const Progress& reading) {
                               return image.read(frame, region, reading);
                           }};
        fitted.expect = [&](const Block& block) { image.expect(block); };
        warnOfLostGeometry(format, image.info().geometry, warnings);
        Progress writing = progress;
        if (std::ranges::count(format.types, image.info().type) == 0) {
            fitted = inTypeOf(format, fitted, options, progress.part(0, 0.5), warnings);
            writing = progress.part(0.5, 1);
        }
        if (format.folder) {
            writeOneFile(format, fitted, output, options, writing, warnings);
            return warnings;
        }
        const bool sequence = namesSequence(output);
        if (sequence) {
            std::filesystem::create_directory(folderOf(output));
        }
        const StagingFolder staging(output);
        (sequence ? writeSliceFiles : writeOneFile)(format, fitted, staging.file(), options, writing, warnings);
        progress.report(1);
        if (const auto earlier = sequence ? std::ssize(slicesPresent(output)) : 0; earlier > image.info().size[2]) {
            warnings.push_back("the " + std::to_string(earlier) + " slices that were there are all replaced");
        }
        staging.publish(options.overwrite,
                        [&] { return sequence ? filesOfSlices(output) : std::vector<std::filesystem::path>(); });
        if (const auto stray = sequence ? strayAmongSlices(output) : std::filesystem::path(); !stray.empty()) {
            warnings.push_back(stray.string() + " is named like the slices and would be read with them; move it away");
        }
        return warnings;
    });
}

std::vector<FileFormat> writableFormats() {
    std::vector<FileFormat> list;
    for (const Format& format : formats()) {
        std::vector<std::string> extensions = format.extensions;
        std::erase_if(extensions, [&](const std::string& extension) { return !format.writes(extension); });
        if (!extensions.empty()) {
            list.push_back({format.name, extensions});
        }
    }
    return list;
}

}  // namespace voxlens
