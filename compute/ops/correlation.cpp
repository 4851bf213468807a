#include "compute/ops/correlation.h"

namespace voxlens {

NodePtr correlationNode(const NodePtr& input, const LinearKernel& kernel, const Finish& finish, const Border& border) {
    const Index3 reach = kernel.reach();
    Node node = neighbourhoodNode(
        input, finish.type, reach, border.mode,
        [=, bound = kernel.bound()](const Request& request, const DeviceVolume& in, const DeviceVolume& out) {
            Device& device = request.device;
            const bool swapsYZ = device.gpuSchedule() && reach[2] == 0;
            runSweep(device, kernel.sweep(swapsYZ), Arithmetic::sum(in.type, bound, finish, border, device.hasFp64()),
                     in, out, request.progress);
        });
    node.info.content = Content::Intensity;
    node.scratchPerVoxel = static_cast<double>(bytesOf(input->info.type));
    return share(std::move(node));
}

NodePtr conversionNode(const NodePtr& input, VoxelType type, double scale, double delta) {
    if (type == input->info.type && scale == 1 && delta == 0) {
        return input;
    }
    const LinearKernel::Line one{1};
    return correlationNode(input, LinearKernel({{one, one, one}}), {.type = type, .scale = scale, .delta = delta}, {});
}

Grid gridOf(const LinearKernel& kernel, double scale) {
    const Region offsets = Region::whole({1, 1, 1}).grown(kernel.reach());
    Grid grid = Grid::zeros(offsets.size);
    std::ranges::transform(tilesOf(offsets, {1, 1, 1}), grid.cells.begin(),
                           [&](const Region& cell) { return kernel.at(cell.start) * scale; });
    return grid;
}

}  // namespace voxlens
