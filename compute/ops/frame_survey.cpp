#include "compute/ops/frame_survey.h"

#include <utility>

#include "compute/ops/threshold.h"

namespace voxlens {
namespace {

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

/// `given` is 0 or 1.
std::optional<DeviceVolume> maskOfTile(Device& device, const Selection& selection,
                                       const std::optional<DeviceVolume>& given, const Region& tile) {
    if (!selection.ellipsoid || !selection.region) {
        return given;
    }
    Volume mask(VoxelType::UInt8, tile.size);
    if (given) {
        mask.paste(device.download(*given), {});
    } else {
        std::ranges::fill(mask.values<std::uint8_t>(), 1);
    }
    clipToEllipsoid(mask, tile, *selection.region);
    return device.upload(mask, tile.start, tile);
}

template <class Visit>
void forEachSelectedTile(Upstream& upstream, const NodePtr& node, Frame frame, const Selection& selection,
                         const Progress& progress, Visit visit) {
    const Region region = selection.region.value_or(node->info.region()).intersected(node->info.region());
    if (region.empty()) {
        return;
    }
    // As one node with two inputs, the image and its mask are tiled within one budget.
    std::optional<DeviceVolume> given;
    NodePtr both = node;
    if (selection.mask) {
        const ImageInfo& info = selection.mask->info;
        if ((info.channels > 1 && frame.channel >= info.channels) || (info.times > 1 && frame.time >= info.times)) {
            throw Error("the mask has fewer channels or time points than the image; give it one, or as many");
        }
        both = share({.signature = Signature("with mask"),
                      .info = node->info,
                      .inputs = {{node}, servingEveryFrame(windowNode(selection.mask, {0, 0}, true))},
                      .run = [&given](const Request& request) {
                          DeviceVolume voxels = request.input(0);
                          given = request.input(1);
                          return voxels;
                      }});
    }
    upstream.forEachTile(*both, frame, region, progress, [&](const DeviceVolume& tile, const Progress& part) {
        visit(tile, maskOfTile(upstream.device(), selection, std::exchange(given, std::nullopt), tile.region), part);
    });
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

ValueRange rangeOfFrame(Upstream& upstream, const NodePtr& node, Frame frame, const Selection& selection,
                        const Progress& progress) {
    ValueRange range;
    forEachSelectedTile(upstream, node, frame, selection, progress, [&](auto& tile, const auto& mask, auto& part) {
        range.include(findRange(upstream.device(), tile, mask, part));
    });
    return range;
}

Survey surveyOfFrame(Upstream& upstream, const NodePtr& node, Frame frame, const Selection& selection,
                     const ValueRange& range, const Binning& binning, const Progress& progress) {
    Survey survey(range, binning);
    forEachSelectedTile(upstream, node, frame, selection, progress, [&](auto& tile, const auto& mask, auto& part) {
        survey.add(upstream.device(), tile, mask, part);
    });
    return survey;
}

Statistics statisticsOfFrame(Upstream& upstream, const NodePtr& node, Frame frame, const Selection& selection,
                             const Progress& progress) {
    const ValueRange range = rangeOfFrame(upstream, node, frame, selection, progress.part(0, 0.5));
    const Binning binning = displayBinning(node->info.type, range);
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
