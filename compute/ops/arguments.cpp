#include "compute/ops/arguments.h"

#include <cmath>

#include "compute/image/text.h"
#include "compute/ops/object_table.h"

namespace voxlens {
namespace {

constexpr std::array borderNames{"constant", "replicate", "reflect", "reflect101", "wrap", "ignore"};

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

Parameter captioned(std::string caption, Parameter parameter, std::vector<std::string> choiceCaptions) {
    parameter.caption = std::move(caption);
    parameter.choiceCaptions = std::move(choiceCaptions);
    return parameter;
}

Parameter amountParameter(std::string name, std::string help, Value initial, double sliderEnd, double increment) {
    return {.name = std::move(name),
            .help = std::move(help),
            .initial = std::move(initial),
            .limits = {0, anyNumber.high},
            .slider = {0, sliderEnd},
            .increment = increment};
}

Parameter sigmaParameter(const char* name, const char* caption, const char* help, double initial) {
    Parameter sigma = radiusParameter(name, caption, help, initial, 20, 128);
    sigma.increment = 0.1;
    return sigma;
}

Parameter radiusParameter(const char* name, const char* caption, const char* help, double initial, double sliderEnd,
                          double limit) {
    return {.name = name,
            .help = help,
            .kind = Parameter::Kind::Length,
            .initial = Length{{initial, initial, initial}},
            .limits = {0, limit},
            .slider = {0, sliderEnd},
            .caption = caption};
}

Parameter optionalImage(std::string name, std::string caption, std::string help) {
    return {.name = std::move(name),
            .help = std::move(help),
            .kind = Parameter::Kind::Operand,
            .caption = std::move(caption)};
}

Parameter asAdvanced(Parameter parameter) {
    parameter.advanced = true;
    return parameter;
}

Parameter usedWhen(std::vector<Parameter::Condition> conditions, Parameter parameter) {
    parameter.usedWhen = std::move(conditions);
    return parameter;
}

Parameter axesParameter() {
    return asAdvanced(captioned("Works in",
                                choiceParameter("axes", "With xy, each slice is treated as a 2D image.", {"xyz", "xy"}),
                                {"3D", "each slice"}));
}

Parameter typeParameter() {
    std::vector<std::string> choices{"auto"};
    for (const VoxelType type : allVoxelTypes) {
        choices.emplace_back(nameOf(type));
    }
    return asAdvanced(captioned(
        "Result type",
        choiceParameter(
            "type",
            "The result's voxel type. Auto is float32, or float64 from float64. Integers are rounded and saturated.",
            choices)));
}

Parameter deltaParameter() {
    return {.name = "delta",
            .help = "Added to the result.",
            .initial = 0.0,
            .limits = anyNumber,
            .slider = {-255, 255},
            .caption = "Offset"};
}

Parameter connectivityParameter(const char* initial) {
    return captioned(
        "Touching by",
        choiceParameter("connectivity", "Voxels touch by a face, or with full also by an edge or a corner.",
                        {"face", "full"}, initial),
        {"sides", "sides or corners"});
}

Parameter perObjectParameter() {
    return captioned("Per object",
                     flagParameter("perobject",
                                   "Treats each label on its own. No object takes another's voxel, and background that "
                                   "several reach goes to the nearest.",
                                   false));
}

Parameter secondImageParameter(std::string help) {
    return {.name = "with",
            .help = std::move(help),
            .kind = Parameter::Kind::Operand,
            .initial = Operand{},
            .caption = "Second image"};
}

Parameter alignParameter() {
    Parameter align = choiceParameter("align", "How the second image is lined up: by index, or by place in space.",
                                      {alignNames.begin(), alignNames.end()});
    align.caption = "Line up";
    align.choiceCaptions = {"automatically", "voxel by voxel", "by place"};
    return asAdvanced(align);
}

std::vector<Parameter> withBorderParameters(std::vector<Parameter> own, bool canIgnore) {
    Parameter border = choiceParameter("border", "What lies beyond the image.",
                                       {borderNames.begin(), borderNames.end() - (canIgnore ? 0 : 1)},
                                       canIgnore ? "ignore" : "reflect101");
    border.choiceCaptions = {"a constant", "repeat the edge", "mirror", "mirror, edge once", "wrap around", "ignore"};
    border.choiceCaptions.resize(border.choices.size());
    own.push_back(asAdvanced(border));
    own.push_back({.name = "value",
                   .help = "The value beyond a constant border.",
                   .initial = 0.0,
                   .limits = anyNumber,
                   .scale = Parameter::Scale::Intensity,
                   .usedWhen = {{"border", {"constant"}}},
                   .advanced = true,
                   .caption = "Border value"});
    own.push_back(axesParameter());
    return own;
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

Vector3 Arguments::reach(const std::string& name) const {
    if (std::get<Length>(values_.at(name)).unit != Unit::None) {
        warnIfSheared();
    }
    return voxels(name);
}

Border Arguments::border() const {
    const auto mode = choice<BorderMode>("border");
    return {mode, mode == BorderMode::Constant ? number("value") : 0};
}

VoxelType Arguments::resultType() const {
    return voxelTypeNamed(word("type")).value_or(input_.type == VoxelType::Float64 ? input_.type : VoxelType::Float32);
}

NodePtr Arguments::linedUp(const std::string& name, Role role) const {
    const auto& operand = std::get<Operand>(values_.at(name));
    const auto stated = values_.contains("align") ? choice<Align>("align") : Align::Auto;
    const SecondImage second = secondImageOn(setting_.stages, setting_.main, operand, role,
                                             stated == Align::Auto ? setting_.align : stated, name + '=');
    for (const std::string& warning : second.warnings) {
        warn(warning);
    }
    return second.node;
}

NodePtr Arguments::usualIntensity() const {
    const std::optional<StepId> stage =
        usualIntensityStage(setting_.stages.front().node->info, input_, setting_.intensity);
    if (!stage) {
        return nullptr;
    }
    const SecondImage second =
        secondImageOn(setting_.stages, setting_.main, {*stage}, Role::Values, Align::Auto, "the intensities' ");
    std::ranges::for_each(second.warnings, [this](const std::string& warning) { warn(warning); });
    return second.node;
}

Strokes Arguments::strokes() const {
    const Sheet sheet = Sheet::of(input_, setting_.stages.empty() ? input_ : setting_.stages.front().node->info);
    const Strokes* drawn = find<Strokes>(strokesName);
    if (drawn == nullptr || drawn->size() == 0) {
        return Strokes(sheet);
    }
    if (!drawn->sheet().sameAs(sheet)) {
        warn("its strokes were drawn on another grid, of " + formatSize(drawn->sheet().size) +
             " voxels, and each now takes the nearest to its place in the input");
    }
    return drawn->movedTo(sheet);
}

NodePtr Arguments::secondImage(const std::string& name, Role role) const {
    const NodePtr second = linedUp(name, role);
    const ImageInfo& info = second->info;
    const std::string subject = name + '=' + formatValue(values_.at(name));
    if (info.channels != 1 && info.channels != input_.channels) {
        throw Error(subject + " has " + std::to_string(info.channels) + " channels; choose one by adding @N");
    }
    if (info.times != 1 && info.times != input_.times) {
        throw Error(subject + " has " + std::to_string(info.times) + " time points rather than " +
                    std::to_string(input_.times));
    }
    return relayNode(servingEveryFrame(second), info);
}

const ImageInfo& Arguments::infoOf(const std::string& name) const {
    const auto& operand = std::get<Operand>(values_.at(name));
    return operand.image ? operand.image->info() : stageOf(setting_.stages, operand, name + '=').node->info;
}

void Arguments::warn(const std::string& message) const {
    if (setting_.warnings != nullptr && std::ranges::count(*setting_.warnings, message) == 0) {
        setting_.warnings->push_back(message);
    }
}

void Arguments::warnIfSheared() const {
    const Geometry& geometry = input_.geometry;
    const bool inPlane = !axes()[2] && std::abs(dotOf(geometry.directionOf(0), geometry.directionOf(1))) < 1e-3;
    if (geometry.sheared() && !inPlane) {
        warn(
            "the image is sheared, and this step works along its axes as if they were at right angles; put "
            "resample:orthogonal=true before it");
    }
}

}  // namespace voxlens
