#include <cmath>

#include "compute/algorithms/element.h"
#include "compute/device/device.h"
#include "compute/ops/arguments.h"
#include "compute/ops/correlation.h"
#include "compute/ops/families.h"
#include "compute/ops/threshold.h"

namespace voxlens {
namespace {

enum class LocalMethod { Mean, Niblack, Sauvola };

NodePtr planLocalThreshold(const NodePtr& input, const Arguments& arguments) {
    const auto method = arguments.choice<LocalMethod>("method");
    const Index3 reach = reachOf(arguments.reach("radius"));
    const double k = method == LocalMethod::Mean ? 0 : arguments.number("k");
    const double offset = arguments.number("offset");
    const std::optional<double> range = arguments.numberIfSet("range");
    if (method == LocalMethod::Sauvola && range == 0) {
        throw Error("range is 0; give the greatest deviation to expect, or leave it unset");
    }
    const Border border = arguments.border();
    const Index3 sides = Region::whole({1, 1, 1}).grown(reach).size;
    const LinearKernel box(
        {{LinearKernel::Line(sides[0], 1), LinearKernel::Line(sides[1], 1), LinearKernel::Line(sides[2], 1)}});

    const auto filter = [=](const Request& request, const DeviceVolume& in, const DeviceVolume& out) {
        Device& device = request.device;
        // The deviation is a small difference of large numbers.
        device.requireFp64();
        constexpr VoxelType real = VoxelType::Float64;
        const ProgramSource program = ProgramSource("local_threshold.cl").define("VOXEL", in.type);
        const bool mayLack = isFloat(in.type);
        const auto sumsOf = [&](std::int32_t power) {
            const Progress part = request.progress.part(0, 0.9).share(power, 3);
            const bool asItIs = power == 1 && !mayLack;
            const DeviceVolume values = asItIs ? in : device.allocate(real, in.region);
            if (!asItIs) {
                device.launchOverRows({program, "raiseVoxels"}, values, part.part(0, 0.2), in, power);
            }
            const double outside = std::isfinite(border.value) ? std::pow(border.value, power) : 0;
            DeviceVolume sums = device.allocate(real, out.region);
            Correlation(box, request.node.info.size, {.type = real}, {border.mode, outside})
                .run(device, values, sums, part.part(0.2, 1));
            return sums;
        };
        const DeviceVolume counts = sumsOf(mayLack ? 0 : 1);
        const DeviceVolume sums = mayLack ? sumsOf(1) : counts;
        const DeviceVolume squareSums = k != 0 ? sumsOf(2) : sums;
        const double cells = mayLack ? 0 : static_cast<double>(productOf(sides));
        std::array level{cells, 1.0, 0.0, -k, offset};
        if (method == LocalMethod::Sauvola) {
            const double span = range ? *range : halfRangeOfInput(request);
            level = {cells, 1 - k, span > 0 ? k / span : 0, 0, offset};
        }
        device.launchOverRows({program, "aboveLocalLevel"}, out, request.progress.part(0.9, 1), in, counts.buffer,
                              sums.buffer, squareSums, device.reals(level));
    };
    Node node = filterNode(Signature("local threshold", method, reach, k, offset, range, border.mode, border.value),
                           around(input, reach, border.mode), VoxelType::UInt8, filter);
    node.scansInput = method == LocalMethod::Sauvola && !range;
    node.scratchPerVoxel = 40;
    return share(std::move(node));
}

}  // namespace

std::vector<Operation> localThresholdOperations() {
    Parameter range = usedWhen(
        {{"method", {"sauvola"}}},
        amountParameter("range", "The deviation at which the level is the mean. Unset, half of the frame's range.", {},
                        1000, 1));
    range.scale = Parameter::Scale::Contrast;
    return {{.name = "localthreshold",
             .title = "Local threshold",
             .family = "Objects",
             .help =
                 "A mask of the voxels above a level that follows the mean m and the deviation s in a box around each. "
                 "NaN is skipped.",
             .synonyms = {"adaptive threshold",
                          "auto local threshold",
                          {"Niblack", {{"method", "niblack"}}},
                          {"Sauvola", {{"method", "sauvola"}}}},
             .parameters = withBorderParameters(
                 {captioned("Method",
                            choiceParameter("method", "The level is m, m − k·s, or m·(1 + k·(s/range − 1)).",
                                            {"mean", "niblack", "sauvola"}),
                            {"mean", "Niblack", "Sauvola"}),
                  radiusParameter("radius", "Radius", "The box's radius.", 15, 100, 255),
                  {.name = "k",
                   .help = "How much the deviation counts. For bright objects it is negative.",
                   .initial = 0.2,
                   .limits = anyNumber,
                   .slider = {-1, 1},
                   .increment = 0.02,
                   .usedWhen = {{"method", {"niblack", "sauvola"}}},
                   .caption = "k",
                   .evenSlider = true},
                  {.name = "offset",
                   .help = "Added to the level.",
                   .initial = 0.0,
                   .limits = anyNumber,
                   .scale = Parameter::Scale::Contrast},
                  range}),
             .content = {.takes = Takes::Intensity, .gives = Gives::Mask},
             .plan = planLocalThreshold,
             .find = [](const Request& request, const Arguments& arguments) {
                 const bool found = arguments.word("method") == "sauvola" && arguments.find<double>("range") == nullptr;
                 return found ? Findings{{"range", halfRangeOfInput(request)}} : Findings();
             }}};
}

}  // namespace voxlens
