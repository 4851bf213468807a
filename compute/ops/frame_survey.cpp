#include "compute/ops/frame_survey.h"

namespace voxlens {
namespace {

void requireMatchingMask(const ImageInfo& mask, const ImageInfo& image, Frame frame) {
    if (mask.size != image.size) {
        throw Error("the mask is " + formatSize(mask.size) + " but the image is " + formatSize(image.size));
    }
    if ((mask.channels > 1 && frame.channel >= mask.channels) || (mask.times > 1 && frame.time >= mask.times)) {
        throw Error("the mask has fewer channels or time points than the image; give it one, or as many");
    }
}

/// Clears the voxels of `mask`, which covers `tile`, whose centres lie outside the ellipsoid that fills `box`.
void clipToEllipsoid(Volume& mask, const Region& tile, const Region& box) {
    const auto share = [&](int axis, std::int64_t at) {
        const double distance =
            static_cast<double>(2 * (at - box.start[axis]) + 1) / static_cast<double>(box.size[axis]) - 1;
        return distance * distance;
    };
    std::uint8_t* voxel = mask.values<std::uint8_t>().data();
    std::vector<double> alongX(tile.size[0]);
    std::ranges::generate(alongX, [&, x = tile.start[0]]() mutable { return share(0, x++); });
    for (std::int64_t z = tile.start[2]; z < tile.end(2); ++z) {
        for (std::int64_t y = tile.start[1]; y < tile.end(1); ++y) {
            const double rest = 1 - share(1, y) - share(2, z);
            for (const double part : alongX) {
                *voxel++ &= static_cast<std::uint8_t>(part <= rest);
            }
        }
    }
}

std::optional<DeviceVolume> maskOfTile(Device& device, const Selection& selection, Frame frame, const Region& tile) {
    const bool ellipsoid = selection.ellipsoid && selection.region;
    if (!selection.mask && !ellipsoid) {
        return std::nullopt;
    }
    Volume mask(VoxelType::UInt8, tile.size);
    if (selection.mask) {
        const ImageInfo& info = selection.mask->info();
        const Volume given =
            selection.mask->read({info.channels > 1 ? frame.channel : 0, info.times > 1 ? frame.time : 0}, tile);
        withVoxelType(info.type, [&]<class T>(T) {
            std::ranges::transform(given.values<T>(), mask.values<std::uint8_t>().begin(),
                                   [](T value) { return value != 0; });
        });
    } else {
        std::ranges::fill(mask.values<std::uint8_t>(), 1);
    }
    if (ellipsoid) {
        clipToEllipsoid(mask, tile, *selection.region);
    }
    return device.upload(mask, tile.start, tile);
}

template <class Visit>
void forEachSelectedTile(Upstream& upstream, const Node& node, Frame frame, const Selection& selection,
                         const Progress& progress, Visit visit) {
    if (selection.mask) {
        requireMatchingMask(selection.mask->info(), node.info, frame);
    }
    const Region region = selection.region.value_or(node.info.region()).intersected(node.info.region());
    if (!region.empty()) {
        upstream.forEachTile(node, frame, region, progress, [&](const DeviceVolume& tile, const Progress& part) {
            visit(tile, maskOfTile(upstream.device(), selection, frame, tile.region), part);
        });
    }
}

Binning displayBinning(VoxelType type, const ValueRange& range) {
    constexpr std::int64_t mostBins = 1024;
    if (range.empty() || (isFloat(type) && range.low == range.high)) {
        const double value = range.empty() ? 0 : range.low;
        return {value - 0.5, value + 0.5, 1};
    }
    if (isFloat(type)) {
        return {range.low, range.high, mostBins};
    }
    const auto values = static_cast<std::int64_t>(range.high - range.low) + 1;
    const std::int64_t width = divideUp(values, mostBins);
    return {range.low - 0.5, range.low - 0.5 + static_cast<double>(roundUp(values, width)), divideUp(values, width)};
}

}  // namespace

ValueRange rangeOfFrame(Upstream& upstream, const Node& node, Frame frame, const Selection& selection,
                        const Progress& progress) {
    ValueRange range;
    forEachSelectedTile(upstream, node, frame, selection, progress, [&](auto& tile, const auto& mask, auto& part) {
        range.include(findRange(upstream.device(), tile, mask, part));
    });
    return range;
}

Survey surveyOfFrame(Upstream& upstream, const Node& node, Frame frame, const Selection& selection,
                     const ValueRange& range, const Binning& binning, const Progress& progress) {
    Survey survey(range, binning);
    forEachSelectedTile(upstream, node, frame, selection, progress, [&](auto& tile, const auto& mask, auto& part) {
        survey.add(upstream.device(), tile, mask, part);
    });
    return survey;
}

Statistics statisticsOfFrame(Upstream& upstream, const Node& node, Frame frame, const Selection& selection,
                             const Progress& progress) {
    const ValueRange range = rangeOfFrame(upstream, node, frame, selection, progress.part(0, 0.5));
    const Binning binning = displayBinning(node.info.type, range);
    const Survey survey = surveyOfFrame(upstream, node, frame, selection, range, binning, progress.part(0.5, 1));
    Statistics found{
        .count = survey.count, .nanCount = survey.nanCount, .histogram = {binning.low, binning.high, survey.histogram}};
    if (survey.least && survey.greatest) {
        found.min = survey.least->value;
        found.minAt = survey.least->at;
        found.max = survey.greatest->value;
        found.maxAt = survey.greatest->at;
        found.mean = survey.mean();
        found.deviation = survey.deviation();
    }
    return found;
}

}  // namespace voxlens
