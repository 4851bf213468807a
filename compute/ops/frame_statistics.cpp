#include "compute/ops/frame_statistics.h"

#include <utility>

#include "compute/ops/selection.h"

namespace voxlens {
namespace {

template <class Visit>
void forEachSelectedTile(Upstream& upstream, const NodePtr& node, Frame frame, const Selection& selection,
                         const Progress& progress, Visit visit) {
    const Region region = boundsOf(selection, node->info);
    if (region.empty()) {
        return;
    }
    // As one node with two inputs, the image and its mask are tiled within one budget.
    std::optional<DeviceVolume> mask;
    NodePtr both = node;
    if (const NodePtr selected = selectedVoxels(selection, node->info, frame)) {
        both = share({.signature = Signature("with mask"),
                      .info = node->info,
                      .inputs = {{node}, {selected}},
                      .run = [&mask](const Request& request) {
                          DeviceVolume voxels = request.input(0);
                          mask = request.input(1);
                          return voxels;
                      }});
    }
    upstream.forEachTile(*both, frame, region, progress, [&](const DeviceVolume& tile, const Progress& part) {
        visit(tile, std::exchange(mask, std::nullopt), part);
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

StatisticsPass passOverFrame(Upstream& upstream, const NodePtr& node, Frame frame, const Selection& selection,
                             const ValueRange& range, const Binning& binning, const Progress& progress) {
    StatisticsPass scan(range, binning);
    forEachSelectedTile(upstream, node, frame, selection, progress, [&](auto& tile, const auto& mask, auto& part) {
        scan.add(upstream.device(), tile, mask, part);
    });
    return scan;
}

Statistics statisticsOfFrame(Upstream& upstream, const NodePtr& node, Frame frame, const Selection& selection,
                             const Progress& progress) {
    const ValueRange range = rangeOfFrame(upstream, node, frame, selection, progress.part(0, 0.5));
    const Binning binning = displayBinning(node->info.type, range);
    const StatisticsPass scan = passOverFrame(upstream, node, frame, selection, range, binning, progress.part(0.5, 1));
    Statistics found{
        .count = scan.count, .nanCount = scan.nanCount, .histogram = {binning.low, binning.high, scan.histogram}};
    if (scan.least && scan.greatest) {
        found.min = scan.least->value;
        found.minAt = scan.least->at;
        found.max = scan.greatest->value;
        found.maxAt = scan.greatest->at;
        found.mean = scan.mean();
        found.deviation = scan.deviation();
    }
    return found;
}

}  // namespace voxlens
