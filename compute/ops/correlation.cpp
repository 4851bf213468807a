#include "compute/ops/correlation.h"

#include "compute/algorithms/long_lines.h"
#include "compute/algorithms/spectral.h"
#include "compute/algorithms/sweep_schedule.h"

namespace voxlens {

NodePtr correlationNode(const NodePtr& input, const LinearKernel& kernel, const Finish& finish, const Border& border) {
    // The choice rests on the kernel alone, never on the region, as the two methods round differently.
    constexpr std::int64_t mostDirectTaps = 1000;
    const Index3 reach = kernel.reach();
    const Sweep sweep = kernel.sweep(false);
    const bool dense = sweep.passes[1].size() > 3;
    const auto spectral = isFloat(finish.type) && dense && sweep.tapCount() > mostDirectTaps
                              ? std::make_shared<const SpectralCorrelation>(kernel, input->info.size)
                              : nullptr;
    const auto filter = [=, flatSweep = reach[2] == 0 ? kernel.sweep(true) : sweep, bound = kernel.bound(), longLines = kernel.hasLongLines()](
                            const Request& request, auto& in, auto& out) {
        Device& device = request.device;
        const Arithmetic arithmetic = Arithmetic::sum(in.type, bound, finish, border, device.hasFp64());
        if (spectral) {
            spectral->run(device, arithmetic, in, out, request.progress);
        } else if (longLines && in.region.size[1] * in.region.size[2] >= 8) {
            runLongLines(device, sweep, arithmetic, in, out, request.progress);
        } else {
            runSweep(device, device.gpuSchedule() ? flatSweep : sweep, arithmetic, in, out, request.progress);
        }
    };
    Input halo = around(input, reach, border.mode);
    if (spectral) {
        halo.needs = [spectral, needs = halo.needs](const Region& region) { return needs(spectral->aligned(region)); };
    }
    Node node = filterNode(Signature("correlation", kernel.terms(), finish.scale, finish.divisor, finish.delta,
                                     finish.truncates, border.mode, border.value),
                           halo, finish.type, filter);
    node.scratchPerVoxel = static_cast<double>(bytesOf(input->info.type) * (spectral ? 2 : 1));
    return share(std::move(node));
}

NodePtr conversionNode(const NodePtr& input, VoxelType type, double scale, double delta) {
    if (type == input->info.type && scale == 1 && delta == 0) {
        return input;
    }
    Node node = filterNode(Signature("conversion", scale, delta), {input}, type,
                           [=](const Request& request, const DeviceVolume& in, const DeviceVolume& out) {
                               convert(request.device, in, scale, delta, out, request.progress);
                           });
    node.scratchPerVoxel = static_cast<double>(bytesOf(input->info.type));
    return share(std::move(node));
}

void convert(Device& device, const DeviceVolume& in, double scale, double delta, const DeviceVolume& out,
             const Progress& progress) {
    const LinearKernel::Line one{1};
    const LinearKernel identity({{one, one, one}});
    const Finish finish{.type = out.type, .scale = scale, .delta = delta};
    runSweep(device, identity.sweep(device.gpuSchedule()),
             Arithmetic::sum(in.type, identity.bound(), finish, {}, device.hasFp64()), in, out, progress);
}

Grid gridOf(const LinearKernel& kernel) {
    const Index3 reach = kernel.reach();
    Grid grid = Grid::zeros(Region::whole({1, 1, 1}).grown(reach).size);
    kernel.forEachCell([&](const Index3& offset, double weight) {
        grid.at(offset[0] + reach[0], offset[1] + reach[1], offset[2] + reach[2]) += weight;
    });
    return grid;
}

}  // namespace voxlens
