#include "compute/ops/arguments.h"

#include "compute/image/text.h"

namespace voxlens {
namespace {

constexpr std::array borderNames{"constant", "replicate", "reflect", "reflect101", "wrap", "ignore"};

Parameter asAdvanced(Parameter parameter) {
    parameter.advanced = true;
    return parameter;
}

}  // namespace

Parameter choiceParameter(std::string name, std::string help, std::vector<std::string> choices,
                          std::string_view initial) {
    Value chosen = std::string(initial.empty() ? choices.front() : initial);
    return {.name = std::move(name),
            .help = std::move(help),
            .kind = Parameter::Kind::Choice,
            .initial = std::move(chosen),
            .choices = std::move(choices)};
}

Parameter flagParameter(std::string name, std::string help, bool initial) {
    return {.name = std::move(name), .help = std::move(help), .kind = Parameter::Kind::Flag, .initial = initial};
}

Parameter captioned(std::string caption, Parameter parameter) {
    parameter.caption = std::move(caption);
    return parameter;
}

Parameter axesParameter() {
    return asAdvanced(choiceParameter("axes", "With xy, each slice is treated as a 2D image.", {"xyz", "xy"}));
}

Parameter typeParameter() {
    std::vector<std::string> choices{"auto"};
    for (const VoxelType type : allVoxelTypes) {
        choices.emplace_back(nameOf(type));
    }
    return asAdvanced(choiceParameter(
        "type",
        "The result's voxel type. Auto is float32, or float64 from float64. Integers are rounded and saturated.",
        choices));
}

Parameter deltaParameter() {
    return {
        .name = "delta", .help = "Added to the result.", .initial = 0.0, .limits = anyNumber, .slider = {-255, 255}};
}

std::vector<Parameter> withBorderParameters(std::vector<Parameter> own, bool canIgnore) {
    Parameter border = choiceParameter("border", "What lies beyond the image.",
                                       {borderNames.begin(), borderNames.end() - (canIgnore ? 0 : 1)},
                                       canIgnore ? "ignore" : "reflect101");
    own.push_back(asAdvanced(border));
    own.push_back({.name = "value",
                   .help = "The value beyond a constant border.",
                   .initial = 0.0,
                   .limits = anyNumber,
                   .scale = Parameter::Scale::Intensity,
                   .usedWhen = {{"border", {"constant"}}},
                   .advanced = true});
    own.push_back(axesParameter());
    return own;
}

VoxelType floatHolding(VoxelType type) {
    return bytesOf(type) <= 2 || type == VoxelType::Float32 ? VoxelType::Float32 : VoxelType::Float64;
}

std::array<bool, 3> Arguments::axes() const {
    const bool sliceWise = values_.contains("axes") && word("axes") == "xy";
    return {input_.size[0] > 1, input_.size[1] > 1, input_.size[2] > 1 && !sliceWise};
}

Vector3 Arguments::voxels(const std::string& name) const {
    Vector3 lengths{};
    try {
        lengths = std::get<Length>(values_.at(name)).inVoxels(input_.geometry);
    } catch (const Error& error) {
        throw Error(name + ": " + error.what());
    }
    const double limit = operation_.parameter(name).limits.high;
    for (int axis = 0; axis < 3; ++axis) {
        lengths[axis] = axes()[axis] ? lengths[axis] : 0;
        if (!(lengths[axis] <= limit)) {
            throw Error(name + " is " + formatValue(values_.at(name)) + ", which is more than " + formatNumber(limit) +
                        " voxels of this image; use a smaller one");
        }
    }
    return lengths;
}

Border Arguments::border() const {
    const auto mode = choice<BorderMode>("border");
    return {mode, mode == BorderMode::Constant ? number("value") : 0};
}

VoxelType Arguments::resultType() const {
    return voxelTypeNamed(word("type")).value_or(input_.type == VoxelType::Float64 ? input_.type : VoxelType::Float32);
}

NodePtr Arguments::operand(const std::string& name) const {
    const auto& operand = std::get<Operand>(values_.at(name));
    const std::string subject = name + " is " + formatValue(operand);
    if (!operand.image && operand.step >= std::ssize(stages_)) {
        throw Error(subject + ", which does not come before this step");
    }
    const NodePtr other = operand.image ? sourceNode(operand.image) : stages_[operand.step];
    const ImageInfo& info = other->info;
    if (info.size != input_.size) {
        throw Error(subject + ", whose size is " + formatSize(info.size) + " rather than " + formatSize(input_.size));
    }
    if (operand.channel.value_or(0) >= info.channels) {
        throw Error(subject + ", but its channels are 0 to " + std::to_string(info.channels - 1));
    }
    if (!operand.channel && info.channels != 1 && info.channels != input_.channels) {
        throw Error(subject + ", which has " + std::to_string(info.channels) + " channels; choose one by adding @N");
    }
    if (info.times != 1 && info.times != input_.times) {
        throw Error(subject + ", which has " + std::to_string(info.times) + " time points rather than " +
                    std::to_string(input_.times));
    }
    Node matched{.info = info, .inputs = {other}};
    matched.run = [channel = info.channels == 1 ? 0 : operand.channel,
                   still = info.times == 1](const Request& request) {
        return request.input(0, {channel.value_or(request.frame.channel), still ? 0 : request.frame.time});
    };
    return share(std::move(matched));
}

}  // namespace voxlens
