#include "io/image_reader.h"

#include <cmath>

#include "compute/image/content.h"
#include "compute/image/host_memory.h"
#include "compute/image/text.h"
#include "io/axis_roles.h"
#include "io/file_stack.h"
#include "io/formats/format_table.h"
#include "io/formats/zarr/ome_zarr.h"
#include "io/kernel_text.h"
#include "io/open_file.h"
#include "io/samples.h"
#include "io/storage/array_shape.h"
#include "io/storage/conversion.h"
#include "io/storage/file_error.h"
#include "io/storage/note.h"
#include "io/storage/placement.h"

namespace voxlens {
namespace {

bool namesSample(const std::filesystem::path& input) {
    return input.string().starts_with("sample:");
}

/// Whether the path is a folder or an image with a header, and so not text.
bool describesItself(const std::filesystem::path& path) {
    if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
        return true;
    }
    const Format* format = formatOf(path, *bytesOfFile(path));
    return format != nullptr && format != formatNamedBy(".raw");
}

OpenFile openInputs(const std::vector<std::filesystem::path>& inputs, const ReadOptions& options,
                    const Progress& progress) {
    const std::filesystem::path& first = inputs.front();
    if (inputs.size() == 1 && namesSample(first)) {
        const ImagePtr sample = generateSample(first.string());
        std::vector<Volume> frames;
        for (const Frame frame : sample->info().frames()) {
            frames.push_back(sample->resident(frame));
        }
        return {storedInMemory(sample->info(), frames)};
    }
    if (inputs.size() > 1) {
        return openFileStack(inputs, options, progress);
    }
    if (std::error_code ignored; std::filesystem::is_directory(first, ignored) && !isZarrFolder(first)) {
        return openFolder(first, options, progress);
    }
    return openFile(first, options, progress);
}

StoredImage withNarrowIntegers(StoredImage stored, const Progress& progress) {
    const ValueRange range = valueRangeOf(stored, 4 << 20, progress);
    for (const VoxelType type : {VoxelType::Int32, VoxelType::UInt32, VoxelType::Float64}) {
        if (range.fits(type)) {
            stored.reducedLevels.clear();
            return converted(std::move(stored), type);
        }
    }
    throw Error("its 64-bit integers reach " + formatNumber(std::max(-range.low, range.high)) +
                ", which no supported type holds exactly; renumber them or convert them to float64");
}

void correctGeometry(Geometry& geometry, const ReadOptions& options) {
    if (options.spacing) {
        if (!std::ranges::all_of(*options.spacing, [](double value) { return std::isnormal(value) && value > 0; })) {
            throw UsageError("the spacing must be greater than 0 on each axis");
        }
        // With a new spacing the unit is that of the new numbers, and the origin stays where it is.
        geometry = geometry.inUnit(options.unit.value_or(geometry.unit));
        geometry.spacing = *options.spacing;
    }
    geometry.unit = options.unit.value_or(geometry.unit);
}

/// Drops what a file says of axes that it does not have, and colours that are only its format's default.
void settleAcquisition(ImageInfo& info, const ReadOptions& options) {
    Acquisition& acquisition = info.acquisition;
    acquisition.timeStep = info.times == 1 ? std::nullopt : options.timeStep ? options.timeStep : acquisition.timeStep;
    acquisition.channels.resize(info.colours == ColourModel::Channels ? info.channels : 0);
    const bool tinted = std::ranges::any_of(
        acquisition.channels, [](const Channel& channel) { return channel.colour.value_or(0xffffff) != 0xffffff; });
    for (Channel& channel : acquisition.channels) {
        channel.colour = tinted && channel.colour != 0U ? channel.colour : std::nullopt;
    }
    acquisition.channels.resize(acquisition.describesChannels() ? info.channels : 0);
}

bool staysOnDisk(const StoredImage& stored, const ReadOptions& options) {
    const std::int64_t memory = usableHostBytes();
    const std::int64_t bytes = byteCountOf(stored.info);
    if (stored.inMemory || bytes <= (options.residentBytes > 0 ? options.residentBytes : memory / 4)) {
        return false;
    }
    if (!stored.sequential || options.describeOnly) {
        return true;
    }
    if (bytes > memory / 4 * 3) {
        throw Error("it holds " + std::to_string(bytes >> 20) +
                    " MiB in one compressed stream, more than fits in memory; decompress it first");
    }
    return false;
}

ImagePtr loadedImage(const StoredImage& stored, const Progress& progress) {
    const std::vector<Frame> frames = stored.info.frames();
    std::vector<Volume> volumes(frames.size());
    for (std::size_t i = 0; i < frames.size(); ++i) {
        const Progress share = progress.share(i, frames.size());
        share.report(0);
        volumes[i] = stored.read(frames[i], stored.info.region(), share);
    }
    return makeImage(stored.info, std::move(volumes));
}

/// `stated` is the geometry that the file gave the full image, before any correction.
std::vector<ImagePtr> levelsOnDisk(const StoredImage& stored, const Geometry& stated,
                                   const std::filesystem::path& path) {
    std::vector<ImagePtr> levels;
    for (StoredImage level : stored.reducedLevels) {
        Affine coarser;
        for (int axis = 0; axis < 3; ++axis) {
            const double factor = level.info.geometry.inUnit(stated.unit).spacing[axis] / stated.spacing[axis];
            coarser.at(axis, axis) = factor;
            coarser.at(axis, 3) = (factor - 1) / 2;
        }
        level.info.geometry = stored.info.geometry.mapped(coarser);
        level.info.colours = stored.info.colours;
        level.info.content = stored.info.content;
        levels.push_back(imageOnDisk(level, path));
    }
    return levels;
}

/// The last name in a path, even one that ends in a slash or a dot.
std::string titleOf(const std::filesystem::path& path) {
    return (std::filesystem::absolute(path) / "").lexically_normal().parent_path().filename().string();
}

}  // namespace

void applyCorrections(ImageInfo& info, const ReadOptions& options) {
    correctGeometry(info.geometry, options);
    settleAcquisition(info, options);
    if (options.content) {
        declareContent(info, *options.content);
    }
}

OpenedImage readImage(const std::vector<std::filesystem::path>& inputs, ReadOptions options, const Progress& progress) {
    options.axes = lowerCase(options.axes);
    if (inputs.empty() || inputs.front().empty()) {
        throw UsageError("no input is named");
    }
    const std::filesystem::path& first = inputs.front();
    OpenFile file = openInputs(inputs, options, progress.part(0, 0.2));
    return namingFile(first, [&] {
        StoredImage stored = std::move(file.stored);
        if (stored.wideIntegers) {
            stored = withNarrowIntegers(std::move(stored), progress.part(0.2, 0.3));
        }
        stored = withAxisRoles(std::move(stored), options.axes);
        repairGeometry(stored.info.geometry, stored.warnings);
        const Geometry stated = stored.info.geometry;
        if (stored.depthUnknown && stored.info.size[2] > 1 && stated.unit != Unit::None && !options.spacing) {
            stored.warnings.push_back("the file gives no spacing between slices; " + formatNumber(stated.spacing[2]) +
                                      " " + std::string(nameOf(stated.unit)) +
                                      " is assumed, so correct it before measuring");
        }
        applyCorrections(stored.info, options);

        OpenedImage opened{.image = nullptr,
                           .name = titleOf(inputs.size() == 1 ? first : std::filesystem::absolute(first).parent_path()),
                           .warnings = stored.warnings,
                           .provenance = file.provenance,
                           .onDisk = staysOnDisk(stored, options),
                           .palette = stored.palette,
                           .stackedFiles = file.stackedFiles};
        opened.image = opened.onDisk ? imageOnDisk(stored, first, levelsOnDisk(stored, stated, first))
                                     : loadedImage(stored, progress.part(0.3, 1));
        progress.report(1);
        return opened;
    });
}

OpenedImage readParameterImage(const std::string& path, std::int64_t residentBytes) {
    if (namesSample(path) || describesItself(path)) {
        return readImage({path}, {.residentBytes = residentBytes});
    }
    return namingFile(path, [&] {
        return OpenedImage{
            makeImage(parseKernelText(bytesOfFile(path)->text(0, kernelTextLimit + 1))), titleOf(path), {}, {}};
    });
}

std::string readRecipeText(const std::filesystem::path& path) {
    if (!describesItself(path)) {
        return namingFile(path, [&] {
            const std::string note = formatNamedBy(path) == nullptr ? "" : readSidecar(path);
            const std::string text = note.empty() ? bytesOfFile(path)->text(0, noteByteLimit) : note;
            return isNote(text) ? parseNote(text).provenance.value_or(Provenance{}).recipe : text;
        });
    }
    const OpenFile file = openInputs({path}, {}, {});
    if (!file.provenance) {
        throw FileError(path, "this image records no recipe; it was not exported by Voxlens, or was saved again since");
    }
    return file.provenance->recipe;
}

bool holdsDicom(const std::filesystem::path& input) {
    std::filesystem::path file = input;
    std::error_code failed;
    for (std::filesystem::recursive_directory_iterator entry(input, failed); !failed && entry != end(entry);
         entry.increment(failed)) {
        if (entry->is_regular_file() && !entry->path().filename().string().starts_with('.')) {
            file = entry->path();
            break;
        }
    }
    try {
        return formatOf(file, *bytesOfFile(file)) == formatNamedBy(".dcm");
    } catch (const Error&) {
        return false;  // Reading it will say what is wrong.
    }
}

std::vector<FileFormat> readableFormats() {
    std::vector<FileFormat> list;
    for (const Format& format : formats()) {
        list.push_back({format.name, format.extensions});
    }
    return list;
}

}  // namespace voxlens
