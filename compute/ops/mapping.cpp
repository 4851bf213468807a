#include "compute/ops/mapping.h"

#include <cmath>
#include <limits>

#include "compute/ops/pointwise.h"

namespace voxlens {
namespace {

/// The voxels of an image of `size` that `map` can touch from `region`; never empty.
Region touchedBy(const Affine& map, const Region& region, const Index3& size) {
    const auto [low, high] = map.boundsOf(region);
    Region touched;
    for (int axis = 0; axis < 3; ++axis) {
        const auto inside = [&](double place) {
            return static_cast<std::int64_t>(std::clamp<double>(place, 0, static_cast<double>(size[axis] - 1)));
        };
        touched = touched.slab(axis, inside(low[axis] - 1), inside(high[axis] + 2) - inside(low[axis] - 1) + 1);
    }
    return touched;
}

NodePtr regriddedNode(Signature signature, Input input, const VoxelGrid& grid, VoxelType type, Filter filter) {
    const Index3& size = grid.size;
    // A reflected border repeats after twice a side, which kernels hold in an int.
    if (std::ranges::max(size) >= 1 << 30 ||
        static_cast<double>(size[0]) * static_cast<double>(size[1]) * static_cast<double>(size[2]) > 0x1p46) {
        throw Error("the result would be " + formatSize(size) + " voxels, which is too many");
    }
    Node node = filterNode(std::move(signature), std::move(input), type, std::move(filter));
    node.info.size = size;
    node.info.geometry = grid.geometry;
    node.treatsAlpha = true;
    return share(std::move(node));
}

/// The struct Affine of resample.cl.
ArgumentBytes mapArgument(const Device& device, const Affine& map) {
    if (device.hasFp64()) {
        return device.reals(map.rows);
    }
    std::vector<std::uint64_t> fixed;
    for (const double entry : map.rows) {
        fixed.push_back(static_cast<std::int64_t>(std::floor(entry)));
        fixed.push_back(static_cast<std::uint64_t>(std::ldexp(std::min(entry - std::floor(entry), 1 - 0x1p-53), 64)));
    }
    const std::span<const std::byte> bytes = std::as_bytes(std::span(fixed));
    return {bytes.begin(), bytes.end()};
}

}  // namespace

NodePtr croppedNode(const NodePtr& input, const Region& box) {
    Affine map;
    for (int axis = 0; axis < 3; ++axis) {
        map.at(axis, 3) = static_cast<double>(box.start[axis]);
    }
    const auto needs = [box](const Region& region) {
        return region.relativeTo({-box.start[0], -box.start[1], -box.start[2]});
    };
    return regriddedNode(
        Signature("crop", box.start), {input, needs}, {box.size, input->info.geometry.mapped(map)}, input->info.type,
        [box](const Request& request, auto& in, auto& out) { request.device.copy(in, out, box.start); });
}

NodePtr resampledNode(const NodePtr& input, const VoxelGrid& grid, const Affine& map, bool linear, double outside) {
    const Index3 inputSize = input->info.size;
    const auto needs = [=](const Region& region) { return touchedBy(map, region, inputSize); };
    const auto filter = [=](const Request& request, const DeviceVolume& in, const DeviceVolume& out) {
        const ProgramSource program =
            roundingProgram("resample.cl", linear ? floatHolding(out.type) : VoxelType::Float32, out.type)
                .define("LINEAR", linear);
        request.device.launchOverRows({program, "resample", 512}, out, request.progress, in,
                                      mapArgument(request.device, map), int4Of(inputSize),
                                      voxelArgument(out.type, outside));
    };
    return regriddedNode(Signature("resample", map.rows, linear, outside), {input, needs}, grid, input->info.type,
                         filter);
}

NodePtr movedNode(const NodePtr& input, const Index3& size, const Affine& map, bool linear, double outside) {
    return resampledNode(input, {size, input->info.geometry.mapped(map)}, map, linear, outside);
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
    const auto needs = [factors](Region region) {
        for (int axis = 0; axis < 3; ++axis) {
            region = region.slab(axis, region.start[axis] * factors[axis], region.size[axis] * factors[axis]);
        }
        return region;
    };
    const auto filter = [=](const Request& request, const DeviceVolume& in, const DeviceVolume& out) {
        // A long sum needs more precision than its terms.
        const bool mean = pooling == Pooling::Mean;
        const bool fp64 = request.device.hasFp64();
        const bool inIntegers = mean && !fp64 && !isFloat(in.type);
        const bool wide = mean && !inIntegers && (fp64 || productOf(factors) > 64);
        const VoxelType work =
            wide ? VoxelType::Float64 : workTypeFor({inIntegers ? VoxelType::Float32 : in.type, type});
        ProgramSource program = pooling == Pooling::Commonest ? ProgramSource("commonest.cl")
                                                              : roundingProgram("pool.cl", work, type)
                                                                    .define("POOLING", static_cast<int>(pooling))
                                                                    .define("IN_INTEGERS", inIntegers);
        request.device.launchOverRows(
            {program.define("VOXEL", in.type), "pool", 64.0 * static_cast<double>(productOf(factors))}, out,
            request.progress, in, int4Of(factors));
    };
    return regriddedNode(Signature("pool", factors, pooling), {input, needs}, {size, input->info.geometry.mapped(map)},
                         type, filter);
}

}  // namespace voxlens
