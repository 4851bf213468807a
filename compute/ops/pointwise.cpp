#include "compute/ops/pointwise.h"

#include <cmath>

#include "compute/image/content.h"
#include "compute/image/text.h"
#include "compute/ops/correlation.h"
#include "compute/ops/families.h"
#include "compute/ops/threshold.h"

namespace voxlens {
namespace {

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
    return share(combinationNode(input, number != nullptr ? nullptr : arguments.secondImage("with", Role::Operand),
                                 {.how = arguments.choice<Combination>("op"),
                                  .type = arguments.resultType(),
                                  .constant = number != nullptr ? *number : 0}));
}

NodePtr planMask(const NodePtr& input, const Arguments& arguments) {
    const bool inputIsMask = arguments.word("mask") == "this";
    const NodePtr other = arguments.secondImage("with", inputIsMask ? Role::Values : Role::Mask);
    const ImageInfo& kept = inputIsMask ? arguments.infoOf("with") : input->info;
    Node node = combinationNode(inputIsMask ? other : input, inputIsMask ? input : other,
                                {.how = arguments.flag("invert") ? Combination::KeepUnless : Combination::KeepWhere,
                                 .type = kept.type,
                                 .constant = arguments.number("outside")});
    node.info = input->info;
    node.info.type = kept.type;
    if (inputIsMask) {
        node.info.content = other->info.content;
        node.info.meaning = other->info.meaning;
        node.info.meaning.looks.resize(node.info.meaning.looks.empty() ? 0 : node.info.channels,
                                       likelyContent(other->info));
    }
    return share(std::move(node));
}

NamedValues suggestMask(const ImageInfo& input) {
    return {{"mask", std::string(input.content == Content::Intensity ? "with" : "this")}};
}

NodePtr planInvert(const NodePtr& input, const Arguments& /*arguments*/) {
    const VoxelType type = input->info.type;
    if (input->info.content == Content::Intensity) {
        return conversionNode(input, type, -1, isFloat(type) ? 0 : lowestOf(type) + highestOf(type));
    }
    return windowNode(input, {0, 0});
}

/// Maps `from` onto `target`. A range that is narrow for its distance from 0 needs more digits than float32 has.
void stretch(const Request& request, const ValueRange& from, const ValueRange& target, DeviceVolume in,
             const DeviceVolume& out) {
    const double scale = from.high == from.low || !std::isfinite(from.low)
                             ? 0
                             : (target.high / 2 - target.low / 2) / (from.high / 2 - from.low / 2);
    const double shift = scale == 0 ? 0 : from.low * scale;
    const bool delicate = std::abs(shift) > 64 * (target.high - target.low) ||
                          (scale != 0 && (std::abs(scale) > 1e30 || std::abs(scale) < 1e-30));
    if (delicate && in.type != VoxelType::Float64) {
        const DeviceVolume wide = request.device.allocate(VoxelType::Float64, in.region);
        convert(request.device, in, 1, 0, wide, request.progress.part(0, 0));
        in = wide;
    }
    convert(request.device, in, scale, target.low - shift, out, request.progress);
}

NodePtr planRescale(const NodePtr& input, const Arguments& arguments) {
    const VoxelType type = arguments.resultType();
    const std::optional<double> low = arguments.numberIfSet("low");
    const std::optional<double> high = arguments.numberIfSet("high");
    Node node{.signature = Signature("rescale", low, high),
              .info = input->info,
              .inputs = {{input}},
              .scansInput = !low || !high,
              .treatsAlpha = true,
              .scratchPerVoxel = 8};
    node.info.type = type;
    node.run = [=](const Request& request) {
        const ImageInfo& info = input->info;
        ValueRange target = isFloat(type) ? ValueRange{0, 1} : ValueRange{lowestOf(type), highestOf(type)};
        ValueRange from = request.node.scansInput ? rangeOfInput(request) : ValueRange{};
        from = {low.value_or(from.low), high.value_or(from.high)};
        if (info.isAlpha(request.frame.channel)) {
            from = {0, isFloat(info.type) ? 1 : highestOf(info.type)};
        } else if (request.node.scansInput && from.high <= from.low) {
            // The whole image lies beyond the one end that is given.
            from = {0, 0};
            target.low = high ? target.high : target.low;
        }
        const DeviceVolume in = request.input();
        DeviceVolume out = request.allocate();
        stretch(request, from, target, in, out);
        return out;
    };
    return share(std::move(node));
}

/// The whole numbers that a type tells apart.
ValueRange labelsHeldBy(VoxelType type) {
    const double exact = type == VoxelType::Float32 ? 0x1p24 : 0x1p53;
    return isFloat(type) ? ValueRange{-exact, exact} : ValueRange{lowestOf(type), highestOf(type)};
}

NodePtr planConvert(const NodePtr& input, const Arguments& arguments) {
    const VoxelType type = arguments.resultType();
    if (type == input->info.type || likelyContent(input->info) != Content::Labels) {
        return conversionNode(input, type);
    }
    return share(
        filterNode(Signature("convert labels"), {input}, type, [type](const Request& request, auto& in, auto& out) {
            const ValueRange range = findRange(request.device, in);
            if (const ValueRange held = labelsHeldBy(type); range.low < held.low || range.high > held.high) {
                request.upstream.warn(request.node, "convert: " + std::string(nameOf(type)) + " holds labels from " +
                                                        formatNumber(held.low) + " to " + formatNumber(held.high) +
                                                        ", and those beyond are merged; use a wider type");
            }
            convert(request.device, in, 1, 0, out, request.progress);
        }));
}

Findings findRescaledRange(const Request& request, const Arguments& /*arguments*/) {
    const ValueRange range = rangeOfInput(request);
    return {{"low", range.low}, {"high", range.high}};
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
    const int count = info.channelsWithoutAlpha();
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
        next.info.acquisition.channels.clear();
        sum = share(std::move(next));
    }
    return sum;
}

}  // namespace

VoxelType workTypeFor(std::initializer_list<VoxelType> types) {
    return floatHolding(*std::ranges::max_element(types, {}, floatHolding));
}

ProgramSource roundingProgram(std::string_view file, VoxelType work, VoxelType result) {
    return ProgramSource(file).define("WORK", work).define("OUT", result).define("INTEGER_OUT", !isFloat(result));
}

Node combinationNode(const NodePtr& first, const NodePtr& second, const Combining& combining) {
    Node node{.signature = Signature("combination", combining.how, combining.firstWeight, combining.secondWeight,
                                     combining.constant),
              .info = first->info,
              .inputs = {{first}}};
    node.inputs.insert(node.inputs.end(), second ? 1 : 0, {second});
    node.info.type = combining.type;
    node.run = [combining](const Request& request) {
        const bool alone = request.node.inputs.size() == 1;
        const DeviceVolume a = request.input(0);
        const DeviceVolume b = alone ? a : request.input(1);
        DeviceVolume out = request.allocate();
        const bool masks = combining.how == Combination::KeepWhere || combining.how == Combination::KeepUnless;
        const bool copies = masks && a.type == out.type && combining.firstWeight == 1;
        const bool simple = copies && b.type != VoxelType::Float64 &&
                            nearestOf(VoxelType::Float32, combining.constant) == combining.constant;
        const VoxelType work = simple ? VoxelType::Float32 : workTypeFor({a.type, b.type, out.type});
        ProgramSource program = roundingProgram("combine.cl", work, out.type).define("COPIES", copies);
        program.define("FIRST", a.type).define("SECOND", b.type).define("COMBINATION", static_cast<int>(combining.how));
        request.device.launchOverRows(
            {program, "combine", 64}, out, request.progress, a, b, voxelArgument(work, combining.firstWeight),
            voxelArgument(work, combining.secondWeight), voxelArgument(work, combining.constant), std::int32_t{alone});
        return out;
    };
    return node;
}

std::vector<Operation> pointwiseOperations() {
    Parameter with = secondImageParameter("The second image.");
    Parameter align = alignParameter();
    with.usedWhen = align.usedWhen = {{"number", {""}}};
    const auto intensity = [](const char* name, const char* caption, const char* help, Value initial = {}) {
        return Parameter{.name = name,
                         .help = help,
                         .initial = std::move(initial),
                         .limits = anyNumber,
                         .scale = Parameter::Scale::Intensity,
                         .caption = caption};
    };
    Parameter which =
        choiceParameter("mask", "Which is the mask: the second image, or this step's own input.", {"with", "this"});
    which.caption = "Mask is";
    which.choiceCaptions = {"the second image", "this step's input"};
    Parameter outside = intensity("outside", "Fill with", "The value of the other voxels.", 0.0);
    outside.advanced = true;
    return {
        {.name = "arithmetic",
         .title = "Arithmetic",
         .family = "Values",
         .help = "Combines each voxel with that of a second image, or with a number.",
         .synonyms = {"image calculator",
                      "math",
                      "add",
                      {"subtract", {{"op", "subtract"}}},
                      {"multiply", {{"op", "multiply"}}},
                      {"divide", {{"op", "divide"}}},
                      {"difference", {{"op", "difference"}}},
                      "logical operators",
                      "scalar volumes"},
         .parameters = {captioned(
                            "Operation",
                            choiceParameter("op", "What is computed. Difference is the absolute one.",
                                            {"add", "subtract", "multiply", "divide", "difference", "min", "max"}),
                            {"add", "subtract", "multiply", "divide", "absolute difference", "minimum", "maximum"}),
                        with,
                        {.name = "number",
                         .help = "A number to use in place of a second image.",
                         .limits = anyNumber,
                         .slider = {-255, 255},
                         .increment = 0.1},
                        typeParameter(),
                        align},
         .content = {.takes = Takes::Anything, .gives = Gives::Intensity},
         .plan = planArithmetic},
        {.name = "mask",
         .title = "Apply mask",
         .family = "Values",
         .help = "Keeps an image's voxels where a mask is not zero.",
         .synonyms = {"clear outside", "mask volume", "mask scalar volume"},
         .parameters = {secondImageParameter("The second image."), which,
                        flagParameter("invert", "Keeps the voxels where the mask is zero instead.", false), outside,
                        alignParameter()},
         .contentFor = [](const ImageInfo& /*input*/, const Arguments& arguments) -> Treatment {
             return {.takes = Takes::Anything,
                     .gives = arguments.number("outside") == 0 ? Gives::Same : Gives::Intensity};
         },
         .plan = planMask,
         .suggest = suggestMask},
        {.name = "invert",
         .title = "Invert",
         .family = "Values",
         .help = "Mirrors integers within their type, negates floats, and swaps a mask with its background.",
         .synonyms = {"negative", "complement", "not"},
         .contentFor = [](const ImageInfo& input, const Arguments& /*arguments*/) -> Treatment {
             return {.takes = Takes::Anything,
                     .gives = input.content == Content::Intensity ? Gives::Intensity : Gives::Mask};
         },
         .plan = planInvert},
        {.name = "rescale",
         .title = "Rescale",
         .family = "Values",
         .help = "Maps low to high onto all of an integer type, or onto 0 to 1.",
         .synonyms = {"normalize", "normalise", "enhance contrast", "rescale intensity", "stretch", "window level",
                      "8-bit"},
         .parameters = {intensity("low", "From", "The value that becomes the least. Unset, it is the image's minimum."),
                        intensity("high", "Up to",
                                  "The value that becomes the greatest. Unset, it is the image's maximum."),
                        voxelTypeParameter(VoxelType::UInt8)},
         .content = {.takes = Takes::Intensity, .gives = Gives::Intensity},
         .plan = planRescale,
         .find = findRescaledRange},
        {.name = "convert",
         .title = "Convert type",
         .family = "Values",
         .help = "The same values in another type.",
         .synonyms = {"cast",
                      "astype",
                      "data type",
                      "bit depth",
                      {"8-bit", {{"type", "uint8"}}},
                      {"16-bit", {{"type", "uint16"}}},
                      "32-bit"},
         .parameters = {voxelTypeParameter(VoxelType::Float32)},
         .content = {.takes = Takes::Anything, .gives = Gives::Same},
         .plan = planConvert},
        {.name = "channel",
         .title = "Pick channel",
         .family = "Channels",
         .help = "Keeps one channel.",
         .synonyms = {"split channels", "extract channel", "split stack"},
         .parameters = {{.name = "index",
                         .help = "The channel, counted from 0.",
                         .kind = Parameter::Kind::Integer,
                         .initial = 0.0,
                         .limits = {0, 65535},
                         .scale = Parameter::Scale::Channel,
                         .caption = "Channel"}},
         .content = {.takes = Takes::Anything, .gives = Gives::Same},
         .plan = planChannel},
        {.name = "grey",
         .title = "Colour to grey",
         .family = "Channels",
         .help = "The luminance of a colour image, or the mean of other channels. Alpha is dropped.",
         .synonyms = {"grayscale", "greyscale", "RGB to gray", "luminance", "vector to scalar"},
         .contentFor =
             [](const ImageInfo& input, const Arguments& /*arguments*/) {
                 return input.channels > (input.isAlpha(1) ? 2 : 1) ? Treatment()
                                                                    : Treatment{Takes::Anything, Gives::Same};
             },
         .plan = planGrey},
    };
}

}  // namespace voxlens
