#include "compute/ops/per_object.h"

#include <cmath>
#include <future>

#include "compute/algorithms/bits.h"
#include "compute/algorithms/distance_map.h"
#include "compute/image/content.h"
#include "compute/ops/streamed_labels.h"
#include "compute/ops/threshold.h"

namespace voxlens {
namespace {

ProgramSource perObjectProgram(VoxelType type, bool closes = false) {
    return ProgramSource("per_object.cl").define("VOXEL", type).define("CLOSES", closes);
}

/// The offsets that a dilation reads, as per_object.cl wants them.
struct NearestFirst {
    NearestFirst(const Probe& probe, const Geometry& geometry) {
        const Index3 reach = probe.reach();
        const Index3 sides = Region::whole({1, 1, 1}).grown(reach).size;
        flags.resize(productOf(sides));
        std::vector<std::pair<double, Index3>> cells;
        const std::int64_t sign = probe.mirrors ? -1 : 1;
        const Element element = probe.element();
        for (const Element::Chord& chord : element.chords()) {
            for (int z = chord.first; z <= chord.last; ++z) {
                const Index3 offset{sign * chord.x, sign * chord.y, sign * z};
                flags[((offset[2] + reach[2]) * sides[1] + offset[1] + reach[1]) * sides[0] + offset[0] + reach[0]] = 1;
                cells.emplace_back(geometry.lengthOf(pointOf(offset)), offset);
            }
        }
        std::ranges::sort(cells, {}, &std::pair<double, Index3>::first);
        double distance = 0;
        std::int32_t rank = 0;
        for (const auto& [length, offset] : cells) {
            if (length > distance * (1 + 1e-6)) {  // Spacings that are meant to be equal differ in a header.
                distance = length;
                ++rank;
            }
            offsets.emplace_back(int4Of(offset))[3] = rank;
            lengths.push_back(static_cast<float>(length));
        }
    }

    std::vector<std::array<std::int32_t, 4>> offsets;
    std::vector<float> lengths;
    std::vector<std::uint8_t> flags;  ///< The same cells in a box that reaches equally far either way.
};

/// For each voxel of `labels`, counted from their corner, how far off a search may start. Where that is not worth
/// finding, or the border brings labels nearer, it is one row of zeros that stands for all.
DeviceVolume clearanceOf(Device& device, const DeviceVolume& labels, const Probe& probe, const Geometry& geometry,
                         const Progress& progress) {
    const Region box = Region::whole(labels.region.size);
    const bool mirrorsOrEnds =
        probe.border.mode != BorderMode::Wrap && (probe.border.mode != BorderMode::Constant || probe.border.value == 0);
    if (!mirrorsOrEnds || geometry.sheared() || probe.bounds.voxelCount() < (probe.reach()[2] > 0 ? 1000 : 350)) {
        return {device.table(std::vector<float>(box.size[0])), VoxelType::Float32, box};
    }
    const Index3 reach = probe.reach();
    DeviceVolume distances = device.allocate(VoxelType::Float32, box);
    distanceToBits(device, zeroBits(device, labels, true, progress.part(0, 0.1)).movedTo({}), geometry,
                   {reach[0] > 0, reach[1] > 0, reach[2] > 0}, distances, progress.part(0.1, 1));
    return distances;
}

void requireSearchable(const Probe& probe) {
    requireGridSize(probe.bounds.size);
    if (probe.grid && !probe.gridHas({})) {
        throw Error("perobject needs an element that holds its own centre");
    }
}

/// The least or the greatest label that a dilation reads, without the background.
NodePtr labelInReach(const NodePtr& labels, Probe probe, Extreme which) {
    const VoxelType type = labels->info.type;
    const double neutral = which == Extreme::Minimum ? highestOf(type) : lowestOf(type);
    if (probe.border.mode == BorderMode::Constant && nearestOf(type, probe.border.value) == 0) {
        probe.border.mode = BorderMode::Ignore;
    }
    const auto replace = [=](const Request& request, const DeviceVolume& in, const DeviceVolume& out) {
        request.device.launchOverRows({perObjectProgram(type), "replaceZeros"}, out, request.progress, in,
                                      voxelArgument(type, neutral));
    };
    return extremeNode(
        neutral == 0 ? labels : share(filterNode(Signature("without zeros", neutral), {labels}, type, replace)), probe,
        which, probe.mirrors);
}

NodePtr agreedNode(const NodePtr& first, const NodePtr& second, bool orBackground) {
    return share({.signature = Signature("agreed", orBackground),
                  .info = first->info,
                  .inputs = {{first}, {second}},
                  .run = [orBackground](const Request& request) {
                      const std::array inputs{request.input(0), request.input(1)};
                      DeviceVolume out = request.allocate();
                      request.device.launchOverRows({perObjectProgram(out.type), "keepAgreed"}, out, request.progress,
                                                    inputs[0], inputs[1], std::int32_t{orBackground});
                      return out;
                  }});
}

NodePtr dilatedObjects(const NodePtr& labels, const Probe& probe, bool closes) {
    requireSearchable(probe);
    const Index3 reach = probe.reach();
    const Index3 further = closes ? reach : Index3{};
    const Border border = probe.border;
    const NodePtr least = labelInReach(labels, probe, Extreme::Minimum);
    const NodePtr greatest = labelInReach(labels, probe, Extreme::Maximum);
    Node node{
        .signature = probe.signature("grown").add(probe.mirrors, closes),
        .info = labels->info,
        .inputs = {around(labels, {reach[0] + further[0], reach[1] + further[1], reach[2] + further[2]}, border.mode),
                   around(least, further, border.mode), around(greatest, further, border.mode)}};
    if (closes) {
        node.inputs.insert(node.inputs.end(), {{extremeNode(least, probe, Extreme::Minimum, false)},
                                               {extremeNode(least, probe, Extreme::Maximum, false)},
                                               {extremeNode(greatest, probe, Extreme::Minimum, false)}});
    }
    node.scratchPerVoxel = 8.5;
    const auto held = std::make_shared<const Probe>(probe);
    const std::shared_future<NearestFirst> listing = std::async(
        std::launch::deferred, [held, geometry = labels->info.geometry] { return NearestFirst(*held, geometry); });
    node.run = [=](const Request& request) {
        const NearestFirst& search = listing.get();
        std::vector<DeviceVolume> inputs;
        for (std::size_t index = 0; index < request.node.inputs.size(); ++index) {
            inputs.push_back(request.input(index));
        }
        if (!closes) {  // A dilation's candidates are all the labels in reach.
            inputs.insert(inputs.end(), {inputs[1], inputs[1], inputs[2]});
        }
        Device& device = request.device;
        DeviceVolume out = request.allocate();
        const DeviceVolume clearance =
            clearanceOf(device, inputs[0], *held, request.node.info.geometry, request.progress.part(0, 0.3));
        const auto count = static_cast<std::int32_t>(search.offsets.size());
        // A search that starts at its distance ends within a shell, unless the element is not round in space.
        const Vector3& spacing = request.node.info.geometry.spacing;
        const bool inShell = clearance.rowPitch != 0 && std::ranges::max(spacing) < 1.5 * std::ranges::min(spacing);
        const double cost = closes ? 32.0 * count : inShell ? 32 * std::sqrt(count) : 4.0 * count;
        device.launchOverRows({perObjectProgram(out.type, closes), "growObjects", 64 + cost}, out,
                              request.progress.part(0.3, 1), inputs[0], inputs[1], inputs[2], inputs[3], inputs[4],
                              inputs[5], clearance, device.table(search.offsets), device.table(search.lengths), count,
                              device.table(search.flags), int4Of(reach), std::int32_t{held->mirrors ? -1 : 1},
                              border.kernelCode(), std::int32_t{border.mode == BorderMode::Ignore},
                              voxelArgument(out.type, border.value));
        return out;
    };
    return share(std::move(node));
}

/// The labels `parts`, with the value that the mask `input` has.
NodePtr asMaskNode(const NodePtr& input, const NodePtr& parts) {
    return share({.signature = Signature("as mask"),
                  .info = input->info,
                  .inputs = {{input}, {parts}},
                  .run =
                      [](const Request& request) {
                          const ValueRange range = rangeOfInput(request);
                          const std::array inputs{request.input(0), request.input(1)};
                          DeviceVolume out = request.allocate();
                          request.device.launchOverRows(
                              {perObjectProgram(out.type), "restoreMask"}, out, request.progress, inputs[1], inputs[0],
                              voxelArgument(out.type, range.high != 0 ? range.high : range.low));
                          return out;
                      },
                  .scansInput = true});
}

}  // namespace

NodePtr labelNode(const NodePtr& input, Connectivity connectivity) {
    Node node =
        wholeFrameNode(Signature("label", connectivity.full, connectivity.acrossPlanes), input, VoxelType::UInt32,
                       labellingScratch, [connectivity](const Request& request, auto& in, auto& out) {
                           const DeviceVolume bits = zeroBits(request.device, in, true, request.progress.part(0, 0.1));
                           labelComponents(request.device, bits, connectivity, out, request.progress.part(0.1, 1));
                       });
    node.runStreamed = [connectivity](const Request& request, std::int64_t workingBytes) {
        return streamedLabels(request, connectivity, workingBytes);
    };
    return share(std::move(node));
}

NodePtr forEachObject(const NodePtr& input, const Arguments& arguments,
                      const std::function<NodePtr(const NodePtr& labels)>& plan) {
    return chosenByChannel(
        input->info.channels, [&](int channel) { return likelyContent(input->info, channel) == Content::Mask; },
        [&](bool mask) {
            return mask ? asMaskNode(input, plan(labelNode(input, {false, arguments.axes()[2]}))) : plan(input);
        });
}

NodePtr erodedEach(const NodePtr& labels, const Probe& probe) {
    if (probe.grid) {
        requireSearchable(probe);
    }
    return agreedNode(extremeNode(labels, probe, Extreme::Minimum, false),
                      extremeNode(labels, probe, Extreme::Maximum, false), false);
}

NodePtr dilatedEach(const NodePtr& labels, const Probe& probe) {
    return dilatedObjects(labels, probe, false);
}

NodePtr openedEach(const NodePtr& labels, const Probe& probe) {
    return agreedNode(dilatedEach(erodedEach(labels, probe), probe), labels, true);
}

NodePtr closedEach(const NodePtr& labels, const Probe& probe) {
    return dilatedObjects(labels, probe, true);
}

}  // namespace voxlens
