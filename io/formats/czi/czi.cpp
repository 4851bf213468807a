// Zeiss CZI. A scene is the box around its tiles, and 0 where there is none.

#include <cmath>
#include <cstring>

#include "io/formats/czi/czi_blocks.h"
#include "io/formats/czi/czi_metadata.h"
#include "io/formats/format_table.h"
#include "io/formats/scene_choice.h"
#include "io/storage/calibration.h"

namespace voxlens {
namespace {

using CziBlocks = std::vector<CziBlock>;

/// Where the full-size blocks of a scene lie.
struct CziExtent {
    explicit CziExtent(const CziBlocks& blocks) : box(blocks.front().box), firstTime(blocks.front().first.time) {
        std::map<int, int> samples;
        int endTime = firstTime;
        for (const CziBlock& block : blocks) {
            box = box.joined(block.box);
            firstTime = std::min(firstTime, block.first.time);
            endTime = std::max(endTime, block.first.time + block.times);
            requireSound(block.channels <= 1024);
            for (int channel = 0; channel < block.channels; ++channel) {
                requireSound(samples.emplace(block.first.channel + channel, block.samples).first->second ==
                             block.samples);
            }
            info.type = std::max(info.type, Encoding{block.scalar}.voxelType());
        }
        for (const auto& [channel, count] : samples) {
            for (int sample = 0; sample < count; ++sample) {
                channels.emplace_back(channel, sample);
            }
        }
        info = ArrayShape{"xyzct", {box.size[0], box.size[1], box.size[2], std::ssize(channels), endTime - firstTime}}
                   .info(info.type);
        info.colours = pictureColours(samples.size() == 1 ? info.channels : 1);
        planeCount = std::ssize(samples) * info.times * box.size[2];
    }

    Region box;
    int firstTime;
    std::vector<std::pair<int, int>> channels;  ///< The C index and the sample of each.
    std::int64_t planeCount = 0;
    ImageInfo info;
};

/// The blocks of a scene at one resolution.
class CziLevel {
public:
    CziLevel(std::shared_ptr<CziPixels> pixels, CziExtent extent, CziBlocks blocks, std::int64_t factor)
        : pixels_(std::move(pixels)), extent_(std::move(extent)), blocks_(std::move(blocks)), factor_(factor) {
        std::ranges::stable_sort(blocks_, {}, &CziBlock::layer);
        std::int64_t allowed = std::ssize(blocks_) + (1 << 21);
        for (const CziBlock& block : blocks_) {
            const Region planes{{block.box.start[2], block.first.channel, block.first.time},
                                {block.box.size[2], block.channels, block.times}};
            requireSound((allowed -= planes.voxelCount()) >= 0);
            for (const Region& plane : tilesOf(planes, {1, 1, 1})) {
                planes_[plane.start].push_back(&block);
            }
        }
    }

    std::int64_t missingPlanes() const { return extent_.planeCount - std::ssize(planes_); }

    ImageInfo info() const {
        ImageInfo info = extent_.info;
        for (int axis = 0; axis < 2; ++axis) {
            info.size[axis] = (info.size[axis] + factor_ - 1) / factor_;
            info.chunk[axis] = blocks_[0].compression == 0 ? 1 : std::min(blocks_[0].stored[axis], info.size[axis]);
        }
        return info;
    }

    Volume read(Frame frame, const Region& region, const Progress& progress) const {
        const int channel = extent_.channels.at(frame.channel).first;
        const int sample = extent_.channels.at(frame.channel).second;
        const Index3 plane{extent_.box.start[2] + region.start[2], channel, extent_.firstTime + frame.time};
        std::vector<const CziBlock*> blocks;
        if (const auto found = planes_.find(plane); found != planes_.end()) {
            std::ranges::copy_if(found->second, std::back_inserter(blocks), [&](const CziBlock* block) {
                return !placeOf(*block).intersected(region).empty() && sample < block->samples;
            });
        }
        Volume volume(extent_.info.type, region.size);
        if (blocks.empty() || !placeOf(*blocks.back()).contains(region)) {
            std::memset(volume.data(), 0, volume.byteCount());
        }
        for (std::size_t index = 0; index < blocks.size(); ++index) {
            const CziBlock& block = *blocks[index];
            const Region box = placeOf(block).intersected(region);
            const Frame own{channel - block.first.channel, static_cast<int>(plane[2]) - block.first.time};
            const Progress share = progress.share(index, blocks.size());
            share.report(0);
            const Volume piece = pixels_->read(block, own, sample, box.relativeTo(placeOf(block).start), share);
            volume.paste(widened(piece, volume.type()), box.relativeTo(region.start).start);
        }
        return volume;
    }

private:
    Region placeOf(const CziBlock& block) const {
        const Index3 start = block.box.relativeTo(extent_.box.start).start;
        return {{start[0] / factor_, start[1] / factor_, start[2]}, block.stored};
    }

    std::shared_ptr<CziPixels> pixels_;
    CziExtent extent_;
    CziBlocks blocks_;
    std::int64_t factor_;
    std::map<Index3, std::vector<const CziBlock*>> planes_;  ///< By Z, C and T.
};

StoredImage storedCziLevel(const std::shared_ptr<const CziLevel>& level) {
    return {level->info(), readByConcurrentPlanes(level->info().type, std::bind_front(&CziLevel::read, level))};
}

/// The pyramid's layers that have every plane, and span the scene.
std::vector<StoredImage> cziPyramid(const std::shared_ptr<CziPixels>& pixels, const CziExtent& extent, CziBlocks blocks,
                                    const Geometry& geometry) {
    // Sizes are rounded, so the largest blocks tell a layer's factor best.
    std::ranges::stable_sort(blocks, std::greater(), &CziBlock::bytes);
    std::map<std::int64_t, CziBlocks> layers;
    for (const CziBlock& block : blocks) {
        const int axis = block.stored[0] > block.stored[1] ? 0 : 1;
        const double ratio = static_cast<double>(block.box.size[axis]) / static_cast<double>(block.stored[axis]);
        const auto known = std::ranges::find_if(layers, [&](const auto& layer) {
            return std::abs(block.box.size[axis] - layer.first * block.stored[axis]) <= layer.first;
        });
        if (ratio > 1.5 && Encoding{block.scalar}.voxelType() <= extent.info.type) {
            layers[known == layers.end() ? std::llround(ratio) : known->first].push_back(block);
        }
    }
    std::vector<StoredImage> levels;
    for (const auto& [factor, layer] : layers) {
        const auto level = std::make_shared<const CziLevel>(pixels, extent, layer, factor);
        Region covered = layer.front().box;
        std::ranges::for_each(layer, [&](const CziBlock& block) { covered = covered.joined(block.box); });
        if (level->missingPlanes() == 0 && covered.grown({2 * factor, 2 * factor, 0}).contains(extent.box)) {
            Geometry& coarser = levels.emplace_back(storedCziLevel(level)).info.geometry = geometry;
            coarser.spacing[0] *= static_cast<double>(factor);
            coarser.spacing[1] *= static_cast<double>(factor);
        }
    }
    return levels;
}

std::string cziSceneName(const CziBlock::SceneKey& key, const std::map<CziBlock::SceneKey, CziBlocks>& all,
                         const CziMetadata& metadata) {
    constexpr std::array words{"", "block", "view", "illumination", "rotation", "phase"};
    std::string name = metadata.sceneNames.contains(key[0]) ? metadata.sceneNames.at(key[0]) : "";
    for (std::size_t axis = 1; axis < key.size(); ++axis) {
        if (all.begin()->first.at(axis) != all.rbegin()->first.at(axis)) {
            name.append(name.empty() ? "" : ", ").append(words.at(axis)).append(" " + std::to_string(key.at(axis)));
        }
    }
    return name;
}

/// A damaged position would otherwise ask for gigabytes of zeros.
void requireCziCoverage(const CziExtent& extent, const CziBlocks& blocks) {
    double covered = 0;
    for (const CziBlock& block : blocks) {
        covered += static_cast<double>(block.bytes);
    }
    if (static_cast<double>(byteCountOf(extent.info)) > std::max(1000 * covered, 0x1p27)) {
        throw Error("its tiles cover under a thousandth of the " + describeShape(extent.info) +
                    " around them; if the file is sound, split its tiles in ZEN");
    }
}

StoredImage readCzi(const ReadJob& job) {
    const Record file(job.bytes);
    const Record header = cziSegment(file, 0, "ZISRAWFILE");
    if (header.at<std::int64_t>(52) == 0) {
        throw Error("the CZI file has no directory, so it was not finished; open and save it in ZEN");
    }
    const CziMetadata metadata = cziMetadata(file, header);
    std::map<CziBlock::SceneKey, CziBlocks> full;
    std::map<CziBlock::SceneKey, CziBlocks> reduced;
    for (const CziBlock& block : cziDirectory(file, header.countAt<std::int64_t>(52))) {
        if (block.stored[0] > block.box.size[0]) {
            throw Error("CZI blocks that are finer than their grid, as in PALM, cannot be read; " +
                        conversionAdvice(".czi"));
        }
        (block.reduced() ? reduced : full)[block.scene].push_back(block);
    }
    std::vector<Scene> scenes;
    scenes.reserve(full.size());
    for (const auto& [key, blocks] : full) {
        scenes.push_back({cziSceneName(key, full, metadata), describeShape(CziExtent(blocks).info)});
    }
    const auto& [key, blocks] =
        *std::next(full.begin(), static_cast<std::ptrdiff_t>(chosenScene(scenes, job.options.part)));
    const CziExtent extent(blocks);
    requireCziCoverage(extent, blocks);
    const auto pixels = std::make_shared<CziPixels>(job.bytes);
    const auto level = std::make_shared<const CziLevel>(pixels, extent, blocks, 1);
    StoredImage stored = storedCziLevel(level);
    if (level->missingPlanes() > 0) {
        stored.warnings.push_back(std::to_string(level->missingPlanes()) + " of its " +
                                  std::to_string(extent.planeCount) + " planes were not acquired, and are 0 here");
    }
    setSpacingInMetres(stored, metadata.metres);
    setTimeStep(stored, metadata.stamps, metadata.interval);
    const Acquisition described{.channels = metadata.channels};
    for (const auto& [channel, sample] : extent.channels) {
        const bool grey = std::ranges::count(extent.channels, std::pair(channel, 1)) == 0;
        stored.info.acquisition.channels.push_back(grey && channel >= 0 ? described.channel(channel) : Channel());
    }
    stored.reducedLevels = cziPyramid(pixels, extent, reduced[key], stored.info.geometry);
    return stored;
}

}  // namespace

Format cziFormat() {
    return {.name = "Zeiss CZI", .extensions = {".czi"}, .read = readCzi, .recognises = [](std::string_view head) {
                return head.starts_with("ZISRAWFILE");
            }};
}

}  // namespace voxlens
