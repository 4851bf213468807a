#include "io/formats/dicom/dicom_series.h"

#include <cmath>
#include <map>
#include <set>

#include "compute/image/text.h"
#include "io/formats/dicom/slice_order.h"
#include "io/formats/format_table.h"
#include "io/formats/part_choice.h"
#include "io/storage/array_shape.h"
#include "io/storage/conversion.h"
#include "io/storage/encoding.h"
#include "io/storage/file_error.h"

namespace voxlens {
namespace {

using DicomSeries = std::vector<DicomSlice>;

/// A series can hold localisers, other echoes and kinds, loops and summary pictures, which do not stack with the rest.
bool stackTogether(const DicomSlice& a, const DicomSlice& b) {
    const auto key = [](const DicomHeader& h) {
        return std::tie(h.seriesId, h.echoNumber, h.columns, h.rows, h.samples, h.bitsAllocated, h.isFloat, h.loop);
    };
    const auto near = [](double x, double y) { return std::abs(x - y) < 1e-3; };
    return key(a.file->header) == key(b.file->header) && a.frame().kind == b.frame().kind &&
           std::abs(a.frame().echoMs - b.frame().echoMs) < 0.1 &&
           (!a.file->header.loop || a.frame().placed || a.file == b.file) &&
           std::ranges::equal(a.frame().orientation, b.frame().orientation, near) &&
           std::ranges::equal(a.frame().pixelSpacing, b.frame().pixelSpacing, near);
}

/// A file that cannot be read, and why.
struct DicomDamage {
    std::filesystem::path path;
    FileError error;
    DicomText seriesId{};  ///< Empty if that is unknown too.
};

std::vector<DicomSeries> groupDicomFiles(DicomDecoder& decoder, const std::vector<std::filesystem::path>& paths,
                                         std::vector<DicomDamage>& damaged, const Progress& progress) {
    std::vector<DicomSeries> groups;
    std::set<std::tuple<DicomText, DicomText, int, Vector3>> seen;
    for (std::size_t i = 0; i < paths.size(); ++i) {
        progress.share(i, paths.size()).report(0);
        std::shared_ptr<const DicomFile> file;
        try {
            file = std::make_shared<const DicomFile>(decoder.describe(paths[i], progress.share(i, paths.size())));
        } catch (const FileError& error) {
            damaged.push_back({paths[i], error});
            continue;
        }
        const DicomHeader& header = file->header;
        if (header.lacksPixels) {
            damaged.push_back(
                {paths[i],
                 {paths[i],
                  "the file has no pixels; if it was cut short, copy it again, or else move it out of the folder"},
                 header.seriesId});
        }
        // Some anonymisers give every file one id, so a copy must agree in more than that.
        const bool copy =
            header.instanceId.front() != 0 &&
            !seen.emplace(header.seriesId, header.instanceId, header.instanceNumber, file->frames[0].position).second;
        for (int frame = 0; frame < header.frameCount && header.image && !copy; ++frame) {
            const DicomSlice slice{file, frame};
            const auto group =
                std::ranges::find_if(groups, [&](const DicomSeries& g) { return stackTogether(g[0], slice); });
            (group == groups.end() ? groups.emplace_back() : *group).push_back(slice);
        }
    }
    if (groups.empty() && !damaged.empty()) {
        throw damaged.front().error;
    }
    std::ranges::stable_sort(groups, {}, [](const DicomSeries& g) {
        return std::tuple(g[0].file->header.seriesNumber, -std::ssize(g), g[0].frame().kind);
    });
    return groups;
}

std::filesystem::path folderOfSlice(const DicomSlice& slice) {
    return slice.file->path.parent_path();
}

const DicomSeries& chosenDicomSeries(const std::vector<DicomSeries>& groups, const std::string& wanted) {
    if (groups.empty()) {
        throw Error("this DICOM data holds no image");
    }
    std::vector<PartNeeded::Part> parts;
    std::map<int, int> uses;
    const bool spread = std::ranges::any_of(
        groups, [&](const DicomSeries& group) { return folderOfSlice(group[0]) != folderOfSlice(groups[0][0]); });
    for (const DicomSeries& group : groups) {
        const DicomHeader& header = group.front().file->header;
        const int use = ++uses[header.seriesNumber];
        const std::string id = std::to_string(header.seriesNumber) + (use > 1 ? "." + std::to_string(use) : "");
        if (wanted.empty() ? groups.size() == 1 : wanted == id || wanted == header.seriesId.data()) {
            return group;
        }
        const bool mixed = std::ranges::any_of(groups, [&](const DicomSeries& other) {
            return other[0].file->header.seriesId == header.seriesId && other[0].frame().kind != DicomKind::Plain;
        });
        const std::string kind =
            mixed ? dicomKindNames.at(static_cast<std::size_t>(group[0].frame().kind)) + std::string(", ") : "";
        parts.push_back({id, excerpt(trimmed(std::string(header.modality.data()) + " " + header.description.data())) +
                                 ", " + kind + std::to_string(header.columns) + "x" + std::to_string(header.rows) +
                                 "x" + std::to_string(group.size()) +
                                 (spread ? ", in " + excerpt(folderOfSlice(group[0]).filename().string()) : "")});
    }
    throw choiceAmong(parts, PartNeeded::Kind::Series, wanted);
}

/// A damaged file in a folder of the series may be one of its slices, so it is an error. Any other is a warning.
std::vector<std::string> judgeDamage(const DicomSeries& series, const std::vector<DicomDamage>& damaged) {
    for (const auto& [path, error, id] : damaged) {
        // A file may be cut short within its series id.
        const bool foreign =
            id.front() != 0 && !std::string_view(series[0].file->header.seriesId.data()).starts_with(id.data());
        if (!foreign && std::ranges::count(series, path.parent_path(), folderOfSlice) > 0) {
            throw error;
        }
    }
    if (damaged.empty()) {
        return {};
    }
    return {"unreadable files in other folders or series are left out: " + std::to_string(damaged.size()) +
            ", such as " + damaged.front().path.string()};
}

/// The lowest and the highest value that the stored bits can hold.
std::pair<double, double> storedRangeOf(const DicomHeader& header) {
    const bool usable = header.bitsStored > 0 && header.bitsStored <= header.bitsAllocated && header.samples == 1;
    const double count = std::ldexp(1, usable ? header.bitsStored : header.bitsAllocated);
    return header.isSigned ? std::pair(-count / 2, count / 2 - 1) : std::pair(0.0, count - 1);
}

Encoding encodingOfSlice(const DicomSlice& slice) {
    const DicomHeader& header = slice.file->header;
    const auto scalar = scalarOfKind(header.isFloat ? 'f' : header.isSigned ? 'i' : 'u', header.bitsAllocated / 8);
    if (!scalar || header.bitsAllocated % 8 != 0 || (header.bitsAllocated > 32 && !header.isFloat) ||
        (header.samples != 1 && header.samples != 3)) {
        throw FileError(slice.file->path, "pixels of " + std::to_string(header.samples) + " samples of " +
                                              std::to_string(header.bitsAllocated) + " bits cannot be read");
    }
    Encoding encoding{*scalar, false, slice.frame().slope == 0 ? 1 : slice.frame().slope, slice.frame().intercept};
    if (header.zeroIsWhite && !header.isFloat) {
        const auto [low, high] = storedRangeOf(header);
        encoding.intercept += encoding.slope * (low + high);
        encoding.slope = -encoding.slope;
    }
    return encoding;
}

/// The stored type if it holds every value that the slices can have, else the next that does.
VoxelType typeOfSlices(const DicomSeries& slices) {
    if (slices.front().file->header.isFloat) {
        return encodingOfSlice(slices.front()).voxelType();
    }
    ValueRange range;
    for (const DicomSlice& slice : slices) {
        const Encoding encoding = encodingOfSlice(slice);
        const auto [low, high] = storedRangeOf(slice.file->header);
        for (const double end : {low, high}) {
            range.low = std::min(range.low, end * encoding.slope + encoding.intercept);
            range.high = std::max(range.high, end * encoding.slope + encoding.intercept);
        }
        range.whole = range.whole && encoding.slope == std::trunc(encoding.slope) &&
                      encoding.intercept == std::trunc(encoding.intercept);
    }
    const Encoding stored{encodingOfSlice(slices.front()).scalar};
    for (const VoxelType type : {stored.voxelType(), VoxelType::Int16, VoxelType::UInt16, VoxelType::Int32}) {
        if (range.fits(type)) {
            return type;
        }
    }
    return stored.bytes() <= 2 ? VoxelType::Float32 : VoxelType::Float64;
}

bool startsAsDicom(std::string_view head) {
    using namespace std::string_view_literals;
    // Old files lack the preamble and start with one of the first tags of group 8.
    const bool bare = head.size() > 132 && head.starts_with("\x08\x00"sv) && head[2] >= 0 && head[2] <= 0x18 &&
                      head[3] == 0 && head[7] == 0;
    return bare || (head.size() >= 132 && head.substr(128, 4) == "DICM");
}

}  // namespace

StoredImage readDicomSeries(const std::vector<std::filesystem::path>& paths, const ReadOptions& options,
                            const Progress& progress) {
    const auto decoder = std::make_shared<DicomDecoder>(options.content == Content::Labels);
    std::vector<DicomDamage> damaged;
    const DicomSeries series = chosenDicomSeries(groupDicomFiles(*decoder, paths, damaged, progress), options.part);
    const std::vector<std::string> leftOut = judgeDamage(series, damaged);
    const DicomStack stack = stackDicomSlices(series);
    const DicomHeader header = stack.slices.front().file->header;
    const ArrayShape shape{
        "tzyxc", {stack.times, std::ssize(stack.slices) / stack.times, header.rows, header.columns, header.samples}};
    ImageInfo info = shape.info(typeOfSlices(stack.slices));
    info.geometry = stack.geometry;
    info.acquisition.timeStep = stack.timeStep;
    info.chunk = {info.size[0], info.size[1], 1};
    info.colours = pictureColours(header.samples);

    const auto readPlane = [decoder, stack, shape, type = info.type](Frame frame, const Region& region,
                                                                     const Progress& reading) {
        const DicomSlice& slice = stack.slices[region.start[2] * stack.times + frame.time];
        const Encoding encoding = encodingOfSlice(slice);
        const Strides strides = shape.strides(encoding.bytes());
        const std::vector<std::byte> pixels = decoder->pixels(*slice.file, slice.frameIndex, reading);
        Volume plane(type, region.size);
        decodeBox(pixels.data() + strides.offsetOf({frame.channel, 0}, region.slab(2, 0).start), strides.space,
                  encoding, plane, Region::whole(region.size));
        return plane;
    };
    StoredImage stored{info, readByConcurrentPlanes(info.type, readPlane), stack.warnings};
    stored.warnings.insert(stored.warnings.end(), leftOut.begin(), leftOut.end());
    stored.palette = header.palette && header.samples > 1;
    stored.depthUnknown = stack.depthUnknown;
    if (header.zeroIsWhite && !header.isFloat) {
        stored.warnings.emplace_back("the file is MONOCHROME1; its values are inverted, so that higher is brighter");
    }
    if (header.remark.front() != 0) {
        stored.warnings.emplace_back(header.remark.data());
    }
    return stored;
}

Format dicomFormat() {
    return {.name = "DICOM",
            .extensions = {".dcm", ".dicom", ".ima"},
            .read = [](const ReadJob& job) { return readDicomSeries({job.path}, job.options, job.progress); },
            .recognises = startsAsDicom};
}

}  // namespace voxlens
