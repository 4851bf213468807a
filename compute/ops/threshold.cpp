#include "compute/ops/threshold.h"

#include <cmath>

#include "compute/ops/automatic_level.h"
#include "compute/ops/families.h"
#include "compute/ops/frame_survey.h"

namespace voxlens {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();

/// The nearest value of `type` strictly beyond `bound`, in the direction of `sign`. Integers may come out of range.
/// For float32 the bound is rounded first, as in NumPy, so that a voxel shown as 0.1 is not above 0.1.
double strictlyBeyond(VoxelType type, double bound, double sign) {
    if (!isFloat(type)) {
        return sign * (std::floor(sign * bound) + 1);
    }
    return type == VoxelType::Float32 ? std::nextafter(static_cast<float>(bound), static_cast<float>(sign * unbounded))
                                      : std::nextafter(bound, sign * unbounded);
}

NodePtr maskNode(Signature signature, const NodePtr& input, const std::function<ValueRange(const Request&)>& window,
                 bool inverts, bool surveysInput) {
    Node node{
        .signature = std::move(signature), .info = input->info, .inputs = {{input}}, .surveysInput = surveysInput};
    node.info.type = VoxelType::UInt8;
    node.run = [window, inverts, type = input->info.type](const Request& request) {
        ValueRange range = window(request);
        if (!isFloat(type)) {
            range = {std::ceil(range.low), std::floor(range.high)};
        }
        if (range.empty() || (!isFloat(type) && (range.low > highestOf(type) || range.high < lowestOf(type)))) {
            range = {1, 0};
        }
        const DeviceVolume in = request.input();
        DeviceVolume out = request.allocate();
        request.device.launchOverRows({ProgramSource("threshold.cl").defineVoxel(type), "threshold"}, out,
                                      request.progress, in, voxelArgument(type, range.low),
                                      voxelArgument(type, range.high), std::int32_t{inverts});
        return out;
    };
    return share(std::move(node));
}

NodePtr planThreshold(const NodePtr& input, const Arguments& arguments) {
    const VoxelType type = input->info.type;
    const double* above = arguments.find<double>("above");
    const double* below = arguments.find<double>("below");
    if (above != nullptr || below != nullptr) {
        const ValueRange window{above != nullptr ? strictlyBeyond(type, *above, 1) : -unbounded,
                                below != nullptr ? strictlyBeyond(type, *below, -1) : unbounded};
        return windowNode(input, window);
    }
    const auto method = arguments.choice<LevelMethod>("method");
    const auto aboveLevel = [=](const Request& request) {
        return ValueRange{strictlyBeyond(type, automaticLevel(request, method), 1), unbounded};
    };
    return maskNode(Signature("above level", method), input, aboveLevel, false, true);
}

Findings findLevel(const Request& request, const Arguments& arguments) {
    if (arguments.find<double>("above") != nullptr || arguments.find<double>("below") != nullptr) {
        return {};
    }
    return {{"above", automaticLevel(request, arguments.choice<LevelMethod>("method"))}};
}

}  // namespace

ValueRange rangeOfInput(const Request& request) {
    const NodePtr& input = request.node.inputs.front().node;
    return std::any_cast<ValueRange>(request.upstream.remember(*input, request.frame, Signature("range"), [&] {
        return rangeOfFrame(request.upstream, input, request.frame, {}, request.inputProgress);
    }));
}

NodePtr windowNode(const NodePtr& input, const ValueRange& window, bool inverts) {
    return maskNode(
        Signature("window", window.low, window.high, inverts), input, [window](const Request&) { return window; },
        inverts, false);
}

std::vector<Operation> thresholdOperations() {
    const auto bound = [](const char* name, const char* help) {
        return Parameter{.name = name, .help = help, .limits = anyNumber, .scale = Parameter::Scale::Intensity};
    };
    Parameter method = choiceParameter(
        "method", "Without above or below, voxels above this automatic level are selected.", {"otsu", "mean"});
    method.choiceCaptions = {"Otsu", "mean"};
    method.usedWhen = {{"above", {""}}, {"below", {""}}};
    return {
        {.name = "threshold",
         .title = "Threshold",
         .family = "Objects",
         .help = "A mask of the voxels above one value, below another, or above an automatic level.",
         .synonyms = {"binarize", "binarise", "make binary", "convert to mask", "auto threshold", "Otsu", "segment"},
         .parameters = {method, bound("above", "Selects voxels greater than this."),
                        bound("below", "Selects voxels less than this.")},
         .content = {.takes = Takes::Anything, .gives = Gives::Mask},
         .plan = planThreshold,
         .find = findLevel}};
}

}  // namespace voxlens
