#include "compute/ops/families.h"
#include "compute/ops/per_object.h"

namespace voxlens {
namespace {

constexpr double radiusLimit = 255;

/// `first` minus `second`, saturated.
NodePtr differenceNode(const NodePtr& first, const NodePtr& second) {
    return share({.signature = Signature("difference"),
                  .info = first->info,
                  .inputs = {{first}, {second}},
                  .run = [](const Request& request) {
                      const std::array inputs{request.input(0), request.input(1)};
                      DeviceVolume out = request.allocate();
                      request.device.launchOverRows(
                          {ProgramSource("difference.cl").defineVoxel(out.type), "difference"}, out, request.progress,
                          inputs[0], inputs[1]);
                      return out;
                  }});
}

NodePtr eroded(const NodePtr& input, const Probe& probe) {
    return extremeNode(input, probe, Extreme::Minimum, false);
}

NodePtr dilated(const NodePtr& input, const Probe& probe) {
    return extremeNode(input, probe, Extreme::Maximum, probe.mirrors);
}

NodePtr opened(const NodePtr& input, const Probe& probe) {
    return dilated(eroded(input, probe), probe);
}

NodePtr closed(const NodePtr& input, const Probe& probe) {
    return eroded(dilated(input, probe), probe);
}

Grid elementStencil(const ImageInfo& input, const Arguments& arguments) {
    const Probe probe(input, arguments);
    const Region& bounds = probe.bounds;
    Grid grid = Grid::zeros(bounds.size);
    const Element element = probe.element();
    for (const Element::Chord& chord : element.chords()) {
        for (int z = chord.first; z <= chord.last; ++z) {
            grid.at(chord.x - bounds.start[0], chord.y - bounds.start[1], z - bounds.start[2]) = 1;
        }
    }
    return grid;
}

std::vector<Parameter> morphologyParameters(bool perObject) {
    const std::vector<Parameter::Condition> builtIn{{"element", {""}}};
    Parameter shape = choiceParameter("shape", "The structuring element.", {"ball", "box", "diamond", "cross"});
    shape.usedWhen = builtIn;
    Parameter mirror = flagParameter(
        "mirror", "Dilation mirrors the element, as SciPy does. Turn it off to match OpenCV and ArrayFire.", true);
    mirror.advanced = true;
    mirror.caption = "Mirror element";
    std::vector<Parameter> own{
        shape,
        {.name = "radius",
         .help = "How far the element reaches from its centre.",
         .kind = Parameter::Kind::Length,
         .initial = Length{{1, 1, 1}},
         .limits = {0, radiusLimit},
         .slider = {0, 50},
         .usedWhen = builtIn},
        {.name = "element", .help = "An element of your own: its non-zero cells.", .kind = Parameter::Kind::Grid},
        mirror};
    own.insert(own.end(), perObject ? 1 : 0, perObjectParameter());
    return withBorderParameters(std::move(own), true);
}

struct Morphology {
    const char* name;
    const char* title;
    const char* help;
    std::vector<Synonym> synonyms;
    NodePtr (*plan)(const NodePtr&, const Probe&);
    NodePtr (*perObject)(const NodePtr&, const Probe&) = nullptr;  ///< Those without one take differences.
};

Operation morphologyOperation(const Morphology& step) {
    const auto eachAlone = [step](const Arguments& arguments) {
        return step.perObject != nullptr && arguments.flag("perobject");
    };
    return {.name = step.name,
            .title = step.title,
            .family = "Morphology",
            .help = step.help,
            .synonyms = step.synonyms,
            .parameters = morphologyParameters(step.perObject != nullptr),
            .contentFor = [=](const ImageInfo& input, const Arguments& arguments) -> Treatment {
                const bool keepsValues = step.perObject != nullptr || input.content == Content::Mask;
                return {.takes = eachAlone(arguments) ? Takes::Objects : Takes::Intensity,
                        .gives = keepsValues ? Gives::Same : Gives::Intensity};
            },
            .plan =
                [=](const NodePtr& input, const Arguments& arguments) {
                    const Probe probe(input->info, arguments);
                    const auto onLabels = [&](const NodePtr& labels) { return step.perObject(labels, probe); };
                    return eachAlone(arguments) ? forEachObject(input, arguments, onLabels) : step.plan(input, probe);
                },
            .stencil = elementStencil};
}

}  // namespace

std::vector<Operation> morphologyOperations() {
    return {
        morphologyOperation({.name = "erode",
                             .title = "Erode",
                             .help = "The minimum under the element. Bright things shrink.",
                             .synonyms = {"erosion", "shrink", "minimum filter", "margin"},
                             .plan = eroded,
                             .perObject = erodedEach}),
        morphologyOperation({.name = "dilate",
                             .title = "Dilate",
                             .help = "The maximum under the element. Bright things grow.",
                             .synonyms = {"dilation", "grow", "maximum filter", "expand labels", "margin"},
                             .plan = dilated,
                             .perObject = dilatedEach}),
        morphologyOperation({.name = "open",
                             .title = "Open",
                             .help = "Erode, then dilate. Removes bright things smaller than the element.",
                             .synonyms = {"opening", "remove specks", "remove extrusions"},
                             .plan = opened,
                             .perObject = openedEach}),
        morphologyOperation({.name = "close",
                             .title = "Close",
                             .help = "Dilate, then erode. Fills dark gaps smaller than the element.",
                             .synonyms = {"closing", "bridge gaps", "fill small holes"},
                             .plan = closed,
                             .perObject = closedEach}),
        morphologyOperation(
            {.name = "gradient",
             .title = "Morphological gradient",
             .help = "Dilation minus erosion. Outlines edges.",
             .synonyms = {"outline", "contour", "find boundaries", "hollow"},
             .plan = [](const NodePtr& in,
                        const Probe& probe) { return differenceNode(dilated(in, probe), eroded(in, probe)); }}),
        morphologyOperation(
            {.name = "tophat",
             .title = "Top-hat",
             .help = "The image minus its opening. Keeps small bright things and removes background.",
             .synonyms = {"subtract background", "rolling ball", "remove background", "white top hat",
                          "uneven illumination", "spots"},
             .plan = [](const NodePtr& in, const Probe& probe) { return differenceNode(in, opened(in, probe)); }}),
        morphologyOperation(
            {.name = "blackhat",
             .title = "Black-hat",
             .help = "The closing minus the image. Shows small dark things.",
             .synonyms = {"subtract light background", "black top hat", "bottom hat", "dark spots"},
             .plan = [](const NodePtr& in, const Probe& probe) { return differenceNode(closed(in, probe), in); }}),
    };
}

}  // namespace voxlens
