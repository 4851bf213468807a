#include "compute/ops/threshold.h"

#include <cmath>

#include "compute/ops/automatic_level.h"
#include "compute/ops/families.h"
#include "compute/ops/frame_statistics.h"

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
                 bool inverts, bool scansInput) {
    Node node{.signature = std::move(signature), .info = input->info, .inputs = {{input}}, .scansInput = scansInput};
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

constexpr int mostPhases = 5;

std::string levelName(int index) {
    return "level" + std::to_string(index + 1);
}

/// Unset where a level is automatic.
std::vector<std::optional<double>> statedLevels(const Arguments& arguments) {
    std::vector<std::optional<double>> levels;
    for (int index = 0; index + 1 < arguments.number("count"); ++index) {
        const double* level = arguments.find<double>(levelName(index));
        if (level != nullptr && std::ranges::any_of(levels, [&](const auto& earlier) { return earlier > *level; })) {
            throw Error(levelName(index) + " is below an earlier level; the levels rise from the darkest phase");
        }
        levels.push_back(level != nullptr ? std::optional(*level) : std::nullopt);
    }
    return levels;
}

/// An automatic level gives way to those that are stated, so that the levels rise.
double levelOf(const Request& request, const std::vector<std::optional<double>>& stated, int index) {
    if (const std::optional<double> given = stated[index]) {
        return *given;
    }
    const double found = phaseLevels(request, static_cast<int>(stated.size()) + 1)[index];
    double level = found;
    for (int other = 0; other < std::ssize(stated); ++other) {
        const double bound = stated[other].value_or(level);
        level = other < index ? std::max(level, bound) : std::min(level, bound);
    }
    if (level != found) {
        request.upstream.warn(*request.node.inputs.front().node,
                              "phases: a level that you set has passed the automatic " + levelName(index) +
                                  ", so a phase is empty; set that too");
    }
    return level;
}

NodePtr planPhases(const NodePtr& input, const Arguments& arguments) {
    const std::vector<std::optional<double>> stated = statedLevels(arguments);
    const VoxelType type = input->info.type;
    Node node = filterNode(
        Signature("phases", stated), {input}, VoxelType::UInt8, [=](const Request& request, auto& in, auto& out) {
            const auto count = static_cast<int>(stated.size()) + 1;
            std::vector<double> starts;  // The least value of each phase after the first, where the type has one.
            for (int index = 0; index + 1 < count; ++index) {
                const double start = strictlyBeyond(type, levelOf(request, stated, index), 1);
                if (start <= highestOf(type)) {
                    starts.push_back(start);
                }
            }
            ArgumentBytes levels;
            for (const double start : starts) {
                std::ranges::copy(voxelArgument(type, start), std::back_inserter(levels));
            }
            levels.resize((mostPhases - 1) * bytesOf(type));
            request.device.launchOverRows({ProgramSource("threshold.cl").defineVoxel(type), "phases"}, out,
                                          request.progress, in, levels, static_cast<std::int32_t>(starts.size()));
        });
    node.scansInput = std::ranges::count(stated, std::optional<double>()) > 0;
    return share(std::move(node));
}

Findings findPhases(const Request& request, const Arguments& arguments) {
    const std::vector<std::optional<double>> stated = statedLevels(arguments);
    Findings found;
    for (int index = 0; index < std::ssize(stated); ++index) {
        if (!stated[index]) {
            found[levelName(index)] = levelOf(request, stated, index);
        }
    }
    return found;
}

Operation phasesOperation() {
    std::vector<Parameter> parameters{{.name = "count",
                                       .help = "How many phases there are.",
                                       .kind = Parameter::Kind::Integer,
                                       .initial = 3.0,
                                       .limits = {2, mostPhases},
                                       .slider = {2, mostPhases},
                                       .caption = "Phases",
                                       .evenSlider = true}};
    Parameter::Condition enough{"count", {"2", "3", "4", "5"}};
    for (int index = 0; index + 1 < mostPhases; ++index) {
        parameters.push_back(
            {.name = levelName(index),
             .help = "The greatest value of phase " + std::to_string(index + 1) + ". Unset, it is automatic.",
             .limits = anyNumber,
             .scale = Parameter::Scale::Intensity,
             .usedWhen = {enough},
             .caption = "Level " + std::to_string(index + 1)});
        enough.values.erase(enough.values.begin());
    }
    return {.name = "phases",
            .title = "Split into phases",
            .family = "Objects",
            .help =
                "Labels the voxels from 1 by brightness, darkest first, parted at the multi-Otsu levels of 256 bins. "
                "NaN gets 0.",
            .synonyms = {"multi-Otsu", "multilevel threshold", "materials", "tissue classes"},
            .parameters = std::move(parameters),
            .content = {.takes = Takes::Intensity, .gives = Gives::Labels},
            .plan = planPhases,
            .find = findPhases};
}

}  // namespace

ValueRange rangeOfInput(const Request& request) {
    const NodePtr& input = request.node.inputs.front().node;
    return std::any_cast<ValueRange>(request.upstream.remember(*input, request.frame, Signature("range"), [&] {
        return rangeOfFrame(request.upstream, input, request.frame, {}, request.inputProgress);
    }));
}

double halfRangeOfInput(const Request& request) {
    const ValueRange range = rangeOfInput(request);
    return range.empty() ? 0 : range.high / 2 - range.low / 2;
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
    Parameter method =
        choiceParameter("method", "Without above or below, voxels above this automatic level are selected.",
                        {"otsu", "mean", "li", "triangle", "yen"});
    method.choiceCaptions = {"Otsu", "mean", "Li", "triangle", "Yen"};
    method.usedWhen = {{"above", {""}}, {"below", {""}}};
    return {{.name = "threshold",
             .title = "Threshold",
             .family = "Objects",
             .help = "A mask of the voxels above one value, below another, or above an automatic level.",
             .synonyms = {"binarize",
                          "binarise",
                          "make binary",
                          "convert to mask",
                          "auto threshold",
                          "Otsu",
                          "segment",
                          {"Li", {{"method", "li"}}},
                          {"triangle", {{"method", "triangle"}}},
                          {"Yen", {{"method", "yen"}}}},
             .parameters = {method, bound("above", "Selects voxels greater than this."),
                            bound("below", "Selects voxels less than this.")},
             .content = {.takes = Takes::Anything, .gives = Gives::Mask},
             .plan = planThreshold,
             .find = findLevel},
            phasesOperation()};
}

}  // namespace voxlens
