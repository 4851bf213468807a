#include "compute/ops/mapping.h"

#include <cmath>
#include <limits>

#include "compute/ops/pointwise.h"

namespace voxlens {
namespace {

/// The voxels of an image of `size` that `map` can touch from `region`; never empty.
Region touchedBy(const Affine& map, const Region& region, const Index3& size) {
    Vector3 low{INFINITY, INFINITY, INFINITY};
    Vector3 high{-INFINITY, -INFINITY, -INFINITY};
    for (const Region& corner : tilesOf(Region::whole({2, 2, 2}), {1, 1, 1})) {
        const auto at = [&](int axis) {
            return static_cast<double>(region.start[axis] + corner.start[axis] * (region.size[axis] - 1));
        };
        const Vector3 place = map({at(0), at(1), at(2)});
        std::ranges::transform(low, place, low.begin(), std::ranges::min);
        std::ranges::transform(high, place, high.begin(), std::ranges::max);
    }
    Region touched;
    for (int axis = 0; axis < 3; ++axis) {
        const auto inside = [&](double place) {
            return static_cast<std::int64_t>(std::clamp<double>(place, 0, static_cast<double>(size[axis] - 1)));
        };
        touched = touched.slab(axis, inside(low[axis] - 1), inside(high[axis] + 2) - inside(low[axis] - 1) + 1);
    }
    return touched;
}

}  // namespace

Node mappedNode(const NodePtr& input, const Index3& size, const Affine& map) {
    // A reflected border repeats after twice a side, which kernels hold in an int.
    if (std::ranges::max(size) >= 1 << 30 ||
        static_cast<double>(size[0]) * static_cast<double>(size[1]) * static_cast<double>(size[2]) > 0x1p46) {
        throw Error("the result would be " + formatSize(size) + " voxels, which is too many");
    }
    Node node{.info = input->info, .inputs = {input}, .treatsAlpha = true};
    node.info.size = size;
    const Geometry& before = input->info.geometry;
    Geometry& after = node.info.geometry;
    after.origin = before.positionOf(map({}));
    Geometry centred = before;
    centred.origin = {};
    for (int axis = 0; axis < 3; ++axis) {
        const Vector3 step = centred.positionOf({map.rows[axis], map.rows[4 + axis], map.rows[8 + axis]});
        after.spacing[axis] = std::hypot(map.rows[axis] * before.spacing[0], map.rows[4 + axis] * before.spacing[1],
                                         map.rows[8 + axis] * before.spacing[2]);
        for (int row = 0; row < 3; ++row) {
            after.direction[3 * row + axis] = step[row] / after.spacing[axis] + 0.0;
        }
    }
    return node;
}

NodePtr resampledNode(const NodePtr& input, const Index3& size, const Affine& map, bool linear, double outside) {
    Node node = mappedNode(input, size, map);
    const Index3 inputSize = input->info.size;
    node.needs = [=](const Region& region) { return touchedBy(map, region, inputSize); };
    node.run = [=](const Request& request) {
        const DeviceVolume in = request.input();
        DeviceVolume out = request.allocate();
        const ProgramSource program =
            roundingProgram("resample.cl", request.device, {}, out.type).define("LINEAR", linear);
        request.device.launchOverRows({program, "resample", 512}, out, request.progress, in,
                                      request.device.reals(map.rows), int4Of(inputSize),
                                      voxelArgument(out.type, outside));
        return out;
    };
    return share(std::move(node));
}

NodePtr pooledNode(const NodePtr& input, const Index3& factors, Pooling pooling, VoxelType type) {
    if (productOf(factors) > std::numeric_limits<std::int32_t>::max()) {
        throw Error("a block may have 2 billion voxels, but this one is " + formatSize(factors) +
                    "; use a smaller factor");
    }
    Affine map;
    Index3 size{};
    for (int axis = 0; axis < 3; ++axis) {
        size[axis] = input->info.size[axis] / factors[axis];
        map.at(axis, axis) = static_cast<double>(factors[axis]);
        map.at(axis, 3) = static_cast<double>(factors[axis] - 1) / 2;
    }
    Node node = mappedNode(input, size, map);
    node.info.type = type;
    node.info.content = pooling == Pooling::Mean ? Content::Intensity : node.info.content;
    node.needs = [factors](Region region) {
        for (int axis = 0; axis < 3; ++axis) {
            region = region.slab(axis, region.start[axis] * factors[axis], region.size[axis] * factors[axis]);
        }
        return region;
    };
    node.run = [=](const Request& request) {
        const DeviceVolume in = request.input();
        DeviceVolume out = request.allocate();
        // A long sum needs more precision than its terms.
        ProgramSource program =
            roundingProgram("pool.cl", request.device, {pooling == Pooling::Mean ? VoxelType::Float64 : in.type}, type);
        program.define("VOXEL", in.type).define("POOLING", static_cast<int>(pooling));
        request.device.launchOverRows({program, "pool", 64.0 * static_cast<double>(productOf(factors))}, out,
                                      request.progress, in, int4Of(factors));
        return out;
    };
    return share(std::move(node));
}

}  // namespace voxlens
