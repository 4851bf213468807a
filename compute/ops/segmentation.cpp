#include <cmath>

#include "compute/algorithms/bits.h"
#include "compute/algorithms/distance_map.h"
#include "compute/algorithms/flooding.h"
#include "compute/ops/correlation.h"
#include "compute/ops/families.h"
#include "compute/ops/pointwise.h"
#include "compute/ops/streamed_labels.h"
#include "compute/ops/threshold.h"

namespace voxlens {
namespace {

constexpr double labellingScratch = 2.5;

NodePtr holding(Content content, Node node) {
    node.info.content = content;
    return share(std::move(node));
}

Connectivity connectivityOf(const Arguments& arguments) {
    return {arguments.word("connectivity") == "full", arguments.axes()[2]};
}

Parameter connectivityParameter(const char* initial) {
    return choiceParameter("connectivity", "Voxels touch by a face, or with full also by an edge or a corner.",
                           {"face", "full"}, initial);
}

/// The spacing along the axes that the step works on, and 0 along the others.
Vector3 activeSpacing(const ImageInfo& info, const Arguments& arguments) {
    Vector3 spacing{};
    std::ranges::transform(info.geometry.spacing, arguments.axes(), spacing.begin(), std::multiplies());
    return spacing;
}

NodePtr labelNode(const NodePtr& input, Connectivity connectivity) {
    Node node = wholeFrameNode(
        input, VoxelType::UInt32, labellingScratch, [connectivity](const Request& request, auto& in, auto& out) {
            const DeviceVolume bits = zeroBits(request.device, in, true, request.progress.part(0, 0.1));
            labelComponents(request.device, bits, connectivity, out, request.progress.part(0.1, 1));
        });
    node.runStreamed = [connectivity](const Request& request, std::int64_t workingBytes) {
        return streamedLabels(request, connectivity, workingBytes);
    };
    return holding(Content::Labels, std::move(node));
}

NodePtr distanceNode(const NodePtr& input, const Arguments& arguments) {
    return holding(
        Content::Intensity,
        wholeFrameNode(input, VoxelType::Float32, 4.2,
                       [spacing = activeSpacing(input->info, arguments)](const Request& request, auto& in, auto& out) {
                           const DeviceVolume zeros =
                               zeroBits(request.device, in, false, request.progress.part(0, 0.1));
                           distanceToBits(request.device, zeros, spacing, out, request.progress.part(0.1, 1));
                       }));
}

NodePtr planFillHoles(const NodePtr& input, const Arguments& arguments) {
    requireLabellable(input->info.size);
    const auto fill = [axes = arguments.axes()](const Request& request, const DeviceVolume& in,
                                                const DeviceVolume& out) {
        Device& device = request.device;
        const DeviceVolume gaps = device.allocate(VoxelType::UInt32, in.region);
        const std::int64_t count = labelComponents(device, zeroBits(device, in, false, request.progress.part(0, 0.1)),
                                                   {false, axes[2]}, gaps, request.progress.part(0.1, 0.6));
        const ObjectTally tally = tallyObjects(device, gaps, count, axes, request.progress.part(0.6, 0.8));
        std::vector<std::uint8_t> keeps(count + 1);
        std::ranges::transform(tally.touchesBorder, keeps.begin(), std::logical_not());
        keepObjects(device, gaps, keeps, std::nullopt, out, request.progress.part(0.8, 1));
    };
    return holding(Content::Mask, wholeFrameNode(input, VoxelType::UInt8, 4 + labellingScratch, fill));
}

/// Leaves no more than `count` of the kept objects: the largest, and among equals those with the lower labels.
void keepLargest(std::vector<std::uint8_t>& keeps, const ObjectTally& tally, std::size_t count) {
    std::vector<std::size_t> kept;
    for (std::size_t label = 1; label < keeps.size(); ++label) {
        if (keeps[label] != 0) {
            kept.push_back(label);
        }
    }
    std::ranges::stable_sort(kept, std::greater(), [&](std::size_t label) { return tally.sizes[label]; });
    for (std::size_t rank = count; rank < kept.size(); ++rank) {
        keeps[kept[rank]] = 0;
    }
}

NodePtr planRemoveObjects(const NodePtr& input, const Arguments& arguments) {
    const ImageInfo& info = input->info;
    const bool labelled = info.type == VoxelType::UInt32;
    double voxelSize = 1;
    for (int axis = 0; axis < 3 && arguments.flag("physical"); ++axis) {
        voxelSize *= arguments.axes()[axis] || axis < 2 ? info.geometry.spacing[axis] : 1;
    }
    const double* larger = arguments.find<double>("larger");
    const ValueRange sizes{arguments.number("smaller") / voxelSize * (1 - 1e-12),
                           (larger != nullptr ? *larger : INFINITY) / voxelSize * (1 + 1e-12)};
    Node node{.info = info,
              .inputs = {labelled ? input : labelNode(input, connectivityOf(arguments)), input},
              .wholeFrames = true};
    const double* keep = arguments.find<double>("keep");
    node.run = [sizes, count = keep != nullptr ? static_cast<std::size_t>(*keep) : 0,
                clearsBorder = arguments.flag("touching"), axes = arguments.axes()](const Request& request) {
        const DeviceVolume labels = request.input(0);
        const auto greatest = static_cast<std::int64_t>(findRange(request.device, labels).high);
        if (greatest > std::max<std::int64_t>(labels.region.voxelCount(), 1 << 24)) {
            throw Error("removeobjects takes uint32 voxels as labels, and these are too large; add a label step first");
        }
        const ObjectTally tally = tallyObjects(request.device, labels, greatest, axes, request.progress.part(0, 0.5));
        std::vector<std::uint8_t> keeps(greatest + 1);
        std::ranges::transform(tally.sizes, tally.touchesBorder, keeps.begin(),
                               [&](std::int64_t voxels, std::uint32_t touches) {
                                   const auto size = static_cast<double>(voxels);
                                   return size >= sizes.low && size <= sizes.high && (touches == 0 || !clearsBorder);
                               });
        if (count > 0) {
            keepLargest(keeps, tally, count);
        }
        const DeviceVolume values = request.input(1);
        DeviceVolume out = request.allocate();
        keepObjects(request.device, labels, keeps, values, out, request.progress.part(0.5, 1));
        return out;
    };
    return share(std::move(node));
}

NodePtr reconstructionNode(const NodePtr& marker, const NodePtr& limit, bool rises, Connectivity connectivity) {
    Node node{.info = marker->info, .inputs = {marker, limit}, .wholeFrames = true};
    node.run = [=](const Request& request) {
        const std::array inputs{request.input(0), request.input(1)};
        DeviceVolume out = request.allocate();
        reconstruct(request.device, inputs[0], inputs[1], rises, connectivity, out, request.progress);
        return out;
    };
    return share(std::move(node));
}

NodePtr planReconstruct(const NodePtr& input, const Arguments& arguments) {
    return reconstructionNode(input, conversionNode(arguments.operand("with"), input->info.type),
                              arguments.word("by") == "dilation", connectivityOf(arguments));
}

NodePtr loweredBy(const NodePtr& input, double depth) {
    return share(
        combinationNode(input, nullptr, {.how = Combination::Subtract, .type = input->info.type, .constant = depth}));
}

NodePtr planHMaxima(const NodePtr& input, const Arguments& arguments) {
    const VoxelType type = floatHolding(input->info.type);
    const NodePtr image = conversionNode(input, type);
    const NodePtr marker = loweredBy(image, arguments.number("height"));
    const Connectivity connectivity = connectivityOf(arguments);
    const std::string key = input->key + " levelled " + formatValue(arguments.number("height")) +
                            formatValue(connectivity.full) + formatValue(connectivity.acrossPlanes);
    const NodePtr levelled = cachedAs(reconstructionNode(marker, image, true, connectivity), key);
    if (arguments.word("result") == "levelled") {
        return holding(Content::Intensity, *levelled);
    }
    if (arguments.word("result") == "domes") {
        return holding(Content::Intensity, combinationNode(image, levelled, {Combination::Subtract, type}));
    }
    // Nothing higher has flowed onto a peak.
    return windowNode(share(combinationNode(levelled, marker, {Combination::Subtract, type})), [](const Request&) {
        return ValueRange{0, 0};
    });
}

NodePtr planWatershed(const NodePtr& input, const Arguments& arguments) {
    requireLabellable(input->info.size);
    const Vector3 spacing = input->info.geometry.spacing;
    const bool acrossPlanes = arguments.axes()[2];
    const double depth =
        arguments.number("neck") * std::min({spacing[0], spacing[1], acrossPlanes ? spacing[2] : spacing[0]});
    const NodePtr distances =
        cachedAs(distanceNode(input, arguments), input->key + (acrossPlanes ? " distances" : " distances in planes"));
    Node node{
        .info = input->info,
        .inputs = {distances, reconstructionNode(loweredBy(distances, depth), distances, true, {true, acrossPlanes})},
        .wholeFrames = true,
        .scratchPerVoxel = 2 + labellingScratch};
    node.info.type = VoxelType::UInt32;
    node.run = [=](const Request& request) {
        const std::array inputs{request.input(0), request.input(1)};
        DeviceVolume out = request.allocate();
        watershed(request.device, inputs[1], inputs[0], spacing, acrossPlanes, out, request.progress);
        return out;
    };
    return holding(Content::Labels, std::move(node));
}

}  // namespace

std::vector<Operation> segmentationOperations() {
    const Parameter axes = axesParameter();
    const auto amount = [](const char* name, const char* help, Value initial, double sliderEnd, double increment) {
        return Parameter{.name = name,
                         .help = help,
                         .initial = std::move(initial),
                         .limits = {0, anyNumber.high},
                         .slider = {0, sliderEnd},
                         .increment = increment};
    };
    return {
        {"fillholes",
         "Fill holes",
         "Objects",
         "A mask with the background filled in wherever no path of faces joins it to the border.",
         {axes},
         planFillHoles},
        {"label",
         "Label objects",
         "Objects",
         "Numbers the connected sets of non-zero voxels from 1, by their first voxel.",
         {connectivityParameter("face"), axes},
         [](const NodePtr& input, const Arguments& arguments) { return labelNode(input, connectivityOf(arguments)); }},
        {"watershed",
         "Split touching objects",
         "Objects",
         "Labels the objects of a mask, parting them at their necks by a watershed on the distance map.",
         {amount("neck", "How much narrower, in voxels of radius, a neck must be than the smaller of two parts.", 1.0,
                 10, 0.1),
          axes},
         planWatershed},
        {"removeobjects",
         "Remove objects",
         "Objects",
         "Clears objects by size or for touching the border, or keeps only the largest. Voxels of uint32 are taken as "
         "labels; others are labelled first.",
         {captioned("Smaller than", amount("smaller", "Removes objects smaller than this.", 0.0, 1000, 1)),
          captioned("Larger than", amount("larger", "Removes objects larger than this.", {}, 100000, 10)),
          {.name = "keep",
           .help = "Keeps only this many of the remaining objects: the largest, or among equals the first.",
           .kind = Parameter::Kind::Integer,
           .limits = {1, 1e9},
           .slider = {1, 20},
           .caption = "Keep largest"},
          captioned("At the border",
                    flagParameter("touching", "Removes objects that touch the image's border.", false)),
          captioned(
              "Sizes in units",
              flagParameter("physical", "Sizes are volumes or areas in the image's unit rather than voxels.", false)),
          connectivityParameter("face"),
          axes},
         planRemoveObjects},
        {"distance",
         "Distance map",
         "Objects",
         "The exact Euclidean distance to the nearest zero voxel, in the image's unit; infinite if there is none.",
         {axes},
         distanceNode},
        {"reconstruct",
         "Reconstruct",
         "Morphology",
         "Lets the image spread as far as a second one allows. After an erosion, it restores what survived.",
         {{.name = "with",
           .help = "The image that limits the spreading.",
           .kind = Parameter::Kind::Operand,
           .initial = Operand{}},
          choiceParameter("by", "Whether bright or dark values spread.", {"dilation", "erosion"}),
          connectivityParameter("full"),
          axes},
         planReconstruct},
        {"hmaxima",
         "H-maxima",
         "Morphology",
         "Finds the peaks that stand at least height above any pass to a higher one.",
         {amount("height", "How far a peak must stand out.", 10.0, 1000, 1),
          choiceParameter("result",
                          "A mask of the peaks, the image with every peak cut down by height, or what that cuts off.",
                          {"peaks", "levelled", "domes"}),
          connectivityParameter("full"), axes},
         planHMaxima},
    };
}

}  // namespace voxlens
