#include <cmath>
#include <numbers>

#include "compute/ops/families.h"
#include "compute/ops/mapping.h"

namespace voxlens {
namespace {

bool interpolates(const ImageInfo& input, const Arguments& arguments) {
    return arguments.word("interpolation") == "auto" ? input.content == Content::Intensity
                                                     : arguments.word("interpolation") == "linear";
}

NodePtr planCrop(const NodePtr& input, const Arguments& arguments) {
    constexpr std::array starts{"x", "y", "z"};
    constexpr std::array lengths{"width", "height", "depth"};
    Region box;
    Affine map;
    for (int axis = 0; axis < 3; ++axis) {
        const auto start = static_cast<std::int64_t>(map.at(axis, 3) = arguments.number(starts.at(axis)));
        const std::int64_t room = input->info.size[axis] - start;
        if (room < 1) {
            throw Error(std::string(starts.at(axis)) + " is " + std::to_string(start) +
                        ", beyond the image, which is " + formatSize(input->info.size));
        }
        const double* length = arguments.find<double>(lengths.at(axis));
        box = box.slab(axis, start, length != nullptr ? std::min(room, static_cast<std::int64_t>(*length)) : room);
    }
    Node node = mappedNode(input, box.size, map);
    node.needs = [box](const Region& region) {
        return region.relativeTo({-box.start[0], -box.start[1], -box.start[2]});
    };
    node.run = [box](const Request& request) {
        const DeviceVolume in = request.input();
        DeviceVolume out = request.allocate();
        request.device.copy(in, out, box.start);
        return out;
    };
    return share(std::move(node));
}

NodePtr planFlip(const NodePtr& input, const Arguments& arguments) {
    const int axis = arguments.choice<int>("axis");
    Affine map;
    map.at(axis, axis) = -1;
    map.at(axis, 3) = static_cast<double>(input->info.size[axis] - 1);
    return resampledNode(input, input->info.size, map);
}

NodePtr planRotate(const NodePtr& input, const Arguments& arguments) {
    const ImageInfo& info = input->info;
    const int axis = arguments.choice<int>("axis");
    const std::array plane{(axis + 1) % 3, (axis + 2) % 3};
    const double degrees = arguments.number("angle");
    const bool square = std::fmod(degrees, 90) == 0;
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
    const auto middle = [](const Index3& of, int along) { return static_cast<double>(of[along] - 1) / 2; };
    const Vector3 centre = map({middle(size, 0), middle(size, 1), middle(size, 2)});
    for (int row = 0; row < 3; ++row) {
        map.at(row, 3) = middle(info.size, row) - centre[row];
    }
    return resampledNode(input, size, map, !square && interpolates(info, arguments), arguments.number("outside"));
}

NodePtr planResample(const NodePtr& input, const Arguments& arguments) {
    const ImageInfo& info = input->info;
    const std::array<bool, 3> axes = arguments.axes();
    double finest = INFINITY;
    for (int axis = 0; axis < 3; ++axis) {
        finest = axes[axis] ? std::min(finest, info.geometry.spacing[axis]) : finest;
    }
    const bool given = arguments.find<Length>("spacing") != nullptr;
    const Vector3 steps = given ? arguments.voxels("spacing") : Vector3{};
    Affine map;
    Index3 size = info.size;
    for (int axis = 0; axis < 3; ++axis) {
        const double step = !axes[axis] ? 1 : given ? steps[axis] : finest / info.geometry.spacing[axis];
        if (step <= 0) {
            throw Error("spacing must be more than 0 on every axis");
        }
        size[axis] = std::llround(std::clamp(static_cast<double>(info.size[axis]) / step, 1.0, 4e9));
        map.at(axis, axis) = step;
        map.at(axis, 3) = (static_cast<double>(info.size[axis] - 1) - step * static_cast<double>(size[axis] - 1)) / 2;
    }
    return resampledNode(input, size, map, interpolates(info, arguments));
}

NodePtr planBin(const NodePtr& input, const Arguments& arguments) {
    const Vector3 lengths = arguments.voxels("factor");
    Index3 factors{};
    for (int axis = 0; axis < 3; ++axis) {
        factors[axis] = std::clamp<std::int64_t>(std::llround(lengths[axis]), 1, input->info.size[axis]);
    }
    return pooledNode(input, factors, arguments.choice<Pooling>("mode"), input->info.type);
}

NodePtr planProject(const NodePtr& input, const Arguments& arguments) {
    const int axis = arguments.choice<int>("axis");
    const auto pooling = arguments.choice<Pooling>("mode");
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
    return resampledNode(flat, {input->info.size[1 - axis], input->info.size[2], 1}, map);
}

Parameter axisParameter(const char* help, const char* initial) {
    return choiceParameter("axis", help, {"x", "y", "z"}, initial);
}

Parameter poolingParameter(const char* initial) {
    return choiceParameter("mode", "How the voxels are reduced to one. NaN is skipped.", {"max", "min", "mean"},
                           initial);
}

std::vector<Parameter> cropParameters() {
    using enum Parameter::Scale;
    const auto whole = [](const char* name, const char* help, Parameter::Scale scale, bool isLength) {
        return Parameter{.name = name,
                         .help = help,
                         .kind = Parameter::Kind::Integer,
                         .initial = isLength ? Value() : Value(0.0),
                         .limits = {isLength ? 1.0 : 0.0, 1 << 30},
                         .scale = scale};
    };
    return {whole("x", "The first column.", PositionX, false),
            whole("y", "The first row.", PositionY, false),
            whole("z", "The first slice.", PositionZ, false),
            whole("width", "How many columns. Unset, all the rest.", PositionX, true),
            whole("height", "How many rows. Unset, all the rest.", PositionY, true),
            whole("depth", "How many slices. Unset, all the rest.", PositionZ, true)};
}

}  // namespace

std::vector<Operation> regriddingOperations() {
    const Parameter interpolation = choiceParameter(
        "interpolation", "Auto is nearest for masks and labels, else linear.", {"auto", "linear", "nearest"});
    return {
        {"crop", "Crop", "Geometry", "Keeps a box of voxels, cut off where the image ends.", cropParameters(),
         planCrop},
        {"flip",
         "Flip",
         "Geometry",
         "Reverses the order of the voxels along an axis.",
         {axisParameter("The axis to reverse.", "x")},
         planFlip},
        {"rotate",
         "Rotate",
         "Geometry",
         "Turns the voxel grid about the image's centre, growing it to hold everything. Right angles lose nothing.",
         {{.name = "angle",
           .help = "In degrees. About z, positive is anticlockwise with the first row on top.",
           .initial = 90.0,
           .limits = {-360, 360},
           .slider = {-180, 180},
           .increment = 0.5},
          axisParameter("The axis to turn about.", "z"),
          interpolation,
          {.name = "outside",
           .help = "The value of the new corners.",
           .initial = 0.0,
           .limits = anyNumber,
           .scale = Parameter::Scale::Intensity,
           .advanced = true}},
         planRotate},
        {"bin",
         "Bin",
         "Geometry",
         "Reduces each block of voxels to one of the same type. Voxels left over at the far edges are dropped.",
         {{.name = "factor",
           .help = "The block's size, rounded to whole voxels.",
           .kind = Parameter::Kind::Length,
           .initial = Length{{2, 2, 2}},
           .limits = {0, 4096},
           .slider = {1, 16}},
          poolingParameter("mean"),
          axesParameter()},
         planBin},
        {"resample",
         "Resample",
         "Geometry",
         "Puts the image on a grid of another spacing, by default an isotropic one. It does not smooth first.",
         {{.name = "spacing",
           .help = "The new voxel size. Unset, it is the finest spacing on every axis.",
           .kind = Parameter::Kind::Length,
           .limits = {0, 4096},
           .slider = {0.25, 8},
           .increment = 0.05},
          interpolation,
          axesParameter()},
         planResample},
        {"project",
         "Project",
         "Geometry",
         "A 2D image of the maximum, minimum or mean along an axis. The mean of integers is float32.",
         {axisParameter("The axis to look along.", "z"), poolingParameter("max")},
         planProject},
    };
}

}  // namespace voxlens
