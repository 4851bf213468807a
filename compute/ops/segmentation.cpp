#include <cmath>

#include "compute/algorithms/holes.h"
#include "compute/algorithms/label_index.h"
#include "compute/image/content.h"
#include "compute/ops/families.h"
#include "compute/ops/per_object.h"

namespace voxlens {
namespace {

NodePtr planFillHoles(const NodePtr& input, const Arguments& arguments) {
    requireLabellable(input->info.size);
    const std::array<bool, 3> axes = arguments.axes();
    if (!arguments.flag("perobject")) {
        return share(wholeFrameNode(Signature("fill holes", axes), input, VoxelType::UInt8, labellingScratch,
                                    [axes](const Request& request, auto& in, auto& out) {
                                        fillHoles(request.device, in, axes, out, request.progress);
                                    }));
    }
    return forEachObject(input, arguments, [axes](const NodePtr& labels) {
        return share(wholeFrameNode(Signature("fill holes of each", axes), labels, labels->info.type,
                                    16 + labellingScratch, [axes](const Request& request, auto& in, auto& out) {
                                        fillHolesOfEach(request.device, in, axes, out, request.progress);
                                    }));
    });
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

NodePtr removalNode(const NodePtr& input, const Arguments& arguments, bool numbered) {
    const ImageInfo& info = input->info;
    const std::array<bool, 3> axes = arguments.axes();
    const VoxelGrid measured{{info.size[0], info.size[1], axes[2] ? info.size[2] : 1}, info.geometry};
    const double voxelSize = arguments.flag("physical") ? measured.sizeOf(1) : 1;
    const double* larger = arguments.find<double>("larger");
    const double* keep = arguments.find<double>("keep");
    const double fewest = arguments.number("smaller") / voxelSize * (1 - 1e-12);
    const double most = (larger != nullptr ? *larger : INFINITY) / voxelSize * (1 + 1e-12);
    const std::size_t count = keep != nullptr ? static_cast<std::size_t>(*keep) : 0;
    const bool clearsBorder = arguments.flag("touching");
    Node node{.signature = Signature("remove objects", fewest, most, count, clearsBorder, axes),
              .info = info,
              .inputs = {{numbered ? input : labelNode(input, arguments.connectivity())}, {input}},
              .wholeFrames = true,
              .scratchPerVoxel = numbered && info.type != VoxelType::UInt32 ? 4.0 : 0.0};
    node.run = [=](const Request& request) {
        const LabelIndex index(request.device, request.input(0), request.progress.part(0, 0.1));
        const ObjectTally tally =
            tallyObjects(request.device, index.indices(), index.greatest(), axes, request.progress.part(0.1, 0.5));
        std::vector<std::uint8_t> keeps(tally.sizes.size());
        std::ranges::transform(tally.sizes, tally.touchesBorder, keeps.begin(),
                               [&](std::int64_t voxels, std::uint32_t touches) {
                                   const auto size = static_cast<double>(voxels);
                                   return size >= fewest && size <= most && (touches == 0 || !clearsBorder);
                               });
        if (count > 0) {
            keepLargest(keeps, tally, count);
        }
        const DeviceVolume values = request.input(1);
        DeviceVolume out = request.allocate();
        keepObjects(request.device, index.indices(), keeps, values, out, request.progress.part(0.5, 1));
        return out;
    };
    return share(std::move(node));
}

NodePtr planRemoveObjects(const NodePtr& input, const Arguments& arguments) {
    return chosenByChannel(
        input->info.channels, [&](int channel) { return numbersItsObjects(input->info, channel); },
        [&](bool numbered) { return removalNode(input, arguments, numbered); });
}

}  // namespace

std::vector<Operation> segmentationOperations() {
    return {
        {.name = "fillholes",
         .title = "Fill holes",
         .family = "Objects",
         .help = "A mask with the background filled in wherever no path of faces joins it to the border.",
         .synonyms = {"binary fill holes", "fill cavities"},
         .parameters = {perObjectParameter(), axesParameter()},
         .contentFor =
             [](const ImageInfo& /*input*/, const Arguments& arguments) {
                 return arguments.flag("perobject") ? Treatment{.takes = Takes::Objects, .gives = Gives::Same}
                                                    : Treatment{.takes = Takes::Mask, .gives = Gives::Mask};
             },
         .plan = planFillHoles},
        {.name = "label",
         .title = "Label objects",
         .family = "Objects",
         .help = "Numbers the connected sets of non-zero voxels from 1, by their first voxel.",
         .synonyms = {"connected components", "analyze particles", "analyse particles", "3D objects counter",
                      "count objects", "split islands"},
         .parameters = {connectivityParameter("face"), axesParameter()},
         .content = {.takes = Takes::Mask, .gives = Gives::Labels},
         .plan = [](const NodePtr& input,
                    const Arguments& arguments) { return labelNode(input, arguments.connectivity()); }},
        {.name = "removeobjects",
         .title = "Remove objects",
         .family = "Objects",
         .help = "Clears objects by size or for touching the border, or keeps only the largest. The objects of a mask "
                 "are its connected parts.",
         .synonyms = {"size filter",
                      "remove small objects",
                      "remove small islands",
                      {"keep largest island", {{"keep", 1.0}}},
                      {"clear border", {{"touching", true}}},
                      {"kill borders", {{"touching", true}}},
                      {"exclude on edges", {{"touching", true}}}},
         .parameters =
             {captioned("Smaller than", amountParameter("smaller", "Removes objects smaller than this.", 0.0, 1000, 1)),
              captioned("Larger than", amountParameter("larger", "Removes objects larger than this.", {}, 100000, 10)),
              {.name = "keep",
               .help = "Keeps only this many of the remaining objects: the largest, or among equals the first.",
               .kind = Parameter::Kind::Integer,
               .limits = {1, 1e9},
               .slider = {1, 20},
               .caption = "Keep largest"},
              captioned("At the border",
                        flagParameter("touching", "Removes objects that touch the image's border.", false)),
              captioned("Sizes in units",
                        flagParameter("physical", "Sizes are volumes or areas in the image's unit rather than voxels.",
                                      false)),
              connectivityParameter("face"),
              axesParameter()},
         .content = {.takes = Takes::Objects, .gives = Gives::Same},
         .plan = planRemoveObjects},
    };
}

}  // namespace voxlens
