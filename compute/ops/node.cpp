#include "compute/ops/node.h"

namespace voxlens {

DeviceVolume Request::input(std::size_t index, Frame inputFrame) const {
    return upstream.pull(*node.inputs.at(index), inputFrame, node.needs(region),
                         inputProgress.share(index, node.inputs.size()));
}

DeviceVolume Request::allocate() const {
    return device.allocate(node.info.type, region);
}

NodePtr cachedAs(const NodePtr& node, std::string key) {
    Node keyed = *node;
    keyed.key = std::move(key);
    return share(std::move(keyed));
}

NodePtr sourceNode(const ImagePtr& image) {
    return share({.info = image->info(), .key = "image " + std::to_string(image->serial()), .source = image});
}

Node neighbourhoodNode(const NodePtr& input, VoxelType type, const Index3& reach, BorderMode border, Filter filter) {
    Node node{.info = input->info, .inputs = {input}};
    node.info.type = type;
    node.needs = [reach, border, image = input->info.region()](const Region& region) {
        Region needed = region.grown(reach);
        if (border != BorderMode::Wrap) {
            return needed.intersected(image);
        }
        for (int axis = 0; axis < 3; ++axis) {
            if (needed.size[axis] >= image.size[axis]) {
                needed = needed.slab(axis, 0, image.size[axis]);
            }
        }
        return needed;
    };
    node.run = [filter = std::move(filter)](const Request& request) {
        const DeviceVolume in = request.input();
        DeviceVolume out = request.allocate();
        filter(request, in, out);
        return out;
    };
    return node;
}

Node wholeFrameNode(const NodePtr& input, VoxelType type, double scratchPerVoxel, Filter filter) {
    Node node = neighbourhoodNode(input, type, {}, BorderMode::Constant, std::move(filter));
    node.wholeFrames = true;
    node.scratchPerVoxel = scratchPerVoxel;
    return node;
}

}  // namespace voxlens
