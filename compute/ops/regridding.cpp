#include <cmath>
#include <numbers>

#include "compute/ops/families.h"
#include "compute/ops/mapping.h"

namespace voxlens {
namespace {

/// What the user asked for was meant for the step's own input, not for a mask that is brought along.
bool bringsMaskAlong(const ImageInfo& input, const Arguments& arguments) {
    return arguments.carries() && input.content != Content::Intensity;
}

bool interpolates(const ImageInfo& input, const Arguments& arguments) {
    const std::string& word = arguments.word("interpolation");
    return word == "auto" ? input.content == Content::Intensity
                          : word == "linear" && !bringsMaskAlong(input, arguments);
}

bool turnsSquarely(const Arguments& arguments) {
    return std::fmod(arguments.number("angle"), 90) == 0;
}

Pooling poolingOf(const ImageInfo& input, const Arguments& arguments) {
    const std::string& mode = arguments.word("mode");
    if (mode == "auto" || (arguments.carries() && (mode == "mean" || mode == "commonest"))) {
        return input.content == Content::Intensity ? Pooling::Mean : Pooling::Commonest;
    }
    return arguments.choice<Pooling>("mode");
}

Treatment blending(bool blends) {
    return {.takes = blends ? Takes::Intensity : Takes::Anything, .gives = Gives::Same};
}

/// `map`, shifted to take the middle of an image of `size` to that of the input.
Affine centred(Affine map, const Index3& size, const Index3& inputSize) {
    const auto middle = [](const Index3& of, int along) { return static_cast<double>(of[along] - 1) / 2; };
    const Vector3 centre = map({middle(size, 0), middle(size, 1), middle(size, 2)});
    for (int row = 0; row < 3; ++row) {
        map.at(row, 3) = middle(inputSize, row) - centre[row];
    }
    return map;
}

NodePtr planCrop(const NodePtr& input, const Arguments& arguments) {
    constexpr std::array starts{"x", "y", "z"};
    constexpr std::array lengths{"width", "height", "depth"};
    Region box;
    for (int axis = 0; axis < 3; ++axis) {
        const auto start = static_cast<std::int64_t>(arguments.number(starts.at(axis)));
        const std::int64_t room = input->info.size[axis] - start;
        if (room < 1) {
            throw Error(std::string(starts.at(axis)) + " is " + std::to_string(start) +
                        ", beyond the image, which is " + formatSize(input->info.size));
        }
        const double* length = arguments.find<double>(lengths.at(axis));
        box = box.slab(axis, start, length != nullptr ? std::min(room, static_cast<std::int64_t>(*length)) : room);
    }
    return croppedNode(input, box);
}

NodePtr planFlip(const NodePtr& input, const Arguments& arguments) {
    const int axis = arguments.choice<int>("axis");
    Affine map;
    map.at(axis, axis) = -1;
    map.at(axis, 3) = static_cast<double>(input->info.size[axis] - 1);
    return movedNode(input, input->info.size, map);
}

NodePtr planRotate(const NodePtr& input, const Arguments& arguments) {
    const ImageInfo& info = input->info;
    const int axis = arguments.choice<int>("axis");
    const std::array plane{(axis + 1) % 3, (axis + 2) % 3};
    const double degrees = arguments.number("angle");
    const bool square = turnsSquarely(arguments);
    const auto exact = [square](double value) { return square ? std::round(value) : value; };
    const double cosine = exact(std::cos(degrees * std::numbers::pi / 180));
    const double sine = exact(std::sin(degrees * std::numbers::pi / 180));
    const std::array<std::array<double, 2>, 2> turn{{{cosine, -sine}, {sine, cosine}}};
    const Vector3& spacing = info.geometry.spacing;
    Affine map;
    Index3 size = info.size;
    for (int column = 0; column < 2; ++column) {
        const double step =
            square ? spacing[plane[sine == 0 ? column : 1 - column]] : std::min(spacing[plane[0]], spacing[plane[1]]);
        double extent = 0;
        for (int row = 0; row < 2; ++row) {
            map.at(plane[row], plane[column]) = turn[row][column] * step / spacing[plane[row]];
            extent += std::abs(turn[row][column]) * spacing[plane[row]] * static_cast<double>(info.size[plane[row]]);
        }
        size[plane[column]] = static_cast<std::int64_t>(std::ceil(std::min(extent / step, 4e9) - 1e-6));
    }
    if (!square) {
        arguments.warnIfSheared();
    }
    return movedNode(input, size, centred(map, size, info.size), !square && interpolates(info, arguments),
                     bringsMaskAlong(info, arguments) ? 0 : arguments.number("outside"));
}

/// The grid that `like` names, and how the input meets it.
std::pair<VoxelGrid, LineUp> likeGridOf(const ImageInfo& input, const Arguments& arguments) {
    const VoxelGrid from = input.grid();
    VoxelGrid to = arguments.infoOf("like").grid();
    const bool fromFile = arguments.find<Operand>("like")->image != nullptr;
    if (fromFile && (to.geometry.unit == Unit::None || from.geometry.unit == Unit::None)) {
        arguments.warn(
            "one of the two images has no unit, so its spacing and origin may not be true; check the result");
    }
    to.geometry.unit = to.geometry.unit == Unit::None ? from.geometry.unit : to.geometry.unit;
    try {
        return {to, lineUp(to, from, Align::Space)};
    } catch (const Error& error) {
        throw Error(std::string("the image of like ") + error.what());
    }
}

bool resamplingBlends(const ImageInfo& input, const Arguments& arguments) {
    return interpolates(input, arguments) && (arguments.find<Operand>("like") == nullptr ||
                                              likeGridOf(input, arguments).second.kind == LineUp::Kind::Interleaved);
}

NodePtr resampledLike(const NodePtr& input, const Arguments& arguments) {
    const auto [to, found] = likeGridOf(input->info, arguments);
    const bool linear = resamplingBlends(input->info, arguments);
    return resampledNode(input, to, linear ? found.map : found.nearest, linear);
}

/// The size of a new voxel along each axis, in old ones.
Vector3 resamplingSteps(const ImageInfo& info, const Arguments& arguments) {
    const std::array<bool, 3> axes = arguments.axes();
    double finest = INFINITY;
    for (int axis = 0; axis < 3; ++axis) {
        finest = axes[axis] ? std::min(finest, info.geometry.spacing[axis]) : finest;
    }
    const bool given = arguments.find<Length>("spacing") != nullptr;
    Vector3 steps = given ? arguments.voxels("spacing") : Vector3{};
    for (int axis = 0; axis < 3; ++axis) {
        steps[axis] = !axes[axis] ? 1 : given ? steps[axis] : finest / info.geometry.spacing[axis];
        if (steps[axis] <= 0) {
            throw Error("spacing must be more than 0 on every axis");
        }
    }
    return steps;
}

/// Keeps the direction of x and the plane of the slices, and grows the grid to hold everything.
NodePtr resampledUpright(const NodePtr& input, const Arguments& arguments) {
    const ImageInfo& info = input->info;
    const Affine upright = info.geometry.upright();
    const Vector3 steps = resamplingSteps(info, arguments);
    Affine scale;
    Index3 size{};
    for (int axis = 0; axis < 3; ++axis) {
        const double step = arguments.axes()[axis] ? steps[axis] * info.geometry.spacing[axis] : upright.at(axis, axis);
        double extent = 0;
        for (int along = axis; along < 3; ++along) {
            extent +=
                std::abs(upright.at(axis, along)) * static_cast<double>(info.size[along] - (along == axis ? 0 : 1));
        }
        scale.at(axis, axis) = step;
        size[axis] = static_cast<std::int64_t>(std::ceil(std::clamp(extent / step - 1e-3, 1.0, 4e9)));
    }
    return movedNode(input, size, centred(upright.inverse().after(scale), size, info.size),
                     interpolates(info, arguments));
}

NodePtr planResample(const NodePtr& input, const Arguments& arguments) {
    const ImageInfo& info = input->info;
    if (arguments.find<Operand>("like") != nullptr) {
        return resampledLike(input, arguments);
    }
    if (arguments.flag("orthogonal") && info.geometry.sheared()) {
        return resampledUpright(input, arguments);
    }
    const Vector3 steps = resamplingSteps(info, arguments);
    Affine map;
    Index3 size{};
    for (int axis = 0; axis < 3; ++axis) {
        size[axis] = std::llround(std::clamp(static_cast<double>(info.size[axis]) / steps[axis], 1.0, 4e9));
        map.at(axis, axis) = steps[axis];
    }
    return movedNode(input, size, centred(map, size, info.size), interpolates(info, arguments));
}

NodePtr planBin(const NodePtr& input, const Arguments& arguments) {
    const Vector3 lengths = arguments.voxels("factor");
    Index3 factors{};
    for (int axis = 0; axis < 3; ++axis) {
        factors[axis] = std::clamp<std::int64_t>(std::llround(lengths[axis]), 1, input->info.size[axis]);
    }
    return pooledNode(input, factors, poolingOf(input->info, arguments), input->info.type);
}

NodePtr planProject(const NodePtr& input, const Arguments& arguments) {
    const int axis = arguments.choice<int>("axis");
    const auto stated = arguments.choice<Pooling>("mode");
    const Pooling pooling =
        stated == Pooling::Mean && bringsMaskAlong(input->info, arguments) ? Pooling::Maximum : stated;
    const VoxelType type = input->info.type;
    Index3 factors{1, 1, 1};
    factors[axis] = input->info.size[axis];
    NodePtr flat =
        pooledNode(input, factors, pooling, pooling == Pooling::Mean && !isFloat(type) ? VoxelType::Float32 : type);
    if (axis == 2) {
        return flat;
    }
    // The result is a 2D image, whose rows are the input's planes.
    Affine map{.rows = {}};
    map.at(1 - axis, 0) = map.at(2, 1) = map.at(axis, 2) = 1;
    return movedNode(flat, {input->info.size[1 - axis], input->info.size[2], 1}, map);
}

Parameter axisParameter(const char* help, const char* initial) {
    return choiceParameter("axis", help, {"x", "y", "z"}, initial);
}

std::vector<Parameter> cropParameters() {
    using enum Parameter::Scale;
    const auto whole = [](const char* name, const char* caption, const char* help, Parameter::Scale scale,
                          bool isLength) {
        return Parameter{.name = name,
                         .help = help,
                         .kind = Parameter::Kind::Integer,
                         .initial = isLength ? Value() : Value(0.0),
                         .limits = {isLength ? 1.0 : 0.0, 1 << 30},
                         .scale = scale,
                         .caption = caption};
    };
    return {whole("x", "First column", "The first column.", PositionX, false),
            whole("y", "First row", "The first row.", PositionY, false),
            whole("z", "First slice", "The first slice.", PositionZ, false),
            whole("width", "Width", "How many columns. Unset, all the rest.", PositionX, true),
            whole("height", "Height", "How many rows. Unset, all the rest.", PositionY, true),
            whole("depth", "Depth", "How many slices. Unset, all the rest.", PositionZ, true)};
}

}  // namespace

std::vector<Operation> regriddingOperations() {
    const Parameter interpolation = choiceParameter(
        "interpolation", "Auto is nearest for masks and labels, else linear.", {"auto", "linear", "nearest"});
    const std::vector<Parameter::Condition> withoutLike{{"like", {""}}};
    Parameter orthogonal =
        flagParameter("orthogonal", "Puts the axes at right angles, as a scan with a gantry tilt needs.", false);
    orthogonal.caption = "Remove shear";
    Parameter resampledAxes = axesParameter();
    orthogonal.usedWhen = resampledAxes.usedWhen = withoutLike;
    return {
        {.name = "crop",
         .title = "Crop",
         .family = "Geometry",
         .help = "Keeps a box of voxels, cut off where the image ends.",
         .synonyms = {"substack", "subvolume", "crop volume", "trim", "region of interest"},
         .parameters = cropParameters(),
         .content = {.takes = Takes::Anything, .gives = Gives::Same},
         .movesVoxels = true,
         .plan = planCrop},
        {.name = "flip",
         .title = "Flip",
         .family = "Geometry",
         .help = "Reverses the order of the voxels along an axis.",
         .synonyms =
             {"mirror", "reverse", {"flip horizontally", {{"axis", "x"}}}, {"flip vertically", {{"axis", "y"}}}},
         .parameters = {axisParameter("The axis to reverse.", "x")},
         .content = {.takes = Takes::Anything, .gives = Gives::Same},
         .movesVoxels = true,
         .plan = planFlip},
        {.name = "rotate",
         .title = "Rotate",
         .family = "Geometry",
         .help =
             "Turns the voxel grid about the image's centre, growing it to hold everything. Right angles lose nothing.",
         .synonyms = {"turn", "reslice", "transform"},
         .parameters = {{.name = "angle",
                         .help = "In degrees. About z, positive is anticlockwise with the first row on top.",
                         .initial = 90.0,
                         .limits = {-360, 360},
                         .slider = {-180, 180},
                         .increment = 0.5,
                         .caption = "Angle (°)",
                         .evenSlider = true},
                        axisParameter("The axis to turn about.", "z"),
                        interpolation,
                        {.name = "outside",
                         .help = "The value of the new corners.",
                         .initial = 0.0,
                         .limits = anyNumber,
                         .scale = Parameter::Scale::Intensity,
                         .advanced = true,
                         .caption = "Fill with"}},
         .contentFor =
             [](const ImageInfo& input, const Arguments& arguments) {
                 return blending(!turnsSquarely(arguments) && interpolates(input, arguments));
             },
         .movesVoxels = true,
         .plan = planRotate},
        {.name = "bin",
         .title = "Bin",
         .family = "Geometry",
         .help = "Reduces each block of voxels to one of the same type. Voxels left over at the far edges are dropped.",
         .synonyms = {"downsample", "downscale", "reduce", "block reduce"},
         .parameters = {{.name = "factor",
                         .help = "The block's size, rounded to whole voxels.",
                         .kind = Parameter::Kind::Length,
                         .initial = Length{{2, 2, 2}},
                         .limits = {0, 4096},
                         .slider = {1, 16},
                         .caption = "Block size"},
                        captioned("Keep the",
                                  choiceParameter(
                                      "mode",
                                      "How the voxels are reduced to one. Auto is the commonest value for masks and "
                                      "labels, with the least among equals, else the mean. NaN is skipped.",
                                      {"max", "min", "mean", "commonest", "auto"}, "auto"),
                                  {"maximum", "minimum", "mean", "commonest", "mean or commonest"}),
                        axesParameter()},
         .contentFor =
             [](const ImageInfo& input, const Arguments& arguments) {
                 const bool averages = poolingOf(input, arguments) == Pooling::Mean;
                 return averages && input.content != Content::Mask ? Treatment() : blending(averages);
             },
         .movesVoxels = true,
         .plan = planBin},
        {.name = "resample",
         .title = "Resample",
         .family = "Geometry",
         .help = "Puts the image on another grid, by default an isotropic one. It does not smooth first.",
         .synonyms = {"resize",
                      "scale",
                      "make isotropic",
                      "interpolate",
                      "upsample",
                      "reslice",
                      {"gantry tilt", {{"orthogonal", true}}}},
         .parameters = {{.name = "spacing",
                         .help = "The new voxel size. Unset, it is the finest spacing on every axis.",
                         .kind = Parameter::Kind::Length,
                         .limits = {0, 4096},
                         .slider = {0.25, 8},
                         .increment = 0.05,
                         .usedWhen = withoutLike},
                        {.name = "like",
                         .help = "Takes this image's grid, by place in space. What lies outside the input is 0.",
                         .kind = Parameter::Kind::Operand,
                         .caption = "Grid of"},
                        orthogonal,
                        interpolation,
                        resampledAxes},
         .contentFor = [](const ImageInfo& input,
                          const Arguments& arguments) { return blending(resamplingBlends(input, arguments)); },
         .movesVoxels = true,
         .plan = planResample},
        {.name = "project",
         .title = "Project",
         .family = "Geometry",
         .help = "A 2D image of the maximum, minimum or mean along an axis. The mean of integers is float32.",
         .synonyms = {"max projection",
                      "maximum intensity projection",
                      "MIP",
                      "Z project",
                      {"average intensity projection", {{"mode", "mean"}}},
                      {"mean projection", {{"mode", "mean"}}},
                      {"minimum intensity projection", {{"mode", "min"}}},
                      "flatten"},
         .parameters = {axisParameter("The axis to look along.", "z"),
                        captioned("Keep the",
                                  choiceParameter("mode", "How the voxels are reduced to one. NaN is skipped.",
                                                  {"max", "min", "mean"}),
                                  {"maximum", "minimum", "mean"})},
         .contentFor =
             [](const ImageInfo& input, const Arguments& arguments) {
                 return arguments.word("mode") == "mean" && !bringsMaskAlong(input, arguments) ? Treatment()
                                                                                               : blending(false);
             },
         .movesVoxels = true,
         .plan = planProject},
    };
}

}  // namespace voxlens
