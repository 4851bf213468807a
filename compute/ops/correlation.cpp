#include "compute/ops/correlation.h"

#include "compute/algorithms/spectral.h"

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
    const auto filter = [=, flatSweep = reach[2] == 0 ? kernel.sweep(true) : sweep, bound = kernel.bound()](
                            const Request& request, auto& in, auto& out) {
        Device& device = request.device;
        const Arithmetic arithmetic = Arithmetic::sum(in.type, bound, finish, border, device.hasFp64());
        if (spectral) {
            spectral->run(device, arithmetic, in, out, request.progress);
        } else {
            runSweep(device, device.gpuSchedule() ? flatSweep : sweep, arithmetic, in, out, request.progress);
        }
    };
    Node node = neighbourhoodNode(input, finish.type, reach, border.mode, filter);
    if (spectral) {
        node.needs = [spectral, around = node.needs](const Region& region) {
            return around(spectral->aligned(region));
        };
    }
    node.info.content = Content::Intensity;
    node.scratchPerVoxel = static_cast<double>(bytesOf(input->info.type) * (spectral ? 2 : 1));
    return share(std::move(node));
}

NodePtr conversionNode(const NodePtr& input, VoxelType type, double scale, double delta) {
    if (type == input->info.type && scale == 1 && delta == 0) {
        return input;
    }
    const LinearKernel::Line one{1};
    return correlationNode(input, LinearKernel({{one, one, one}}), {.type = type, .scale = scale, .delta = delta}, {});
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
