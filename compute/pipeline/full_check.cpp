#include "compute/pipeline/full_check.h"

#include <cmath>

#include "compute/image/text.h"
#include "compute/pipeline/engine.h"

namespace voxlens {
namespace {

constexpr Index3 checkSize{75, 31, 29};

/// Gives a voxel from its offset to the centre.
using Picture = std::function<double(double x, double y, double z)>;

struct KnownCase {
    std::string step;
    Picture input;
    Picture result;
    double tolerance = 0;
};

Volume drawn(VoxelType type, const Picture& picture) {
    std::vector<double> values;
    for (const Region& voxel : tilesOf(Region::whole(checkSize), {1, 1, 1})) {
        const auto [x, y, z] = pointOf(voxel.relativeTo({checkSize[0] / 2, checkSize[1] / 2, checkSize[2] / 2}).start);
        values.push_back(picture(x, y, z));
    }
    return Volume::of(type, checkSize, values);
}

Picture ballOf(double radius) {
    return [=](double x, double y, double z) { return x * x + y * y + z * z <= radius * radius ? 100 : 0; };
}

Picture boxOf(double reach, double value = 100) {
    return [=](double x, double y, double z) {
        return std::max({std::abs(x), std::abs(y), std::abs(z)}) <= reach ? value : 0;
    };
}

std::vector<KnownCase> knownCases() {
    const Picture ramp = [](double x, double, double) { return x + 40; };
    const Picture level = [](double, double, double) { return 100; };
    const Picture stripes = [](double x, double, double) { return std::fmod(x + 37, 3) == 0; };
    const Picture twoBoxes = [](double x, double y, double z) { return boxOf(4)(std::abs(x) - 15, y, z); };
    const Picture rightBox = [](double x, double y, double z) { return boxOf(4)(x - 15, y, z); };
    const Picture twoLabels = [=](double x, double y, double z) {
        return (twoBoxes(x, y, z) + rightBox(x, y, z)) / 100;
    };
    return {
        {"dilate:radius=7", ballOf(0), ballOf(7)},
        {"erode:shape=box,radius=9", boxOf(11), boxOf(2)},
        {"median:radius=1,border=replicate", ramp, ramp},
        {"median:radius=2,border=replicate", ramp, ramp},
        {"median:radius=6,border=replicate", ramp, ramp},
        {"convolve:preset=mean,divisor=auto", level, level, 1e-3},
        {"gaussian:sigma=1.5", level, level, 1e-3},
        {"gaussian:sigma=6", level, level, 1e-3},
        {"nlmeans:strength=5", level, level, 1e-3},
        {"threshold", ballOf(9), [](double x, double y, double z) { return ballOf(9)(x, y, z) / 100; }},
        {"threshold:above=0", ballOf(9), [](double x, double y, double z) { return ballOf(9)(x, y, z) / 100; }},
        {"label", stripes, [=](double x, double y, double z) { return stripes(x, y, z) * ((x + 37) / 3 + 1); }},
        {"fillholes", [](double x, double y, double z) { return boxOf(8)(x, y, z) - boxOf(5)(x, y, z); }, boxOf(8, 1)},
        {"distance", [](double x, double y, double z) { return 100 - ballOf(0)(x, y, z); },
         [](double x, double y, double z) { return std::hypot(x, y, z); }, 1e-4},
        {"watershed", twoBoxes, twoLabels},
        {"deconvolve:iterations=2", level, level, 0.5},
        {"vesselness:contrast=9", level, boxOf(0, 0), 1e-4},
        {"thickness", ballOf(0), boxOf(0, 2), 1e-4},
        {"skeleton", boxOf(0), boxOf(0, 1)},
        {"selectobjects:by=centroid_x,above=37", twoLabels,
         [=](double x, double y, double z) { return rightBox(x, y, z) / 50; }},
        {"flip:axis=x", ramp, [=](double x, double y, double z) { return ramp(-x, y, z); }},
    };
}

std::string faultIn(Engine& engine, const KnownCase& known, VoxelType type) {
    const Pipeline pipeline(makeImage(drawn(type, known.input)), {Step::parse(known.step)});
    const Volume found = engine.compute(pipeline, {}, pipeline.info().region());
    const Volume expected = drawn(VoxelType::Float64, known.result);
    double sum = 0;
    for (std::int64_t index = 0; index < expected.voxelCount(); ++index) {
        if (!(std::abs(found.at(index) - expected.at(index)) <= known.tolerance)) {
            return "voxel " + std::to_string(index) + " is " + formatNumber(found.at(index)) + ", not " +
                   formatNumber(expected.at(index));
        }
        sum += found.at(index);
    }
    const double mean = sum / static_cast<double>(found.voxelCount());
    const double reported = engine.statistics(pipeline, {}).mean;
    return std::abs(reported - mean) <= 1e-4 ? ""
                                             : "the mean is " + formatNumber(reported) + ", not " + formatNumber(mean);
}

}  // namespace

void fullCheck(const DeviceInfo& device, const std::function<void(const std::string&, const std::string&)>& told) {
    std::string remedy;  // A right result that took one is a fault too. No case needs float64.
    Engine engine({std::to_string(device.index), 0, [&](const std::string& message) { remedy = message; }});
    for (const KnownCase& known : knownCases()) {
        for (const VoxelType type : {VoxelType::UInt8, VoxelType::Int16, VoxelType::Float32}) {
            std::string fault;
            try {
                fault = faultIn(engine, known, type);
            } catch (const Error& error) {
                fault = error.what();
            }
            told(known.step + " on " + std::string(nameOf(type)), fault.empty() ? remedy : fault);
            remedy.clear();
        }
    }
}

}  // namespace voxlens
