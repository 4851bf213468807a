// How a Device cuts work into launches and work-groups.

#include <bit>

#include "compute/device/device.h"
#include "compute/device/stopwatch.h"

namespace voxlens {
namespace {

/// A narrower row costs as much, as it takes a whole vector.
constexpr std::int64_t narrowestRow = 32;

}  // namespace

LaunchGrid Device::overRows(const Region& region, std::int64_t lanes, bool fewGroups, std::int64_t groupLimit) const {
    const std::int64_t rows = region.size[1] * region.size[2];
    const std::int64_t units = info().computeUnits;
    if (!gpuSchedule()) {
        return {.groups = {1, std::min(rows, units * (fewGroups ? 8 : 32)), 1}};
    }
    const std::int64_t items = static_cast<std::int64_t>(
        std::bit_floor<std::uint64_t>(std::min<std::int64_t>({256, groupLimit, largestGroup()})));
    const std::int64_t columns = divideUp(region.size[0], lanes);
    const std::int64_t across = std::min<std::int64_t>(columns == 1    ? 1
                                                       : columns <= 16 ? 8
                                                       : columns < 256 ? 32
                                                                       : 128,
                                                       items);
    const std::int64_t groups = divideUp(rows, items / across);
    const std::int64_t alongRows =
        fewGroups ? 1 : std::clamp<std::int64_t>(columns / 1024, 1, divideUp(8 * units, groups));
    return {{alongRows, std::min(groups, units * (fewGroups ? 8 : 256)), 1}, {across, items / across, 1}};
}

LaunchGrid Device::overItems(std::int64_t count) const {
    const std::int64_t group = gpuSchedule() ? std::min<std::int64_t>(64, largestGroup()) : 1;
    const std::int64_t most = std::int64_t{gpuSchedule() ? 256 : 32} * info().computeUnits;
    return {{std::clamp<std::int64_t>(divideUp(count, group), 1, most), 1, 1}, {group, 1, 1}};
}

void Device::Slowness::learnFrom(double seconds, bool fullSlab) {
    const bool slow = seconds > 6 * launchSeconds;
    // If smaller slabs are no quicker, it is single work-items that take so long.
    if (slow && (lastSlowSeconds == 0 || seconds < 0.7 * lastSlowSeconds)) {
        factor = std::min(factor * std::min(seconds / launchSeconds / 2, 16.0), 1024.0);
    } else if (fullSlab && seconds < launchSeconds / 8) {
        factor = std::max(factor / 1.25, 1.0);
    }
    lastSlowSeconds = slow ? seconds : 0;
}

void Device::inSlabs(const Region& region, double cost, const Progress& progress,
                     const std::function<void(const Region&)>& work, std::array<int, 2> axes) {
    const auto [outer, inner] = axes;
    const auto length = static_cast<double>(std::max<std::int64_t>(region.size[3 - outer - inner], narrowestRow));
    const std::int64_t breadth = region.size[inner];
    const std::int64_t all = breadth * region.size[outer];
    Slowness& slowness = slowness_[&work.target_type()];
    for (std::int64_t done = 0; done < all;) {
        // Kernels count the voxels of one launch in 32 bits.
        const auto lines =
            static_cast<std::int64_t>(std::max(1.0, std::min(workPerLaunch() / slowness.factor / cost, 1e9) / length));
        const bool layers = done % breadth == 0 && lines >= breadth;
        const Region slab =
            region
                .slab(outer, region.start[outer] + done / breadth,
                      layers ? evenShare((all - done) / breadth, lines / breadth) : 1)
                .slab(inner, region.start[inner] + done % breadth, evenShare(breadth - done % breadth, lines));
        done += slab.size[outer] * slab.size[inner];
        if (!gpuSchedule()) {
            work(slab);
            finish();
        } else if (lines >= all) {  // It runs while the host goes on.
            work(slab);
        } else {
            finish();
            const std::size_t kernels = kernelCount();
            const double seconds = millisecondsOf([&] {
                                       work(slab);
                                       finish();
                                   }) /
                                   1000;
            if (kernelCount() == kernels) {  // Else it has waited for a compiler.
                slowness.learnFrom(seconds, done < all);
            }
        }
        progress.report(static_cast<double>(done) / static_cast<double>(all));
    }
}

void Device::inBatches(std::int64_t count, double cost, const Progress& progress,
                       const std::function<void(std::int64_t, std::int64_t)>& work) {
    inSlabs(Region::whole({narrowestRow, count, 1}), cost / narrowestRow, progress,
            [&](const Region& rows) { work(rows.start[1], rows.end(1)); });
}

}  // namespace voxlens
