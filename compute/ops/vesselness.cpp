#include <cmath>

#include "compute/algorithms/gaussian.h"
#include "compute/algorithms/padding.h"
#include "compute/ops/arguments.h"
#include "compute/ops/correlation.h"
#include "compute/ops/families.h"
#include "compute/ops/threshold.h"

namespace voxlens {
namespace {

/// In voxels, in equal ratios from the least to the greatest.
std::vector<Vector3> vesselScales(const Arguments& arguments) {
    const Vector3 least = arguments.reach("sigma");
    const Vector3 greatest = arguments.reach("sigma2");
    const int count = least == greatest ? 1 : static_cast<int>(arguments.number("scales"));
    std::vector<Vector3> scales(count, least);
    for (int index = 1; index < count; ++index) {
        const double share = index / (count - 1.0);
        for (int axis = 0; axis < 3; ++axis) {
            scales[index][axis] = std::pow(least[axis], 1 - share) * std::pow(greatest[axis], share);
        }
    }
    return scales;
}

NodePtr planVesselness(const NodePtr& input, const Arguments& arguments) {
    const std::vector<Vector3> scales = vesselScales(arguments);
    std::vector<int> axes;
    Index3 reach{};
    for (int axis = 0; axis < 3; ++axis) {
        if (scales.front()[axis] > 0 && scales.back()[axis] > 0) {
            axes.push_back(axis);
            reach[axis] = 2;
        }
    }
    if (axes.empty() && input->info.region().voxelCount() > 1 && std::ranges::count(arguments.axes(), true) > 0) {
        throw Error(
            "sigma and sigma2 must be above 0; give about half the diameter of the thinnest and thickest tubes");
    }
    arguments.warnIfSheared();
    const std::optional<double> contrast = arguments.numberIfSet("contrast");
    const bool bright = arguments.flag("bright");
    const Border border;
    // The first input is only scanned for its range.
    Node node{.signature = Signature("vesselness", scales, contrast, bright),
              .info = input->info,
              .inputs = {{input}},
              .scansInput = !contrast,
              .scratchPerVoxel = 4};
    node.info.type = VoxelType::Float32;
    for (const Vector3& sigmas : scales) {
        node.inputs.push_back(
            around(correlationNode(input, LinearKernel({gaussianProduct(sigmas)}), {}, border), reach, border.mode));
    }
    node.run = [=, spacing = input->info.geometry.spacing](const Request& request) {
        Device& device = request.device;
        const double c = std::max(contrast ? *contrast : halfRangeOfInput(request), 1e-30) / 4;
        ProgramSource program("vesselness.cl");
        program.define("LANES", device.floatLanes()).define("DIMENSIONS", axes.size() == 3 ? 3 : 2);
        DeviceVolume out = request.allocate();
        for (std::size_t index = 0; index < scales.size(); ++index) {
            const Progress part = request.progress.share(index, scales.size());
            const DeviceVolume in =
                padded(device, request.input(index + 1), request.region.grown(reach), border, part.part(0, 0.2));
            double length = INFINITY;
            for (const int axis : axes) {
                length = std::min(length, scales[index][axis] * spacing[axis]);
            }
            std::array<std::int64_t, 4> steps{};
            std::array<float, 4> factors{};
            for (std::size_t place = 0; place < axes.size(); ++place) {
                steps[place] = Index3{1, in.rowPitch, in.planePitch}[axes[place]];
                factors[place] = static_cast<float>(length / spacing[axes[place]] / std::sqrt(c));
            }
            device.launchOverRows({program, "vesselness", 256, device.floatLanes()}, out, part.part(0.2, 1), in, steps,
                                  factors, bright ? 1.0F : -1.0F, std::int32_t{index == 0});
        }
        return out;
    };
    return share(std::move(node));
}

}  // namespace

std::vector<Operation> vesselnessOperations() {
    Parameter contrast = amountParameter(
        "contrast", "How much a clear tube differs from its surroundings. Unset, half of the frame's range.", {}, 1000,
        1);
    contrast.scale = Parameter::Scale::Contrast;
    Parameter least =
        sigmaParameter("sigma", "Thinnest (σ)", "The least scale: about the radius of the thinnest tubes.", 1);
    Parameter greatest = sigmaParameter("sigma2", "Thickest (σ)", "The greatest scale.", 4);
    least.slider.low = greatest.slider.low = 0.5;
    return {
        {.name = "vesselness",
         .title = "Vesselness",
         .family = "Filters",
         .help = "Frangi's measure of how much the image looks like a tube, from 0 to 1, at the scale that fits best.",
         .synonyms = {"Frangi", "tubeness", "ridge filter", "enhance vessels", "filaments", "neurites"},
         .parameters = {least,
                        greatest,
                        captioned(
                            "Bright tubes",
                            flagParameter("bright", "Whether the tubes are brighter than their surroundings.", true)),
                        contrast,
                        {.name = "scales",
                         .help = "How many scales are tried, in equal ratios.",
                         .kind = Parameter::Kind::Integer,
                         .initial = 4.0,
                         .limits = {2, 16},
                         .slider = {2, 10},
                         .advanced = true,
                         .evenSlider = true},
                        axesParameter()},
         .plan = planVesselness,
         .find = [](const Request& request, const Arguments& arguments) {
             return arguments.find<double>("contrast") != nullptr ? Findings()
                                                                  : Findings{{"contrast", halfRangeOfInput(request)}};
         }}};
}

}  // namespace voxlens
