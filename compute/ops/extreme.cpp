#include "compute/ops/extreme.h"

#include "compute/algorithms/diamond.h"
#include "compute/algorithms/distance_map.h"
#include "compute/algorithms/running_minimum.h"
#include "compute/algorithms/sweep_schedule.h"
#include "compute/algorithms/sweep_unrolled.h"
#include "compute/algorithms/transposed.h"

namespace voxlens {
namespace {

/// The first pass does the least work for each row that it is run on, so it should cross a thin region.
bool prefersYFirst(const Device& device, const Probe& probe, const Region& region) {
    const Index3 reach = probe.reach();
    if (reach[2] == 0 && reach[1] > 0) {
        return device.gpuSchedule() || probe.grid.has_value();
    }
    return reach[1] * region.size[2] > 4 * reach[2] * region.size[1] && region.size[1] < 16 * reach[1];
}

/// Whether three running minima beat one sweep, which reads the volume once but every cell of each edge.
bool prefersRunning(const Device& device, const Probe& probe, const Region& region) {
    const Index3 reach = probe.reach();
    const bool box = !probe.grid && (probe.shape == Shape::Box || std::ranges::count(reach, 0) >= 2);
    return box && reach[0] + reach[1] + reach[2] > (device.gpuSchedule() ? 24 : 60) && region.size[0] >= 32;
}

/// Whether a distance transform of all of the input is less work than the sweep, should the input be binary.
bool prefersDistances(const Device& device, const Probe& probe, const DeviceVolume& in, const DeviceVolume& out) {
    const std::int64_t tapsLikeTransform = device.gpuSchedule() ? 250 : 1500 / bytesOf(in.type);
    return !probe.grid && probe.shape == Shape::Ball &&
           tapsOfRound(probe.reach()) * out.region.voxelCount() > tapsLikeTransform * in.region.voxelCount();
}

/// Whether a GPU's registers would not hold the usual order's partial results, which grow with the radius squared.
bool prefersYLast(const Device& device, const Probe& probe, const Region& region) {
    const Index3 reach = probe.reach();
    return device.gpuSchedule() && device.worthSpecialising(region.voxelCount()) && reach[2] > 0 &&
           reach[0] * reach[1] > 50;
}

bool isEvenDiamond(const Probe& probe) {
    const double radius = std::ranges::max(probe.radii);
    return !probe.grid && probe.shape == Shape::Diamond &&
           std::ranges::all_of(probe.radii, [&](double other) { return other < 1 || other == radius; });
}

void runBox(Device& device, const Arithmetic& arithmetic, const Index3& reach, DeviceVolume in, const DeviceVolume& out,
            const Progress& progress) {
    Region region = in.region;
    for (int axis = 2; axis >= 0; --axis) {
        region = region.slab(axis, out.region.start[axis], out.region.size[axis]);
        if (reach[axis] > 0) {
            const bool last = std::all_of(reach.begin(), reach.begin() + axis, [](std::int64_t r) { return r == 0; });
            // The result's room also serves the first of three passes, when that is no larger.
            const bool borrows = axis == 2 && reach[0] > 0 && reach[1] > 0 && region == out.region;
            const DeviceVolume next = last || borrows ? out : device.allocate(out.type, region);
            runningExtreme(device, arithmetic, axis, reach[axis], in, next,
                           progress.part((2 - axis) / 3.0, (3 - axis) / 3.0));
            in = next;
        }
    }
}

void runElement(Device& device, const Probe& probe, Extreme which, bool mirrored, const DeviceVolume& in,
                const DeviceVolume& out, const Progress& progress) {
    const Arithmetic arithmetic = Arithmetic::extreme(in.type, which, probe.border);
    const auto sweepOf = [&](const std::array<int, 3>& axes, Sweep::Order order) {
        Sweep sweep = probe.element(mirrored, axes).sweep();
        sweep.order = order;
        return sweep;
    };
    if (prefersRunning(device, probe, out.region)) {
        return runBox(device, arithmetic, probe.reach(), in, out, progress);
    }
    if (prefersTransposed(device, probe.reach(), out.region)) {
        return runTransposed(device, in, out, progress, [&](auto& from, auto& to, const Progress& part) {
            runSweep(device, sweepOf({1, 2, 0}, Sweep::Order::YZX), arithmetic, from, to, part);
        });
    }
    if (prefersDistances(device, probe, in, out) &&
        tryBinaryBall(device, probe.radii, which, probe.border, in, out, progress)) {
        return;
    }
    if (prefersYFirst(device, probe, out.region)) {
        runSweep(device, sweepOf({0, 2, 1}, Sweep::Order::YZX), arithmetic, in, out, progress);
    } else if (!prefersYLast(device, probe, out.region) ||
               !tryUnrolledSweep(device, sweepOf({1, 0, 2}, Sweep::Order::ZXY), arithmetic, in, out, progress)) {
        runSweep(device, sweepOf({0, 1, 2}, Sweep::Order::ZYX), arithmetic, in, out, progress);
    }
}

void runDiamond(Device& device, Probe probe, Extreme which, const DeviceVolume& in, const DeviceVolume& out,
                const Progress& progress) {
    const DiamondPasses passes(probe.reach(), probe.border, out.region, in.region);
    probe.radii = pointOf(passes.coreReach);
    probe.bounds = Region::whole({1, 1, 1}).grown(passes.coreReach);
    DeviceVolume core = passes.steps.empty() ? out : device.allocate(out.type, passes.coreRegion);
    const double share = 2 / (2 + static_cast<double>(passes.steps.size()));
    runElement(device, probe.within(in.region.size), which, false, in, core, progress.part(0, share));
    passes.widen(device, which, std::move(core), out, progress.part(share, 1));
}

}  // namespace

NodePtr extremeNode(const NodePtr& input, const Probe& probe, Extreme which, bool mirrored) {
    const auto filter = [which, mirrored, held = std::make_shared<const Probe>(probe)](
                            const Request& request, const DeviceVolume& in, const DeviceVolume& out) {
        const int axis = held->grid ? 0 : axisForRows(in.region.size);
        Probe turned = *held;
        turned.radii = turnedAlong(axis, held->radii);
        turned.bounds = {turnedAlong(axis, held->bounds.start), turnedAlong(axis, held->bounds.size)};
        runAlong(axis, request.device, in, out, request.progress, [&](auto& from, auto& to, const Progress& part) {
            if (isEvenDiamond(turned)) {
                runDiamond(request.device, turned, which, from, to, part);
            } else {
                runElement(request.device, turned.within(from.region.size), which, mirrored, from, to, part);
            }
        });
    };
    Node node = filterNode(probe.signature("extreme").add(which, mirrored),
                           around(input, probe.reach(), probe.border.mode), input->info.type, filter);
    node.scratchPerVoxel =
        static_cast<double>(bytesOf(input->info.type)) * (axisForRows(input->info.size) != 0 ? 4 : 2);
    return share(std::move(node));
}

}  // namespace voxlens
