#include <numeric>

#include "compute/ops/correlation.h"
#include "compute/ops/families.h"

namespace voxlens {
namespace {

enum class Preset { Mean, Sharpen, SobelX, SobelY, SobelZ, Emboss };

double presetWeight(Preset preset, const Index3& offset, int activeAxes) {
    const auto [x, y, z] = offset;
    const std::int64_t steps = std::abs(x) + std::abs(y) + std::abs(z);
    const auto sobel = [](std::int64_t along, std::int64_t a, std::int64_t b) {
        return static_cast<double>(along * (2 - std::abs(a)) * (2 - std::abs(b)));
    };
    switch (preset) {
        case Preset::Sharpen:
            return steps == 0 ? 1 + 2 * activeAxes : steps == 1 ? -1 : 0;
        case Preset::SobelX:
        case Preset::SobelY:
        case Preset::SobelZ: {
            const int axis = static_cast<int>(preset) - static_cast<int>(Preset::SobelX);
            // The smoothing of an axis without extent is a single weight of 1, not the middle one of 1 2 1.
            return sobel(offset[axis], offset[(axis + 1) % 3], offset[(axis + 2) % 3]) / (1 << (3 - activeAxes));
        }
        case Preset::Emboss:
            return z != 0 ? 0 : steps == 0 ? 1 : static_cast<double>(x + y);
        case Preset::Mean:
            break;
    }
    return 1;
}

Grid presetGrid(const Arguments& arguments) {
    const auto preset = arguments.choice<Preset>("preset");
    const std::array<bool, 3> axes = arguments.axes();
    const int sobelAxis = static_cast<int>(preset) - static_cast<int>(Preset::SobelX);
    if (sobelAxis >= 0 && sobelAxis < 3 && !axes.at(sobelAxis)) {
        throw Error("preset " + arguments.word("preset") + " needs an image with extent along that axis");
    }
    const Region offsets = Region::whole({1, 1, 1}).grown({axes[0], axes[1], axes[2]});
    Grid grid = Grid::zeros(offsets.size);
    std::ranges::transform(tilesOf(offsets, {1, 1, 1}), grid.cells.begin(), [&](const Region& cell) {
        return presetWeight(preset, cell.start, static_cast<int>(std::ranges::count(axes, true)));
    });
    return grid;
}

Grid weightsOf(const Arguments& arguments) {
    const Grid* grid = arguments.find<Grid>("kernel");
    return grid != nullptr ? *grid : presetGrid(arguments);
}

bool takesMean(const Arguments& arguments) {
    return arguments.find<Grid>("kernel") == nullptr && arguments.choice<Preset>("preset") == Preset::Mean;
}

double divisorOf(const Arguments& arguments, const Grid& weights) {
    const double sum = std::accumulate(weights.cells.begin(), weights.cells.end(), 0.0);
    const double* given = arguments.find<double>("divisor");
    if (given == nullptr) {
        const auto largest = std::abs(std::ranges::max(weights.cells, {}, [](double w) { return std::abs(w); }));
        return std::abs(sum) <= 1e-6 * largest ? 1 : sum;
    }
    if (*given == 0) {
        throw Error("divisor is 0; give another number, or auto");
    }
    return takesMean(arguments) ? *given * sum : *given;
}

/// The mean divides by the number of its weights, which a kernel of the user's own has to be told.
NamedValues divisorOfOwnKernel(const Arguments& arguments) {
    const double* given = arguments.find<double>("divisor");
    if (!takesMean(arguments) || given == nullptr) {
        return {};
    }
    return {{"divisor", *given == 1 ? Value("auto") : Value(divisorOf(arguments, weightsOf(arguments)))}};
}

/// The weights as a correlation with odd sides. Along an axis that the step leaves alone, all meet the same voxel.
LinearKernel centredKernel(const Grid& weights, const Arguments& arguments, bool flipped) {
    Index3 size{};
    for (int axis = 0; axis < 3; ++axis) {
        size[axis] = arguments.axes()[axis] ? weights.size[axis] | 1 : 1;
    }
    Grid centred{size, std::vector<double>(productOf(size))};
    for (std::int64_t cell = 0; cell < std::ssize(weights.cells); ++cell) {
        Index3 at{cell % weights.size[0], cell / weights.size[0] % weights.size[1],
                  cell / weights.size[0] / weights.size[1]};
        for (int axis = 0; axis < 3; ++axis) {
            at[axis] = size[axis] == 1 ? 0 : flipped ? size[axis] - 1 - at[axis] : at[axis];
        }
        centred.at(at[0], at[1], at[2]) += weights.cells[cell];
    }
    // A product that was saved as float32 is only a product to within that rounding, which a float32 sum has anyway.
    return {size, centred.cells, floatHolding(arguments.resultType()) == VoxelType::Float32 ? 2e-7 : 1e-15};
}

Operation kernelOperation(const char* name, const char* title, const char* help, std::vector<Synonym> synonyms,
                          bool flipped) {
    Parameter preset = choiceParameter("preset", "A built-in kernel, three voxels wide.",
                                       {"mean", "sharpen", "sobel-x", "sobel-y", "sobel-z", "emboss"});
    preset.choiceCaptions = {"mean", "sharpen", "Sobel x", "Sobel y", "Sobel z", "emboss"};
    preset.usedWhen = {{"kernel", {""}}};
    Parameter round = choiceParameter("round", "How an integer result is rounded: half to even, or towards zero.",
                                      {"nearest", "trunc"});
    round.advanced = true;
    round.caption = "Rounding";
    round.choiceCaptions = {"to nearest", "towards zero"};
    return {.name = name,
            .title = title,
            .family = "Filters",
            .help = help,
            .synonyms = std::move(synonyms),
            .parameters =
                withBorderParameters({preset,
                                      {.name = "kernel", .help = "Weights of your own.", .kind = Parameter::Kind::Grid},
                                      {.name = "divisor",
                                       .help = "Divides the sum. Auto is the sum of the weights, or 1 when that is 0.",
                                       .initial = 1.0,
                                       .limits = anyNumber,
                                       .slider = {1, 256},
                                       .choices = {"auto"},
                                       .caption = "Divide by",
                                       .choiceCaptions = {"the weights' sum"}},
                                      deltaParameter(),
                                      typeParameter(),
                                      round}),
            .content = {.takes = Takes::Intensity, .gives = Gives::Intensity},
            .plan =
                [flipped](const NodePtr& input, const Arguments& arguments) {
                    const Grid weights = weightsOf(arguments);
                    const Finish finish{.type = arguments.resultType(),
                                        .divisor = divisorOf(arguments, weights),
                                        .delta = arguments.number("delta"),
                                        .truncates = arguments.word("round") == "trunc"};
                    return correlationNode(input, centredKernel(weights, arguments, flipped), finish,
                                           arguments.border());
                },
            .stencil = [](const ImageInfo& /*input*/, const Arguments& arguments) { return weightsOf(arguments); },
            .find =
                [](const Request& /*request*/, const Arguments& arguments) {
                    return Findings{{"divisor", divisorOf(arguments, weightsOf(arguments))}};
                },
            .besideOwnStencil = divisorOfOwnKernel};
}

}  // namespace

std::vector<Operation> convolutionOperations() {
    return {kernelOperation("convolve", "Convolve", "The sum of w(b) f(p - b), over the divisor, plus delta.",
                            {"custom kernel",
                             "mean filter",
                             "box blur",
                             "average",
                             {"emboss", {{"preset", "emboss"}}},
                             {"sobel", {{"preset", "sobel-x"}}},
                             {"sharpen", {{"preset", "sharpen"}}}},
                            true),
            kernelOperation("correlate", "Correlate", "The sum of w(b) f(p + b), over the divisor, plus delta.",
                            {"custom kernel", "filter2D", "cross-correlation"}, false)};
}

}  // namespace voxlens
