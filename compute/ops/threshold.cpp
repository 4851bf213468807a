#include "compute/ops/threshold.h"

#include <cmath>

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

/// A bin for each integer up to 16 bits, else NumPy's 256 bins, with edges of the voxels' own precision.
Binning otsuBinning(VoxelType type, const ValueRange& range) {
    if (bytesOf(type) <= 2) {
        return {range.low - 0.5, range.high + 0.5, static_cast<std::int64_t>(range.high - range.low) + 1};
    }
    Binning binning{range.low, range.high, 256};
    const VoxelType precision = type == VoxelType::Float32 ? type : VoxelType::Float64;
    for (int bin = 0; bin < binning.count; ++bin) {
        binning.edges.push_back(nearestOf(precision, range.low + bin * (range.high / 256 - range.low / 256)));
    }
    return binning;
}

/// The centre of the last bin of the lower class, for the split with the most variance between the classes.
double otsuLevel(const Binning& binning, const std::vector<std::int64_t>& counts) {
    const auto centre = [&](std::int64_t bin) {
        if (binning.edges.empty()) {
            return binning.low + 0.5 + static_cast<double>(bin);
        }
        return binning.edges[bin] / 2 + (bin + 1 < binning.count ? binning.edges[bin + 1] : binning.high) / 2;
    };
    long double total = 0;
    long double moment = 0;
    for (std::int64_t bin = 0; bin < binning.count; ++bin) {
        total += counts[bin];
        moment += static_cast<long double>(counts[bin]) * centre(bin);
    }
    long double below = 0;
    long double momentBelow = 0;
    std::pair<long double, std::int64_t> best{-1, 0};
    for (std::int64_t bin = 0; bin + 1 < binning.count; ++bin) {
        below += counts[bin];
        momentBelow += static_cast<long double>(counts[bin]) * centre(bin);
        const long double gap = momentBelow / below - (moment - momentBelow) / (total - below);
        if (const long double variance = below * (total - below) * gap * gap; variance > best.first) {
            best = {variance, bin};
        }
    }
    return centre(best.second);
}

double automaticLevel(const Request& request, const std::string& method) {
    const Node& input = *request.node.inputs.front();
    return std::any_cast<double>(request.upstream.remember(input, request.frame, method, [&] {
        const ValueRange range = rangeOfInput(request);
        if (range.empty() || range.low == range.high) {
            return range.low;
        }
        const Binning binning = otsuBinning(input.info.type, range);
        const Survey survey =
            surveyOfFrame(request.upstream, input, request.frame, {}, range, binning, request.inputProgress);
        return method == "otsu" ? otsuLevel(binning, survey.histogram) : survey.mean();
    }));
}

NodePtr planThreshold(const NodePtr& input, const Arguments& arguments) {
    const VoxelType type = input->info.type;
    const double* above = arguments.find<double>("above");
    const double* below = arguments.find<double>("below");
    if (above != nullptr || below != nullptr) {
        const ValueRange window{above != nullptr ? strictlyBeyond(type, *above, 1) : -unbounded,
                                below != nullptr ? strictlyBeyond(type, *below, -1) : unbounded};
        return windowNode(input, [window](const Request&) { return window; });
    }
    return windowNode(
        input,
        [type, method = arguments.word("method")](const Request& request) {
            return ValueRange{strictlyBeyond(type, automaticLevel(request, method), 1), unbounded};
        },
        true);
}

Findings findLevel(const Request& request, const Arguments& arguments) {
    if (arguments.find<double>("above") != nullptr || arguments.find<double>("below") != nullptr) {
        return {};
    }
    return {{"above", automaticLevel(request, arguments.word("method"))}};
}

}  // namespace

ValueRange rangeOfInput(const Request& request) {
    const Node& input = *request.node.inputs.front();
    return std::any_cast<ValueRange>(request.upstream.remember(input, request.frame, "range", [&] {
        return rangeOfFrame(request.upstream, input, request.frame, {}, request.inputProgress);
    }));
}

NodePtr windowNode(const NodePtr& input, const std::function<ValueRange(const Request&)>& window, bool surveysInput) {
    Node node{.info = input->info, .inputs = {input}, .surveysInput = surveysInput};
    node.info.type = VoxelType::UInt8;
    node.info.content = Content::Mask;
    node.run = [window, type = input->info.type](const Request& request) {
        ValueRange range = window(request);
        if (range.empty() || (!isFloat(type) && (range.low > highestOf(type) || range.high < lowestOf(type)))) {
            range = {1, 0};
        }
        const DeviceVolume in = request.input();
        DeviceVolume out = request.allocate();
        request.device.launchOverRows({ProgramSource("threshold.cl").defineVoxel(type), "threshold"}, out,
                                      request.progress, in, voxelArgument(type, range.low),
                                      voxelArgument(type, range.high));
        return out;
    };
    return share(std::move(node));
}

std::vector<Operation> thresholdOperations() {
    const auto bound = [](const char* name, const char* help) {
        return Parameter{.name = name, .help = help, .limits = anyNumber, .scale = Parameter::Scale::Intensity};
    };
    Parameter method = choiceParameter(
        "method", "Without above or below, voxels above this automatic level are selected.", {"otsu", "mean"});
    method.usedWhen = {{"above", {""}}, {"below", {""}}};
    return {{"threshold",
             "Threshold",
             "Objects",
             "A mask of the voxels above one value, below another, or above an automatic level.",
             {method, bound("above", "Selects voxels greater than this."),
              bound("below", "Selects voxels less than this.")},
             planThreshold,
             {},
             findLevel}};
}

}  // namespace voxlens
