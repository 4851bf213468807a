#include "compute/ops/per_object.h"

#include <mutex>

#include "compute/algorithms/bits.h"
#include "compute/image/content.h"
#include "compute/ops/streamed_labels.h"
#include "compute/ops/threshold.h"

namespace voxlens {
namespace {

ProgramSource perObjectProgram(VoxelType type, bool closes = false) {
    return ProgramSource("per_object.cl").define("VOXEL", type).define("CLOSES", closes);
}

/// The offsets that a dilation reads, as per_object.cl wants them. They are listed when they are first needed.
class NearestFirst {
public:
    NearestFirst(Probe probe, const Geometry& geometry) : probe_(std::move(probe)), geometry_(geometry) {}

    const std::vector<std::array<std::int32_t, 4>>& offsets() const {
        std::call_once(listed_, [this] { list(); });
        return offsets_;
    }

    /// The same as flags in a box that reaches equally far either way, with x fastest.
    const std::vector<std::uint8_t>& flags() const {
        std::call_once(listed_, [this] { list(); });
        return flags_;
    }

private:
    void list() const {
        const Index3 reach = probe_.reach();
        const Index3 sides = Region::whole({1, 1, 1}).grown(reach).size;
        flags_.resize(productOf(sides));
        std::vector<std::pair<double, Index3>> cells;
        const std::int64_t sign = probe_.mirrors ? -1 : 1;
        const Element element = probe_.element();
        for (const Element::Chord& chord : element.chords()) {
            for (int z = chord.first; z <= chord.last; ++z) {
                const Index3 offset{sign * chord.x, sign * chord.y, sign * z};
                flags_[((offset[2] + reach[2]) * sides[1] + offset[1] + reach[1]) * sides[0] + offset[0] + reach[0]] = 1;
                cells.emplace_back(geometry_.lengthOf(pointOf(offset)), offset);
            }
        }
        std::ranges::sort(cells);
        double distance = 0;
        std::int32_t rank = 0;
        for (const auto& [length, offset] : cells) {
            if (length > distance * (1 + 1e-6)) {  // Spacings that are meant to be equal differ in a header.
                distance = length;
                ++rank;
            }
            offsets_.emplace_back(int4Of(offset))[3] = rank;
        }
    }

    Probe probe_;
    Geometry geometry_;
    mutable std::once_flag listed_;
    mutable std::vector<std::array<std::int32_t, 4>> offsets_;
    mutable std::vector<std::uint8_t> flags_;
};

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

NodePtr grownNode(const NodePtr& labels, const Probe& probe, bool closes) {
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
    node.run = [=, mirrors = probe.mirrors,
                search = std::make_shared<const NearestFirst>(probe, labels->info.geometry)](const Request& request) {
        std::vector<DeviceVolume> inputs;
        for (std::size_t index = 0; index < request.node.inputs.size(); ++index) {
            inputs.push_back(request.input(index));
        }
        if (!closes) {  // A dilation's candidates are all the labels in reach.
            inputs.insert(inputs.end(), {inputs[1], inputs[1], inputs[2]});
        }
        Device& device = request.device;
        DeviceVolume out = request.allocate();
        const auto count = static_cast<std::int32_t>(search->offsets().size());
        device.launchOverRows({perObjectProgram(out.type, closes), "growObjects", 64.0 + count * (closes ? 32.0 : 4.0)}, out,
                              request.progress, inputs[0], inputs[1], inputs[2], inputs[3], inputs[4], inputs[5],
                              device.table(search->offsets()), count, device.table(search->flags()), int4Of(reach),
                              std::int32_t{mirrors ? -1 : 1}, border.kernelCode(),
                              std::int32_t{border.mode == BorderMode::Ignore}, voxelArgument(out.type, border.value));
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
                  .surveysInput = true});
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
    return grownNode(labels, probe, false);
}

NodePtr openedEach(const NodePtr& labels, const Probe& probe) {
    return agreedNode(dilatedEach(erodedEach(labels, probe), probe), labels, true);
}

NodePtr closedEach(const NodePtr& labels, const Probe& probe) {
    return grownNode(labels, probe, true);
}

}  // namespace voxlens
