#include "compute/algorithms/diamond.h"

#include "compute/algorithms/element.h"
#include "compute/algorithms/sweep_schedule.h"

namespace voxlens {
namespace {

/// The voxel itself, and those at `step` from it along each axis.
Sweep starSweep(const Index3& step) {
    const auto bothWays = [&](Sweep::Level level, int source, int axis) {
        if (const auto offset = static_cast<int>(step[axis]); offset > 0) {
            level.taps.insert(level.taps.end(), {{source, -offset}, {source, offset}});
        }
        return level;
    };
    const Sweep::Level centre{{{Sweep::input, 0}}};
    Sweep sweep;
    sweep.passes[0] = {centre, bothWays({.taps = {}, .continues = true}, Sweep::input, 2)};
    sweep.passes[1] = {{{{0, 0}}}, bothWays({{{1, 0}}}, 0, 1)};
    sweep.passes[2] = {bothWays({{{1, 0}}}, 0, 0)};
    return sweep;
}

}  // namespace

DiamondPasses::DiamondPasses(const Index3& reach, const Border& border, const Region& region, const Region& in)
    // A step that leaves the image stops at its edge, which is no further from anything within.
    : coreReach(reach),
      coreRegion(region),
      stepBorder{border.mode == BorderMode::Wrap ? border.mode : BorderMode::Replicate} {
    constexpr std::int64_t passInTaps = 40;
    const auto work = [](const Index3& diamond, const Region& box) { return tapsOfRound(diamond) * box.voxelCount(); };
    while (true) {
        Index3 step{};
        Index3 rest{};
        std::ranges::transform(coreReach, step.begin(), [](std::int64_t radius) { return (radius + 1) / 3; });
        std::ranges::transform(coreReach, step, rest.begin(), std::minus());
        const Region wider = stepBorder.needed(coreRegion, step, in);
        if (work(rest, wider) + passInTaps * wider.voxelCount() >= work(coreReach, coreRegion)) {
            return;
        }
        steps.emplace_back(step, coreRegion);
        coreReach = rest;
        coreRegion = wider;
    }
}

void DiamondPasses::widen(Device& device, Extreme which, DeviceVolume core, const DeviceVolume& out,
                          const Progress& progress) const {
    for (std::size_t left = steps.size(); left > 0; --left) {
        const auto& [step, region] = steps[left - 1];
        const DeviceVolume next = left == 1 ? out : device.allocate(out.type, region);
        runSweep(device, starSweep(step), Arithmetic::extreme(out.type, which, stepBorder), core, next,
                 progress.share(steps.size() - left, steps.size()));
        core = next;
    }
}

}  // namespace voxlens
