#include "compute/ops/pointwise.h"

#include <cmath>

#include "compute/ops/correlation.h"
#include "compute/ops/families.h"
#include "compute/ops/threshold.h"

namespace voxlens {
namespace {

VoxelType workTypeFor(const Device& device, std::initializer_list<VoxelType> inputs, VoxelType result) {
    const auto wide = [](VoxelType type) { return floatHolding(type) == VoxelType::Float64; };
    return device.hasFp64() && (wide(result) || std::ranges::any_of(inputs, wide)) ? VoxelType::Float64
                                                                                   : VoxelType::Float32;
}

Parameter operandParameter(const char* help, Value initial) {
    return {.name = "with", .help = help, .kind = Parameter::Kind::Operand, .initial = std::move(initial)};
}

Parameter voxelTypeParameter(VoxelType initial) {
    Parameter type = typeParameter();
    type.help = "The result's voxel type. Integers are rounded and saturated.";
    type.choices.erase(type.choices.begin());
    type.initial = std::string(nameOf(initial));
    type.advanced = false;
    return type;
}

NodePtr planArithmetic(const NodePtr& input, const Arguments& arguments) {
    const double* number = arguments.find<double>("number");
    Node node = combinationNode(input, number != nullptr ? nullptr : arguments.operand("with"),
                                {.how = arguments.choice<Combination>("op"),
                                 .type = arguments.resultType(),
                                 .constant = number != nullptr ? *number : 0});
    node.info.content = Content::Intensity;
    return share(std::move(node));
}

NodePtr planMask(const NodePtr& input, const Arguments& arguments) {
    const NodePtr other = arguments.operand("with");
    const bool inputIsMask = arguments.word("mask") == "this";
    const NodePtr& image = inputIsMask ? other : input;
    Node node = combinationNode(image, inputIsMask ? input : other,
                                {.how = arguments.flag("invert") ? Combination::KeepUnless : Combination::KeepWhere,
                                 .type = image->info.type,
                                 .constant = arguments.number("outside")});
    node.info = input->info;
    node.info.type = image->info.type;
    node.info.content = arguments.number("outside") == 0 ? image->info.content : Content::Intensity;
    return share(std::move(node));
}

std::map<std::string, Value> suggestMask(const ImageInfo& input) {
    return {{"mask", std::string(input.content == Content::Intensity ? "with" : "this")}};
}

NodePtr planInvert(const NodePtr& input, const Arguments& /*arguments*/) {
    const VoxelType type = input->info.type;
    if (input->info.content == Content::Intensity) {
        return conversionNode(input, type, -1, isFloat(type) ? 0 : lowestOf(type) + highestOf(type));
    }
    return windowNode(input, [](const Request&) { return ValueRange{0, 0}; });
}

NodePtr planRescale(const NodePtr& input, const Arguments& arguments) {
    const VoxelType type = arguments.resultType();
    const auto given = [&](const char* name) {
        return arguments.find<double>(name) != nullptr ? std::optional(arguments.number(name)) : std::nullopt;
    };
    const std::optional<double> low = given("low");
    const std::optional<double> high = given("high");
    const ValueRange target = isFloat(type) ? ValueRange{0, 1} : ValueRange{lowestOf(type), highestOf(type)};
    Node node{.info = input->info, .inputs = {input}, .surveysInput = !low || !high, .treatsAlpha = true};
    node.info.type = type;
    node.info.content = Content::Intensity;
    node.run = [=](const Request& request) {
        const ImageInfo& info = input->info;
        ValueRange from = request.node.surveysInput ? rangeOfInput(request) : ValueRange{};
        from = {low.value_or(from.low), high.value_or(from.high)};
        if (info.isAlpha(request.frame.channel)) {
            from = {0, isFloat(info.type) ? 1 : highestOf(info.type)};
        }
        const double scale =
            from.high == from.low || !std::isfinite(from.low) ? 0 : (target.high - target.low) / (from.high - from.low);
        const double delta = target.low - (scale == 0 ? 0 : from.low * scale);
        return request.upstream.pull(*conversionNode(input, type, scale, delta), request.frame, request.region,
                                     request.progress);
    };
    return share(std::move(node));
}

Findings findRescaledRange(const Request& request, const Arguments& /*arguments*/) {
    const ValueRange range = rangeOfInput(request);
    return {{"low", range.low}, {"high", range.high}};
}

/// One channel of an image, as an image of one channel.
NodePtr channelNode(const NodePtr& input, int channel) {
    Node node{.info = input->info, .inputs = {input}, .treatsAlpha = true};
    node.info.channels = 1;
    node.info.colours = ColourModel::Channels;
    node.run = [channel](const Request& request) { return request.input(0, {channel, request.frame.time}); };
    return share(std::move(node));
}

NodePtr planChannel(const NodePtr& input, const Arguments& arguments) {
    const auto channel = static_cast<int>(arguments.number("index"));
    if (channel >= input->info.channels) {
        throw Error("index is " + std::to_string(channel) + ", but the channels are 0 to " +
                    std::to_string(input->info.channels - 1));
    }
    return channelNode(input, channel);
}

NodePtr planGrey(const NodePtr& input, const Arguments& /*arguments*/) {
    const ImageInfo& info = input->info;
    const int count = info.channels - (info.isAlpha(info.channels - 1) ? 1 : 0);
    const bool colour = info.colours == ColourModel::Rgb || info.colours == ColourModel::Rgba;
    const std::vector<double> weights =
        colour ? std::vector{0.2125, 0.7154, 0.0721} : std::vector<double>(count, 1.0 / count);
    const VoxelType sumType = floatHolding(info.type);
    NodePtr sum = channelNode(input, 0);
    for (int channel = 1; channel < count; ++channel) {
        Node next = combinationNode(sum, channelNode(input, channel),
                                    {Combination::Add, channel + 1 == count ? info.type : sumType,
                                     channel == 1 ? weights[0] : 1, weights[channel]});
        next.treatsAlpha = true;
        next.info.content = Content::Intensity;
        sum = share(std::move(next));
    }
    return sum;
}

}  // namespace

ProgramSource roundingProgram(std::string_view file, const Device& device, std::initializer_list<VoxelType> inputs,
                              VoxelType result) {
    return ProgramSource(file)
        .define("WORK", workTypeFor(device, inputs, result))
        .define("OUT", result)
        .define("INTEGER_OUT", !isFloat(result));
}

Node combinationNode(const NodePtr& first, const NodePtr& second, const Combining& combining) {
    Node node{.info = first->info, .inputs = second ? std::vector{first, second} : std::vector{first}};
    node.info.type = combining.type;
    node.run = [combining](const Request& request) {
        const bool alone = request.node.inputs.size() == 1;
        const DeviceVolume a = request.input(0);
        const DeviceVolume b = alone ? a : request.input(1);
        DeviceVolume out = request.allocate();
        ProgramSource program = roundingProgram("combine.cl", request.device, {a.type, b.type}, out.type);
        program.define("FIRST", a.type).define("SECOND", b.type).define("COMBINATION", static_cast<int>(combining.how));
        const VoxelType work = workTypeFor(request.device, {a.type, b.type}, out.type);
        request.device.launchOverRows(
            {program, "combine", 64}, out, request.progress, a, b, voxelArgument(work, combining.firstWeight),
            voxelArgument(work, combining.secondWeight), voxelArgument(work, combining.constant), std::int32_t{alone});
        return out;
    };
    return node;
}

std::vector<Operation> pointwiseOperations() {
    Parameter with = operandParameter("The second image.", Operand{});
    with.usedWhen = {{"number", {""}}};
    const auto intensity = [](const char* name, const char* help, Value initial = {}) {
        return Parameter{.name = name,
                         .help = help,
                         .initial = std::move(initial),
                         .limits = anyNumber,
                         .scale = Parameter::Scale::Intensity};
    };
    Parameter which =
        choiceParameter("mask", "Which is the mask: the second image, or this step's own input.", {"with", "this"});
    which.caption = "Mask is";
    which.choiceCaptions = {"the second image", "this step's input"};
    Parameter outside = intensity("outside", "The value of the other voxels.", 0.0);
    outside.advanced = true;
    return {
        {"arithmetic",
         "Arithmetic",
         "Values",
         "Combines each voxel with that of a second image, or with a number.",
         {captioned("Operation",
                    choiceParameter("op", "What is computed. Difference is the absolute one.",
                                    {"add", "subtract", "multiply", "divide", "difference", "min", "max"})),
          with,
          {.name = "number",
           .help = "A number to use in place of a second image.",
           .limits = anyNumber,
           .slider = {-255, 255},
           .increment = 0.1},
          typeParameter()},
         planArithmetic},
        {"mask",
         "Apply mask",
         "Values",
         "Keeps an image's voxels where a mask is not zero.",
         {operandParameter("The second image.", Operand{}), which,
          flagParameter("invert", "Keeps the voxels where the mask is zero instead.", false), outside},
         planMask,
         {},
         {},
         suggestMask},
        {"invert",
         "Invert",
         "Values",
         "Mirrors integers within their type, negates floats, and swaps a mask with its background.",
         {},
         planInvert},
        {"rescale",
         "Rescale",
         "Values",
         "Maps low to high onto all of an integer type, or onto 0 to 1.",
         {intensity("low", "The value that becomes the least. Unset, it is the image's minimum."),
          intensity("high", "The value that becomes the greatest. Unset, it is the image's maximum."),
          voxelTypeParameter(VoxelType::UInt8)},
         planRescale,
         {},
         findRescaledRange},
        {"convert",
         "Convert type",
         "Values",
         "The same values in another type.",
         {voxelTypeParameter(VoxelType::Float32)},
         [](const NodePtr& input, const Arguments& arguments) {
             return conversionNode(input, arguments.resultType());
         }},
        {"channel",
         "Pick channel",
         "Channels",
         "Keeps one channel.",
         {{.name = "index",
           .help = "The channel, counted from 0.",
           .kind = Parameter::Kind::Integer,
           .initial = 0.0,
           .limits = {0, 65535},
           .scale = Parameter::Scale::Channel}},
         planChannel},
        {"grey",
         "Colour to grey",
         "Channels",
         "The luminance of a colour image, or the mean of other channels. Alpha is dropped.",
         {},
         planGrey},
    };
}

}  // namespace voxlens
