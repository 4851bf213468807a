#include "compute/algorithms/reduction.h"

#include <cmath>

namespace voxlens {
namespace {

// Twins of the structs in statistics.cl.
template <class Real, class Voxel>
struct alignas(64) GroupMoments {
    Real sum;
    Real squares;
    std::uint32_t count;
    std::uint32_t nanCount;
    std::uint32_t leastAt;
    std::uint32_t greatestAt;
    Voxel least;
    Voxel greatest;
};

template <class Real>
struct Scaling {
    Real centre;
    Real shrink;
    Real firstEdge;
    Real binsPerUnit;
};

ProgramSource reductionProgram(std::string_view file, VoxelType type, bool masked, const LaunchGrid& grid) {
    return ProgramSource(file).defineVoxel(type).define("MASKED", masked).define("GROUP", productOf(grid.groupSize));
}

/// Keeps the better of two extrema: the lesser when `sign` is 1, and on a tie the first with x fastest.
void keepBetter(std::optional<StatisticsPass::Extremum>& best, double sign, double value, std::int64_t index,
                const Region& box) {
    const StatisticsPass::Extremum found{
        value,
        {box.start[0] + index % box.size[0], box.start[1] + index / box.size[0] % box.size[1],
         box.start[2] + index / box.size[0] / box.size[1]}};
    const auto rank = [sign](const StatisticsPass::Extremum& e) {
        return std::tuple(sign * e.value, e.at[2], e.at[1], e.at[0]);
    };
    if (!best || rank(found) < rank(*best)) {
        best = found;
    }
}

}  // namespace

ValueRange findRange(Device& device, const DeviceVolume& volume, const std::optional<DeviceVolume>& mask,
                     const Progress& progress) {
    const std::int64_t bytes = bytesOf(volume.type);
    const std::int64_t lanes = (device.gpuSchedule() ? 16 : 64) / bytes;
    ValueRange range;
    device.inSlabs(volume.region, 4.0 * static_cast<double>(bytes), progress, [&](const Region& slab) {
        const LaunchGrid grid = device.overRows(slab, lanes, true);
        ProgramSource source = reductionProgram("range.cl", volume.type, mask.has_value(), grid);
        source.define("WIDE", bytes < 4 ? VoxelType::Int32 : volume.type)
            .define("LANES", lanes)
            .define("SIGNED", bytes == 8 ? "long" : unsignedOfSize(bytes).substr(1));
        const BufferPtr ranges = device.allocate(2 * grid.groups[1] * bytes);
        device.launch(source, "findRange", grid, volume.view(slab), mask.value_or(volume), ranges);
        withVoxelType(volume.type, [&]<class T>(T) {
            const std::vector<T> found = device.read<T>(ranges, 2 * grid.groups[1]);
            for (std::size_t pair = 0; pair < found.size(); pair += 2) {
                if (found[pair] <= found[pair + 1]) {
                    range.include({static_cast<double>(found[pair]), static_cast<double>(found[pair + 1])});
                }
            }
        });
    });
    return range;
}

StatisticsPass::StatisticsPass(const ValueRange& range, Binning binning)
    : histogram(binning.count), binning_(std::move(binning)) {
    if (range.empty()) {
        return;
    }
    beyondFloats_ = std::max(-range.low, range.high) > 0x1p21;
    // A centre on a coarse grid and a power of two keep the sums of whole numbers exact.
    const double halfWidth = range.high / 2 - range.low / 2;
    const int exponent = halfWidth > 0 ? std::ilogb(halfWidth) : 0;
    centre_ =
        halfWidth > 0 ? std::ldexp(std::nearbyint(std::ldexp(range.low + halfWidth, -exponent)), exponent) : range.low;
    shrink_ = std::ldexp(1.0, std::clamp(-exponent, -1000, 120));
}

void StatisticsPass::add(Device& device, const DeviceVolume& volume, const std::optional<DeviceVolume>& mask,
                         const Progress& progress) {
    if (beyondFloats_ && !isFloat(volume.type)) {
        device.requireFp64();
    }
    // The sums round with the cuts, so those must not depend on the device's timing.
    const std::int64_t voxels = device.gpuSchedule() ? 1 << 25 : device.info().computeUnits << 22;
    const std::vector<Region> slabs = slabsOf(volume.region, voxels / (device.wantsShortLaunches() ? 4 : 1));
    for (std::size_t index = 0; index < slabs.size(); ++index) {
        withVoxelType(volume.type, [&]<class T>(T) {
            device.hasFp64() ? addSlab<double, T>(device, volume.view(slabs[index]), mask)
                             : addSlab<float, T>(device, volume.view(slabs[index]), mask);
        });
        progress.share(index, slabs.size()).report(1);
    }
}

template <class Real, class Voxel>
void StatisticsPass::addSlab(Device& device, const DeviceVolume& slab, const std::optional<DeviceVolume>& mask) {
    using Found = GroupMoments<Real, Voxel>;
    const LaunchGrid grid = device.overRows(slab.region, 1, true);
    const std::int64_t bins = binning_.count;
    const double width = binning_.high * shrink_ - binning_.low * shrink_;
    const Scaling<Real> scaling{static_cast<Real>(centre_), static_cast<Real>(shrink_),
                                static_cast<Real>((binning_.low - centre_) * shrink_),
                                static_cast<Real>(width > 0 ? static_cast<double>(bins) / width : 0)};
    const bool local =
        bins * 4 + productOf(grid.groupSize) * std::int64_t{sizeof(Found)} + 256 <= device.localMemoryBytes();
    std::vector<Real> edges;
    for (const double edge : binning_.edges) {  // Rounded up, it parts floats as the true one does.
        const auto near = static_cast<Real>(edge);
        edges.push_back(near < edge ? std::nextafter(near, std::numeric_limits<Real>::infinity()) : near);
    }
    const BufferPtr counts = device.table(std::vector<std::uint32_t>(bins));
    const BufferPtr moments = device.allocate(grid.groups[1] * std::int64_t{sizeof(Found)});
    device.launch(reductionProgram("statistics.cl", slab.type, mask.has_value(), grid), "gatherStatistics", grid, slab,
                  mask.value_or(slab), scaling, static_cast<std::int32_t>(bins), std::int32_t{!binning_.edges.empty()},
                  device.table(edges), std::int32_t{local}, LocalBytes{local ? bins * 4 : 4}, counts, moments);
    std::ranges::transform(histogram, device.read<std::uint32_t>(counts, bins), histogram.begin(), std::plus());
    for (const Found& found : device.read<Found>(moments, grid.groups[1])) {
        count += found.count;
        nanCount += found.nanCount;
        sum_ += found.sum;
        squares_ += found.squares;
        if (found.count != 0) {
            keepBetter(least, 1, found.least, found.leastAt, slab.region);
            keepBetter(greatest, -1, found.greatest, found.greatestAt, slab.region);
        }
    }
}

double StatisticsPass::mean() const {
    return static_cast<double>((sum_ / shrink_ + static_cast<long double>(centre_) * count) / count);
}

double StatisticsPass::deviation() const {
    const long double variance = (squares_ - sum_ * sum_ / count) / count;
    return variance < 0 ? 0 : static_cast<double>(std::sqrt(variance) / shrink_);
}

}  // namespace voxlens
