#include <cmath>

#include "compute/algorithms/element.h"
#include "compute/algorithms/nonlocal_means.h"
#include "compute/ops/arguments.h"
#include "compute/ops/correlation.h"
#include "compute/ops/families.h"
#include "compute/ops/frame_statistics.h"
#include "compute/ops/pointwise.h"
#include "compute/ops/threshold.h"

namespace voxlens {
namespace {

/// The size of the second differences along two axes, which leave noise as it is and little of anything else.
NodePtr roughnessNode(const NodePtr& input) {
    LinearKernel::Term term{{{1}, {1}, {1}}};
    int used = 0;
    for (int axis = 0; axis < 3 && used < 2; ++axis) {
        if (input->info.size[axis] > 1) {
            term[axis] = {1, -2, 1};
            ++used;
        }
    }
    const NodePtr differences =
        correlationNode(input, LinearKernel({term}), {.divisor = std::pow(6.0, used / 2.0)}, {});
    return share(combinationNode(differences, nullptr, {Combination::Distance, VoxelType::Float32}));
}

/// The deviation of normal noise with the same median roughness. Flat parts, such as padding, do not count.
double noiseOf(const Request& request) {
    const NodePtr input = conversionNode(request.node.inputs.front().node, VoxelType::Float32);
    return std::any_cast<double>(request.upstream.remember(*input, request.frame, Signature("noise"), [&] {
        const NodePtr roughness = roughnessNode(input);
        const auto upTo = [&](double most) {
            const Selection rough{.mask = windowNode(roughness, {std::numeric_limits<float>::min(), most})};
            return statisticsOfFrame(request.upstream, roughness, request.frame, rough, request.inputProgress);
        };
        const Statistics all = upTo(std::numeric_limits<float>::max());
        if (all.count == 0) {
            return 0.0;
        }
        // No median is above twice the mean, and each closer look has finer bins.
        Statistics lower = all;
        double median = all.mean;
        for (int look = 0; look < 4 && lower.max > 8 * median; ++look) {
            lower = upTo(std::min(2 * all.mean, 2 * median + lower.max / 256));
            median = lower.histogram.quantile(0.5 * static_cast<double>(all.count) / static_cast<double>(lower.count));
        }
        return lower.histogram.quantile(0.5 * static_cast<double>(all.count) / static_cast<double>(lower.count)) /
               0.6745;
    }));
}

NodePtr planNonLocalMeans(const NodePtr& given, const Arguments& arguments) {
    const NodePtr input = conversionNode(given, VoxelType::Float32);
    const Index3 patch = reachOf(arguments.reach("patch"));
    const Index3 search = reachOf(arguments.reach("search"));
    const Index3 reach{patch[0] + search[0], patch[1] + search[1], patch[2] + search[2]};
    const std::optional<double> strength = arguments.numberIfSet("strength");
    const Border border = arguments.border();
    const NonLocalMeans filter{patch, search, border, input->info.size};
    Node node{.signature = Signature("nlmeans", patch, search, strength, border.mode, border.value),
              .info = input->info,
              .inputs = {around(input, reach, border.mode)},
              .scansInput = !strength,
              .scratchPerVoxel = filter.scratchPerVoxel()};
    node.run = [=](const Request& request) {
        const double noise = strength ? *strength : noiseOf(request);
        const DeviceVolume in = request.input();
        DeviceVolume out = request.allocate();
        filter.run(request.device, in, out, noise, request.progress);
        return out;
    };
    return share(std::move(node));
}

}  // namespace

std::vector<Operation> denoisingOperations() {
    Parameter strength = captioned(
        "Noise",
        amountParameter("strength", "The noise's standard deviation. Unset, it is estimated from the whole frame.", {},
                        100, 0.5));
    strength.scale = Parameter::Scale::Contrast;
    return {
        {.name = "nlmeans",
         .title = "Non-local means",
         .family = "Filters",
         .help = "Removes noise and keeps edges, by averaging each voxel with others whose surroundings look alike.",
         .synonyms = {"denoise", "NLM", "edge-preserving smoothing", "patch-based denoising"},
         .parameters = withBorderParameters(
             {strength, radiusParameter("patch", "Patch radius", "The radius of the boxes that are compared.", 1, 4, 7),
              radiusParameter("search", "Search radius", "The radius of the box whose voxels are averaged.", 3, 10,
                              31)}),
         .plan = planNonLocalMeans,
         .find =
             [](const Request& request, const Arguments& arguments) {
                 return arguments.find<double>("strength") != nullptr ? Findings()
                                                                      : Findings{{"strength", noiseOf(request)}};
             },
         .suggest =
             [](const ImageInfo& input) {
                 return input.grid().flatAxis()
                            ? NamedValues{{"patch", Length{{2, 2, 2}}}, {"search", Length{{7, 7, 7}}}}
                            : NamedValues();
             }}};
}

}  // namespace voxlens
