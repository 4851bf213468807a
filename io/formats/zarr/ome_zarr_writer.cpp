// A store is written as OUTPUT.partial, each chunk under a temporary name, and gets its metadata and its name last.
// So a chunk that exists is complete, which is all that resuming and sharing the work need.

#include <cstring>

#include "compute/image/content.h"
#include "io/formats/zarr/ome_zarr.h"
#include "io/formats/zarr/ome_zarr_details.h"
#include "io/formats/zarr/pyramid.h"
#include "io/formats/zarr/zarr_array.h"
#include "io/formats/zarr/zarr_neighbours.h"
#include "io/storage/block_pump.h"
#include "io/storage/blocks.h"
#include "io/storage/file_error.h"
#include "io/storage/file_lock.h"
#include "io/storage/json_text.h"
#include "io/storage/staging_folder.h"

namespace voxlens {
namespace {

struct ZarrLevel {
    ImageInfo info;
    Index3 factors;  ///< From the level before.
    ZarrArray array;
};

std::vector<ZarrLevel> planZarrLevels(ImageInfo info, const std::filesystem::path& folder) {
    const bool volume = info.size[2] > 1;
    const std::string axes =
        std::string(info.times > 1 ? "t" : "") + (info.channels > 1 ? "c" : "") + (volume ? "zyx" : "yx");
    const Region usualChunk = Region::whole(volume ? Index3{128, 128, 32} : Index3{512, 512, 1});
    std::vector<ZarrLevel> levels;
    for (Index3 factors{1, 1, 1}; levels.empty() || productOf(factors) > 1; factors = nextReduction(info)) {
        info = reducedInfo(info, factors);
        levels.push_back({info,
                          factors,
                          {.folder = folder / std::to_string(levels.size()),
                           .shape = ArrayShape::of(info, axes),
                           .chunk = ArrayShape::of({.size = usualChunk.intersected(info.region()).size}, axes).lengths,
                           .chunkAxes = axes,
                           .encoding = {scalarOf(info.type)},
                           .codecs = {ZarrCodec::Blosc},
                           .fill = std::nullopt}});
    }
    return levels;
}

void writeZarrChunk(const ZarrArray& array, Frame frame, const Region& cell, Volume voxels) {
    if (voxels.size() != array.chunkSize()) {
        Volume padded(voxels.type(), array.chunkSize());
        std::memset(padded.data(), 0, padded.byteCount());
        padded.paste(voxels, {});
        voxels = padded;
    }
    const std::filesystem::path path = array.fileOf(frame, cell.start);
    std::filesystem::create_directories(path.parent_path());
    writeWholeFile(path.string() + ".part", encodeZarrChunk(voxels));
    std::filesystem::rename(path.string() + ".part", path);
}

/// After a power cut a chunk can have its name without its bytes, so one from an earlier run must decode.
bool hasZarrChunks(const ZarrArray& array, Frame frame, const Region& block) {
    const StoredImage stored = array.stored();
    try {
        for (const Region& cell : tilesOf(block, array.chunkSize())) {
            stored.read(frame, {cell.start, {1, 1, 1}}, {});
        }
    } catch (const Error&) {
        return false;
    }
    return true;
}

void writeZarrLevel(const ZarrLevel& level, const ImageSource& image, std::int64_t blockVoxels,
                    const WriteOptions& options, const Progress& progress) {
    const Index3 chunk = level.array.chunkSize();
    std::vector<Block> blocks =
        options.team.shareOf(blocksIn(level.info.frames(), blocksOf(level.info.region(), blockVoxels, chunk)));
    const auto owned = static_cast<double>(blocks.size());
    std::erase_if(blocks, [&](const Block& block) {
        progress.report(0);
        return options.resume && hasZarrChunks(level.array, block.frame, block.region);
    });
    const auto store = [&](const Block& block, const Volume& voxels, const Progress& storing) {
        const std::vector<Region> cells = tilesOf(block.region, chunk);
        for (std::size_t i = 0; i < cells.size(); ++i) {
            storing.share(i, cells.size()).report(0);
            writeZarrChunk(level.array, block.frame, cells[i], voxels.cropped(cells[i].relativeTo(block.region.start)));
        }
    };
    pumpBlocks(image, blocks, store, progress.part(1 - static_cast<double>(blocks.size()) / std::max(owned, 1.0), 1));
    options.team.meet();
}

void writeZarrLevels(const WriteJob& job, const std::vector<ZarrLevel>& levels) {
    const ImageInfo& info = job.image.info();
    const int teamSize = job.options.team.size;
    std::int64_t blockVoxels = job.options.blockBytes / bytesOf(info.type);
    if (teamSize > 1) {  // Several blocks for each process even out the shares.
        blockVoxels = std::min(blockVoxels, productOf(info.size) * info.channels * info.times / 2 / teamSize);
    }
    const double split = levels.size() > 1 ? 0.85 : 1;
    writeZarrLevel(levels.front(), job.image, blockVoxels, job.options, job.progress.part(0, split));
    for (std::size_t i = 1; i < levels.size(); ++i) {
        const StoredImage finer = levels[i - 1].array.stored();
        const Index3 factors = levels[i].factors;
        const auto read = [&](Frame frame, Region region, const Progress& progress) {
            for (int axis = 0; axis < 3; ++axis) {
                region = region.slab(axis, region.start[axis] * factors[axis], region.size[axis] * factors[axis]);
            }
            return reducedVolume(finer.read(frame, region.intersected(finer.info.region()), progress), factors,
                                 info.content);
        };
        writeZarrLevel(levels[i], *imageOnDisk({levels[i].info, read}, job.path), 1, job.options,
                       job.progress.part(split, 1).share(i - 1, levels.size() - 1));
    }
}

nlohmann::json multiscaleOf(const std::vector<ZarrLevel>& levels) {
    constexpr std::array unitNames{"", "meter", "millimeter", "micrometer", "nanometer", "angstrom"};
    const ImageInfo& info = levels.front().info;
    const std::string& axes = levels.front().array.shape.axes;
    nlohmann::json multiscale{
        {"version", "0.4"}, {"name", "image"}, {"type", info.content == Content::Intensity ? "mean" : "nearest"}};
    for (const char axis : axes) {
        nlohmann::json entry{{"name", std::string(1, axis)},
                             {"type", axis == 't'   ? "time"
                                      : axis == 'c' ? "channel"
                                                    : "space"}};
        if (axis >= 'x' && info.geometry.unit != Unit::None) {
            entry["unit"] = unitNames.at(static_cast<std::size_t>(info.geometry.unit));
        }
        if (axis == 't' && info.acquisition.timeStep) {
            entry["unit"] = "second";
        }
        multiscale["axes"].push_back(entry);
    }
    for (const ZarrLevel& level : levels) {
        nlohmann::json scale{{"type", "scale"}};
        nlohmann::json translation{{"type", "translation"}};
        for (const char axis : axes) {
            scale["scale"].push_back(axis >= 'x'   ? level.info.geometry.spacing[axis - 'x']
                                     : axis == 't' ? info.acquisition.timeStep.value_or(1)
                                                   : 1);
            translation["translation"].push_back(axis >= 'x' ? level.info.geometry.origin[axis - 'x'] : 0);
        }
        multiscale["datasets"].push_back({{"path", level.array.folder.filename().string()},
                                          {"coordinateTransformations", nlohmann::json::array({scale, translation})}});
    }
    return multiscale;
}

void writeZarrMetadata(const std::filesystem::path& folder, const std::vector<ZarrLevel>& levels,
                       const std::string& note, const ZarrNeighbours& neighbours) {
    const auto save = [](const std::filesystem::path& path, const nlohmann::json& document) {
        writeWholeFile(path, formatJson(document, 2) + "\n");
    };
    for (const ZarrLevel& level : levels) {
        save(level.array.folder / ".zarray",
             {{"zarr_format", 2},
              {"shape", level.array.shape.lengths},
              {"chunks", level.array.chunk},
              {"dtype", numpyDescriptionOf(level.info.type)},
              {"compressor", {{"id", "blosc"}, {"cname", "lz4"}, {"clevel", 5}, {"shuffle", 1}, {"blocksize", 0}}},
              {"fill_value", 0},
              {"order", "C"},
              {"filters", nullptr},
              {"dimension_separator", "/"}});
    }
    nlohmann::json attributes = parseJson(note);
    attributes["multiscales"] = nlohmann::json::array({multiscaleOf(levels)});
    addZarrDetails(levels.front().info, attributes);
    neighbours.completeAttributes(attributes);
    save(folder / ".zattrs", attributes);
    save(folder / ".zgroup", {{"zarr_format", 2}});
}

void requireReplaceable(const std::filesystem::path& folder) {
    if (std::filesystem::exists(folder) && !isZarrFolder(folder) &&
        !(std::filesystem::is_directory(folder) && std::filesystem::is_empty(folder))) {
        throw FileError(folder, "this exists and is not a Zarr store, so it will not be replaced; choose another name");
    }
}

void prepareZarrFolder(const WriteJob& job, const std::filesystem::path& folder) {
    requireReplaceable(folder);
    nlohmann::json plan = parseJson(job.note).at("voxlens");
    plan["shape"] = describeShape(job.image.info());
    plan["device"] = job.options.device;
    const std::filesystem::path planFile = folder / zarrPlanName;
    if (job.options.resume && std::filesystem::exists(planFile) && !std::filesystem::is_empty(planFile)) {
        nlohmann::json earlier = namingFile(planFile, [&] { return parseJson(bytesOfFile(planFile)->all()); });
        if (earlier.is_object() && earlier.value("device", plan["device"]) != plan["device"]) {
            job.warnings.push_back("it was begun on " + earlier["device"].dump() + " and is finished on " +
                                   plan["device"].dump() + ", so " + mixedDevicesRemark);
        }
        if (earlier.is_object()) {
            earlier["device"] = plan["device"];
        }
        const auto differs = [&](const char* key) {
            const nlohmann::json::json_pointer pointer(key);
            return earlier.value(pointer, nlohmann::json()) != plan.value(pointer, nlohmann::json());
        };
        if (earlier != plan) {
            const std::string what = differs("/provenance/recipe")    ? "recipe"
                                     : differs("/provenance/version") ? "version of Voxlens"
                                                                      : "input";
            throw Error("cannot resume, as the " + what + " has changed" +
                        (what == "recipe" ? ", or an image that it names" : "") + "; remove " + folder.string() +
                        " to start again");
        }
        return;
    }
    if (std::filesystem::exists(planFile) && !job.options.overwrite && !job.options.resume) {
        throw OutputUnfinished(folder.string() + ": an unfinished output is there");
    }
    std::filesystem::remove_all(folder);
    std::filesystem::create_directory(folder);
    writeWholeFile(planFile, formatJson(plan) + "\n");
}

void publishZarrFolder(const std::filesystem::path& folder, const std::filesystem::path& output, bool overwrite) {
    withSystemErrors([&] { platform::flushToDisk(folder); });
    if (!overwrite) {
        requireAbsent(output);
    }
    std::filesystem::remove(folder / zarrPlanName);
    const StagingFolder bin(output);
    if (std::filesystem::exists(output)) {
        std::filesystem::rename(output, bin.file());
    }
    std::error_code failed;
    if (std::filesystem::rename(folder, output, failed); failed) {
        std::error_code ignored;
        std::filesystem::rename(bin.file(), output, ignored);
        throw Error("cannot write the store: " + failed.message());
    }
}

}  // namespace

void writeOmeZarr(const WriteJob& job) {
    const Team& team = job.options.team;
    const std::filesystem::path folder = job.path.string() + ".partial";
    const std::vector<ZarrLevel> levels = planZarrLevels(job.image.info(), folder);
    std::optional<FileLock> lock;
    if (team.leads()) {
        lock.emplace(job.path, FileLock::IfTaken::Fail);
        if (!job.options.overwrite) {
            requireAbsent(job.path);
        }
        requireReplaceable(job.path);
        const ZarrNeighbours checked(job.path, levels.size());
        prepareZarrFolder(job, folder);
    }
    team.meet();
    if (levels.size() > 1 && !isDeclared(job.image.info()) && likelyContent(job.image.info()) == Content::Labels) {
        job.warnings.emplace_back(
            "the reduced levels are averaged, but this looks like labels; if it is, use --content labels");
    }
    try {
        writeZarrLevels(job, levels);
        if (team.leads()) {
            const ZarrNeighbours neighbours(job.path, levels.size());
            writeZarrMetadata(folder, levels, job.note, neighbours);
            neighbours.shareWith(folder);
            if (!neighbours.names().empty()) {
                job.warnings.push_back("what else the group held is kept, such as " +
                                       excerpt(neighbours.names().front()));
            }
            if (std::filesystem::exists(job.path / ".zmetadata")) {
                job.warnings.emplace_back(
                    "the group's consolidated metadata is out of date and removed; consolidate it again");
            }
            publishZarrFolder(folder, job.path, job.options.overwrite);
        }
    } catch (...) {
        if (std::error_code ignored;
            !job.options.keepUnfinished && std::filesystem::exists(folder / zarrPlanName, ignored)) {
            std::filesystem::remove_all(folder, ignored);
        }
        throw;
    }
    team.meet();
}

}  // namespace voxlens
