#include "compute/algorithms/element.h"
#include "compute/algorithms/median.h"
#include "compute/ops/families.h"

namespace voxlens {

std::vector<Operation> rankOperations() {
    const Parameter radius{.name = "radius",
                           .help = "How far the box reaches from its centre.",
                           .kind = Parameter::Kind::Length,
                           .initial = Length{{1, 1, 1}},
                           .limits = {0, 50},
                           .slider = {0, 10}};
    const auto plan = [](const NodePtr& input, const Arguments& arguments) {
        const Index3 reach = reachOf(arguments.reach("radius"));
        const Border border = arguments.border();
        Node node = filterNode(Signature("median", reach, border.mode, border.value), around(input, reach, border.mode),
                               input->info.type, [=](const Request& request, auto& in, auto& out) {
                                   runMedian(request.device, reach, border, in, out, request.progress);
                               });
        node.scratchPerVoxel = 2.0 * static_cast<double>(bytesOf(input->info.type));
        return share(std::move(node));
    };
    const auto stencil = [](const ImageInfo& /*input*/, const Arguments& arguments) {
        Grid box = Grid::zeros(Region::whole({1, 1, 1}).grown(reachOf(arguments.voxels("radius"))).size);
        std::ranges::fill(box.cells, 1);
        return box;
    };
    return {{.name = "median",
             .title = "Median",
             .family = "Filters",
             .help = "The median of a box. Removes specks and keeps edges.",
             .synonyms = {"denoise", "despeckle", "noise reduction", "remove outliers", "salt and pepper", "smooth"},
             .parameters = withBorderParameters({radius}),
             .content = {.takes = Takes::Anything, .gives = Gives::Same},
             .plan = plan,
             .stencil = stencil}};
}

}  // namespace voxlens
