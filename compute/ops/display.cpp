#include "compute/ops/display.h"

#include <cmath>

namespace voxlens {
namespace {

ProgramSource displayProgram(const Device& device, VoxelType type) {
    if (type == VoxelType::Float64) {
        device.requireFp64();
    }
    return ProgramSource("display.cl");
}

std::int32_t typeArgument(const DeviceVolume& volume) {
    return static_cast<std::int32_t>(volume.type);
}

/// The part of `region` that lies in `box`, or the voxel of `box` nearest to it.
Region heldWithin(Region region, const Region& box) {
    for (int axis = 0; axis < 3; ++axis) {
        const auto inside = [&](std::int64_t at) { return std::clamp(at, box.start[axis], box.end(axis) - 1); };
        const std::int64_t first = inside(region.start[axis]);
        region = region.slab(axis, first, inside(region.end(axis) - 1) - first + 1);
    }
    return region;
}

NodePtr colouredObjects(const NodePtr& labels, const Region& box, std::uint32_t colours, std::uint32_t only) {
    const Region grid = box.grown({surfaceMargin, surfaceMargin, surfaceMargin});
    const auto needs = [=](const Region& region) {
        return heldWithin(region.relativeTo({-grid.start[0], -grid.start[1], -grid.start[2]}), box);
    };
    Node node = filterNode(Signature("colour objects", box.start, colours, only), {labels, needs}, VoxelType::UInt8,
                           [=](const Request& request, const DeviceVolume& in, const DeviceVolume& out) {
                               request.device.launchOverRows(
                                   {displayProgram(request.device, in.type), "colourObjects", 64}, out,
                                   request.progress, in, typeArgument(in), int4Of(grid.start), colours, only);
                           });
    node.info.size = grid.size;
    return share(std::move(node));
}

NodePtr softened(const NodePtr& input, int axis, bool binary) {
    Index3 step{};
    step.at(axis) = 1;
    return share(filterNode(Signature("soften", axis, binary),
                            around(input, {2 * step[0], 2 * step[1], 2 * step[2]}, BorderMode::Replicate),
                            VoxelType::UInt8, [=](const Request& request, auto& in, auto& out) {
                                request.device.launchOverRows({displayProgram(request.device, in.type), "soften", 64},
                                                              out, request.progress, in, int4Of(step),
                                                              std::int32_t{binary});
                            }));
}

}  // namespace

Lattice Lattice::over(const Region& region, const Index3& stride, std::optional<int> flattened) {
    Lattice lattice{region.start, stride};
    for (int axis = 0; axis < 3; ++axis) {
        lattice.size[axis] = axis == flattened ? 1 : divideUp(region.size[axis], stride[axis]);
    }
    lattice.slabAxis = flattened.value_or(2);
    lattice.depth = flattened ? region.size.at(*flattened) : 1;
    return lattice;
}

Region Lattice::spanned(const Region& points) const {
    Region box;
    for (int axis = 0; axis < 3; ++axis) {
        box = box.slab(axis, first[axis] + points.start[axis] * stride[axis],
                       (points.size[axis] - 1) * stride[axis] + (axis == slabAxis ? depth : 1));
    }
    return box;
}

NodePtr thinnedNode(const NodePtr& input, const Lattice& lattice) {
    const Region image = input->info.region();
    if (lattice.size == image.size && lattice.spanned(image) == image) {
        return input;
    }
    const auto filter = [lattice](const Request& request, const DeviceVolume& in, const DeviceVolume& out) {
        const Index3 pitches{1, in.rowPitch, in.planePitch};
        const VoxelType compared = lattice.depth > 1 ? in.type : VoxelType::UInt8;
        request.device.launchOverRows(
            {displayProgram(request.device, compared), "thin", 64.0 * static_cast<double>(lattice.depth)}, out,
            request.progress, in, typeArgument(in), int4Of(lattice.first), int4Of(lattice.stride),
            static_cast<std::int32_t>(lattice.depth), pitches.at(lattice.slabAxis));
    };
    Node node = filterNode(Signature("thin", lattice.first, lattice.stride, lattice.slabAxis, lattice.depth),
                           {input, [=](const Region& points) { return heldWithin(lattice.spanned(points), image); }},
                           input->info.type, filter);
    Affine map;
    for (int axis = 0; axis < 3; ++axis) {
        map.at(axis, axis) = static_cast<double>(lattice.stride[axis]);
        map.at(axis, 3) = static_cast<double>(lattice.first[axis]);
    }
    node.info.size = lattice.size;
    node.info.geometry = input->info.geometry.mapped(map);
    return share(std::move(node));
}

NodePtr gatheredNode(const NodePtr& input, const Lattice& lattice, const Index3& piece, bool fleeting) {
    const NodePtr thinned = thinnedNode(input, lattice);
    return thinned == input ? input : piecewiseNode(thinned, piece, fleeting);
}

NodePtr piecewiseNode(const NodePtr& input, const Index3& piece, bool fleeting) {
    return share({.signature = Signature("gather", input->key),
                  .info = input->info,
                  .run = [=](const Request& request) { return inPieces(request, input, piece, fleeting); },
                  .kept = true});
}

NodePtr readRowsNode(const NodePtr& source, const Region& region, const Index3& stride) {
    const Lattice rows = Lattice::over(region, stride);
    Node node{.signature = Signature("rows", source->key, region.start, stride),
              .info = thinnedNode(source, rows)->info};
    node.run = [rows, image = source->source](const Request& request) {
        const Index3& size = request.region.size;
        const std::vector<Region> pieces =
            tilesOf(request.region, {size[0], rows.stride[1] > 1 ? 1 : size[1], rows.stride[2] > 1 ? 1 : size[2]});
        Volume all(image->info().type, size);
        for (std::size_t index = 0; index < pieces.size(); ++index) {
            const Progress part = request.progress.share(index, pieces.size());
            part.report(0);
            all.paste(image->read(request.frame, rows.spanned(pieces[index]), part),
                      pieces[index].relativeTo(request.region.start).start);
        }
        return request.device.adopt(all, request.region);
    };
    return share(std::move(node));
}

NodePtr codesNode(const std::vector<NodePtr>& images, const std::vector<ValueRange>& ranges, int top) {
    const auto count = static_cast<std::int32_t>(images.size());
    const auto needs = [count](const Region& region) {
        const std::int64_t first = region.start[0] / count;
        return region.slab(0, first, divideUp(region.end(0), count) - first);
    };
    Node node{.signature = Signature("codes", top), .info = images.front()->info};
    for (std::int32_t index = 0; index < count; ++index) {
        node.signature.add(ranges[index].low, ranges[index].high);
        node.inputs.push_back({images[index], needs});
    }
    node.info.type = VoxelType::UInt16;
    node.info.size[0] *= count;
    node.run = [=](const Request& request) {
        Device& device = request.device;
        DeviceVolume out = request.allocate();
        for (std::int32_t index = 0; index < count; ++index) {
            const DeviceVolume in = request.input(index);
            const ValueRange& range = ranges[index];
            const auto real = [&](double value) { return device.reals(std::array{value}); };
            device.launchOverRows({displayProgram(device, in.type), "encode", 64}, in,
                                  request.progress.share(index, count), out, typeArgument(in), index, count,
                                  real(range.low), real(top / (range.high - range.low)), real(top));
        }
        return out;
    };
    return share(std::move(node));
}

NodePtr outlinesNode(const NodePtr& labels, int colours, std::uint32_t chosen) {
    return share(filterNode(Signature("outlines", colours, chosen), around(labels, {1, 1, 1}, BorderMode::Replicate),
                            VoxelType::UInt8, [=](const Request& request, auto& in, auto& out) {
                                request.device.launchOverRows({displayProgram(request.device, in.type), "outline", 128},
                                                              out, request.progress, in, typeArgument(in), colours,
                                                              chosen);
                            }));
}

NodePtr paletteNode(const NodePtr& labels, const std::map<std::uint32_t, std::uint8_t>& entries, std::uint32_t first,
                    std::uint32_t colours, const NodePtr& under) {
    std::vector<std::uint32_t> codes{0};  // A table cannot be empty.
    std::vector<std::uint8_t> places{0};
    for (const auto& [code, place] : entries) {
        codes.push_back(code);
        places.push_back(place);
    }
    Node node{
        .signature = Signature("palette", codes, places, first, colours), .info = labels->info, .inputs = {{labels}}};
    if (under) {
        node.inputs.push_back({under});
    }
    node.info.type = VoxelType::UInt8;
    node.run = [=](const Request& request) {
        Device& device = request.device;
        const DeviceVolume in = request.input(0);
        const DeviceVolume beneath = under ? request.input(1) : in;
        DeviceVolume out = request.allocate();
        device.launchOverRows({displayProgram(device, in.type), "enterPalette", 128}, out, request.progress, in,
                              typeArgument(in), beneath, std::int32_t{under != nullptr}, device.table(codes),
                              device.table(places), static_cast<std::int32_t>(codes.size()), first, colours);
        return out;
    };
    return share(std::move(node));
}

NodePtr surfacesNode(const NodePtr& labels, const Region& box, const std::vector<std::uint32_t>& palette,
                     std::uint32_t only) {
    const NodePtr objects = colouredObjects(labels, box, static_cast<std::uint32_t>(palette.size()), only);
    // Thick slices leave wide terraces, so the finer axes are smoothed further.
    const Vector3& spacing = labels->info.geometry.spacing;
    NodePtr field = objects;
    for (int axis = 0; axis < 3; ++axis) {
        const double finer = std::ranges::max(spacing) / spacing[axis];
        for (int pass = 0; pass < std::clamp(std::round(finer), 1.0, 3.0); ++pass) {
            field = softened(field, axis, field == objects);
        }
    }
    Node node{.signature = Signature("surfaces", palette),
              .info = objects->info,
              .inputs = {around(objects, {1, 1, 1}, BorderMode::Constant), {field}}};
    node.info.type = VoxelType::UInt32;
    const Index3 first{surfaceMargin, surfaceMargin, surfaceMargin};
    const Region kept{first, box.size};
    const Index3 last{kept.end(0) - 1, kept.end(1) - 1, kept.end(2) - 1};
    node.run = [=](const Request& request) {
        const std::array inputs{request.input(0), request.input(1)};
        DeviceVolume out = request.allocate();
        request.device.launchOverRows({displayProgram(request.device, out.type), "packSurfaces", 128}, out,
                                      request.progress, inputs[0], inputs[1], request.device.table(palette),
                                      int4Of(first), int4Of(last));
        return out;
    };
    return share(std::move(node));
}

}  // namespace voxlens
