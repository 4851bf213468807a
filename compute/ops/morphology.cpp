#include "compute/algorithms/distance_map.h"
#include "compute/algorithms/element.h"
#include "compute/algorithms/running_minimum.h"
#include "compute/ops/families.h"

namespace voxlens {
namespace {

constexpr double radiusLimit = 255;

/// A step's element: a built-in shape, or the cells of a grid.
struct ElementChoice {
    Shape shape = Shape::Ball;
    Vector3 radii{};
    std::optional<Grid> grid;
    Region bounds;  ///< Of the offsets.

    Index3 reach() const { return {-bounds.start[0], -bounds.start[1], -bounds.start[2]}; }

    bool gridHas(const Index3& offset) const {
        return grid->at(offset[0] + grid->size[0] / 2, offset[1] + grid->size[1] / 2, offset[2] + grid->size[2] / 2) !=
               0;
    }

    /// Axis i of the result is axis `order[i]` of the element.
    Element element(bool mirrored = false, const std::array<int, 3>& order = {0, 1, 2}) const {
        const auto [first, second, third] = order;
        if (!grid) {
            return Element::ofShape(shape, {radii[first], radii[second], radii[third]});
        }
        const Region offsets = Region::whole({1, 1, 1}).grown({reach()[first], reach()[second], reach()[third]});
        return Element::ofCells(offsets, [&](const Index3& at) {
            Index3 offset{};
            for (int axis = 0; axis < 3; ++axis) {
                offset[order.at(axis)] = mirrored ? -at[axis] : at[axis];
            }
            return bounds.contains(offset) && gridHas(offset);
        });
    }
};

ElementChoice elementOf(const Arguments& arguments) {
    ElementChoice choice;
    choice.bounds = Region::whole({1, 1, 1});
    const Grid* grid = arguments.find<Grid>("element");
    if (grid == nullptr) {
        choice.shape = arguments.choice<Shape>("shape");
        choice.radii = arguments.voxels("radius");
        choice.bounds = choice.bounds.grown(reachOf(choice.radii));
        return choice;
    }
    choice.grid = *grid;
    for (int axis = 0; axis < 3; ++axis) {
        if (arguments.axes()[axis]) {
            choice.bounds = choice.bounds.slab(axis, -(grid->size[axis] / 2), grid->size[axis]);
        }
    }
    if (choice.element().empty()) {
        throw Error("element has no non-zero cell in the image's plane; mark at least one");
    }
    return choice;
}

/// The first pass does the least work for each row that it is run on, so it should cross a thin region.
bool prefersYFirst(const Device& device, const ElementChoice& choice, const Region& region) {
    const Index3 reach = choice.reach();
    if (reach[2] == 0 && reach[1] > 0) {
        return device.gpuSchedule() || choice.grid.has_value();
    }
    return reach[1] * region.size[2] > 4 * reach[2] * region.size[1] && region.size[1] < 16 * reach[1];
}

/// A slice across x has one voxel in each of a CPU's vectors, unless it is turned first.
bool prefersTransposed(const Device& device, const ElementChoice& choice, const Region& region) {
    return !device.gpuSchedule() && region.size[0] <= 2 && region.size[1] >= 8 && choice.reach()[0] >= 2;
}

/// Whether three running minima beat one sweep, which reads the volume once but every cell of each edge.
bool prefersRunning(const Device& device, const ElementChoice& choice, const Region& region) {
    const Index3 reach = choice.reach();
    const bool box = !choice.grid && (choice.shape == Shape::Box || std::ranges::count(reach, 0) >= 2);
    return box && reach[0] + reach[1] + reach[2] > (device.gpuSchedule() ? 24 : 60) && region.size[0] >= 32;
}

/// Whether a distance transform of all of the input is less work than the sweep, should the input be binary.
bool prefersDistances(const Device& device, const ElementChoice& choice, const DeviceVolume& in,
                      const DeviceVolume& out) {
    const auto [x, y, z] = choice.reach();
    const std::int64_t taps = 2 * (x + y + z) + x * y * z / std::max<std::int64_t>({x, y, z, 1});
    const std::int64_t tapsLikeTransform = device.gpuSchedule() ? 250 : 1500 / bytesOf(in.type);
    return !choice.grid && choice.shape == Shape::Ball &&
           taps * out.region.voxelCount() > tapsLikeTransform * in.region.voxelCount();
}

void runBox(const Request& request, const Arithmetic& arithmetic, const Index3& reach, DeviceVolume in,
            const DeviceVolume& out) {
    Region region = in.region;
    for (int axis = 2; axis >= 0; --axis) {
        region = region.slab(axis, out.region.start[axis], out.region.size[axis]);
        if (reach[axis] > 0) {
            const bool last = std::all_of(reach.begin(), reach.begin() + axis, [](std::int64_t r) { return r == 0; });
            // The result's room also serves the first of three passes, when that is no larger.
            const bool borrows = axis == 2 && reach[0] > 0 && reach[1] > 0 && region == out.region;
            const DeviceVolume next = last || borrows ? out : request.device.allocate(out.type, region);
            runningExtreme(request.device, arithmetic, axis, reach[axis], in, next,
                           request.progress.part((2 - axis) / 3.0, (3 - axis) / 3.0));
            in = next;
        }
    }
}

NodePtr extremeNode(const NodePtr& input, const Arguments& arguments, Extreme which) {
    const Border border = arguments.border();
    const Arithmetic arithmetic = Arithmetic::extreme(input->info.type, which, border);
    const bool mirrored = which == Extreme::Maximum && arguments.flag("mirror");
    const ElementChoice choice = elementOf(arguments);
    const auto filter = [=](const Request& request, const DeviceVolume& in, const DeviceVolume& out) {
        Device& device = request.device;
        if (prefersRunning(device, choice, out.region)) {
            runBox(request, arithmetic, choice.reach(), in, out);
        } else if (prefersTransposed(device, choice, out.region)) {
            Sweep sweep = choice.element(mirrored, {1, 2, 0}).sweep();
            sweep.swapsYZ = true;
            runSweepTransposed(device, sweep, arithmetic, in, out, request.progress);
        } else if (!prefersDistances(device, choice, in, out) ||
                   !tryBinaryBall(device, choice.radii, which, border, in, out, request.progress)) {
            const bool swapsYZ = prefersYFirst(device, choice, out.region);
            Sweep sweep = choice.element(mirrored, {0, swapsYZ ? 2 : 1, swapsYZ ? 1 : 2}).sweep();
            sweep.swapsYZ = swapsYZ;
            runSweep(device, sweep, arithmetic, in, out, request.progress);
        }
    };
    Node node = neighbourhoodNode(input, input->info.type, choice.reach(), border.mode, filter);
    node.scratchPerVoxel = 2.0 * static_cast<double>(bytesOf(input->info.type));
    return share(std::move(node));
}

/// `first` minus `second`, saturated.
NodePtr differenceNode(const NodePtr& first, const NodePtr& second, bool secondReachesFurther) {
    Node node{.info = first->info, .inputs = {first, second}};
    // Pulling the input with the wider halo first leaves in the cache what the other needs.
    if (secondReachesFurther) {
        std::ranges::reverse(node.inputs);
    }
    node.info.content = node.info.content == Content::Labels ? Content::Intensity : node.info.content;
    node.run = [secondReachesFurther](const Request& request) {
        const std::array inputs{request.input(0), request.input(1)};
        DeviceVolume out = request.allocate();
        request.device.launchOverRows({ProgramSource("difference.cl").defineVoxel(out.type), "difference"}, out,
                                      request.progress, inputs[secondReachesFurther], inputs[!secondReachesFurther]);
        return out;
    };
    return share(std::move(node));
}

NodePtr eroded(const NodePtr& input, const Arguments& arguments) {
    return extremeNode(input, arguments, Extreme::Minimum);
}

NodePtr dilated(const NodePtr& input, const Arguments& arguments) {
    return extremeNode(input, arguments, Extreme::Maximum);
}

NodePtr opened(const NodePtr& input, const Arguments& arguments) {
    return dilated(eroded(input, arguments), arguments);
}

NodePtr closed(const NodePtr& input, const Arguments& arguments) {
    return eroded(dilated(input, arguments), arguments);
}

Grid elementStencil(const ImageInfo& /*input*/, const Arguments& arguments) {
    const ElementChoice choice = elementOf(arguments);
    const Region& bounds = choice.bounds;
    Grid grid = Grid::zeros(bounds.size);
    const Element element = choice.element();
    for (const Element::Chord& chord : element.chords()) {
        for (int z = chord.first; z <= chord.last; ++z) {
            grid.at(chord.x - bounds.start[0], chord.y - bounds.start[1], z - bounds.start[2]) = 1;
        }
    }
    return grid;
}

}  // namespace

std::vector<Operation> morphologyOperations() {
    const std::vector<Parameter::Condition> builtIn{{"element", {""}}};
    Parameter shape = choiceParameter("shape", "The structuring element.", {"ball", "box", "diamond", "cross"});
    shape.usedWhen = builtIn;
    Parameter mirror = flagParameter(
        "mirror", "Dilation mirrors the element, as SciPy does. Turn it off to match OpenCV and ArrayFire.", true);
    mirror.advanced = true;
    const std::vector<Parameter> parameters = withBorderParameters(
        {shape,
         {.name = "radius",
          .help = "How far the element reaches from its centre.",
          .kind = Parameter::Kind::Length,
          .initial = Length{{1, 1, 1}},
          .limits = {0, radiusLimit},
          .slider = {0, 50},
          .usedWhen = builtIn},
         {.name = "element", .help = "An element of your own: its non-zero cells.", .kind = Parameter::Kind::Grid},
         mirror},
        true);
    const auto declare = [&](const char* name, const char* title, const char* help, decltype(Operation::plan) plan) {
        return Operation{name, title, "Morphology", help, parameters, std::move(plan), elementStencil};
    };
    using Input = const NodePtr&;
    using Args = const Arguments&;
    return {
        declare("erode", "Erode", "The minimum under the element. Bright things shrink.", eroded),
        declare("dilate", "Dilate", "The maximum under the element. Bright things grow.", dilated),
        declare("open", "Open", "Erode, then dilate. Removes bright things smaller than the element.", opened),
        declare("close", "Close", "Dilate, then erode. Fills dark gaps smaller than the element.", closed),
        declare("gradient", "Morphological gradient", "Dilation minus erosion. Outlines edges.",
                [](Input in, Args args) { return differenceNode(dilated(in, args), eroded(in, args), false); }),
        declare("tophat", "Top-hat", "The image minus its opening. Keeps small bright things and removes background.",
                [](Input in, Args args) { return differenceNode(in, opened(in, args), true); }),
        declare("blackhat", "Black-hat", "The closing minus the image. Shows small dark things.",
                [](Input in, Args args) { return differenceNode(closed(in, args), in, false); }),
    };
}

}  // namespace voxlens
