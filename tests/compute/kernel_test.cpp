#include "tests/compute/kernel_test.h"

#include <cmath>
#include <cstdlib>

namespace voxlens {
namespace {

std::string setting(const char* variable) {
    const char* value = std::getenv(variable);
    return value == nullptr ? "" : value;
}

bool underOclgrind() {
    static const bool simulated = chooseDevice(testOptions().device).platform == "Oclgrind";
    return simulated;
}

}  // namespace

DeviceOverrides overridesFor(Path path) {
    // Launches are cut small, so that even these volumes take several.
    return {
        .gpuSchedule = path != Path::Cpu, .alwaysSpecialise = path == Path::GpuSpecialised, .workPerLaunch = 4'000'000};
}

bool takesCpuSchedule() {
    static const bool takes = underOclgrind() || !Device(chooseDevice(testOptions().device)).gpuSchedule();
    return takes;
}

EngineOptions testOptions(std::int64_t memoryBytes) {
    return {setting("VOXLENS_TEST_DEVICE"), memoryBytes};
}

RandomCases::RandomCases()
    : random(std::hash<std::string>{}(testing::UnitTest::GetInstance()->current_test_info()->name() +
                                      setting("VOXLENS_TEST_SEED"))) {}

Index3 RandomCases::anySize() {
    if (underOclgrind()) {
        return {between(2, 40), between(2, 6), between(1, 4)};
    }
    const bool flat = between(0, 3) == 0;
    return {between(0, 4) == 0 ? between(2, 9) : between(10, flat ? 700 : 150), between(2, flat ? 40 : 17),
            flat ? 1 : between(2, 11)};
}

Volume RandomCases::anyVolume(VoxelType type, const Index3& size) {
    std::normal_distribution<double> normal(0, 100);
    return reference::tabulate(type, size, [&](const Index3&) {
        return isFloat(type) ? normal(random)
                             : static_cast<double>(between(static_cast<std::int64_t>(lowestOf(type)),
                                                           static_cast<std::int64_t>(highestOf(type))));
    });
}

Volume RandomCases::withNaNs(const Volume& volume, int percent) {
    return reference::tabulate(volume.type(), volume.size(), [&](const Index3& at) {
        return isFloat(volume.type()) && between(0, 99) < percent ? NAN : volume.at(at);
    });
}

Volume RandomCases::anyMask(const Index3& size, int percent, std::int64_t lump) {
    const Volume coarse =
        reference::tabulate(VoxelType::UInt8, size, [&](const Index3&) { return between(0, 99) < percent; });
    return reference::tabulate(VoxelType::UInt8, size, [&](const Index3& at) {
        return coarse.at({at[0] / lump, (at[1] + at[0] / 3 % lump) / lump, at[2] / lump});
    });
}

Region RandomCases::anyRegion(const Index3& size) {
    Region region;
    const std::int64_t thin = between(0, 5);
    for (int axis = 0; axis < 3; ++axis) {
        const std::int64_t start = between(0, size[axis] - 1);
        region = region.slab(axis, start, axis == thin ? 1 : between(1, size[axis] - start));
    }
    return region;
}

reference::Edge RandomCases::anyEdge(bool canIgnore) {
    const std::string mode =
        oneOf({"constant", "replicate", "reflect", "reflect101", "wrap", canIgnore ? "ignore" : "wrap"});
    return {mode, mode == "constant" ? static_cast<double>(between(-3, 100)) : 0};
}

int KernelTest::rounds(int usual) {
    const bool slowCompiler = GetParam() == Path::GpuSpecialised && !chooseDevice(testOptions().device).gpu;
    return underOclgrind() || slowCompiler ? 1 : GetParam() == Path::GpuSpecialised ? (usual + 3) / 4 : usual;
}

Volume KernelTest::run(const Volume& input, const std::string& step, const Geometry& geometry) {
    // Each is a new image, so that neither is served from the cache.
    Volume whole = computeAll(engine, makeImage(input, geometry), {step});
    const Region region = anyRegion(whole.size());
    EXPECT_TRUE(
        sameVoxels(engine.compute(pipelineOf(makeImage(input, geometry), {step}), {}, region), whole.cropped(region)))
        << step << " on " << formatSize(region.size) << " at " << formatSize(region.start);
    return whole;
}

Pipeline pipelineOf(const ImagePtr& input, const std::vector<std::string>& steps) {
    std::vector<Step> parsed;
    std::ranges::transform(steps, std::back_inserter(parsed),
                           [](const std::string& text) { return Step::parse(text); });
    return {input, parsed};
}

Volume computeAll(Engine& engine, const ImagePtr& input, const std::vector<std::string>& steps, Frame frame) {
    const Pipeline pipeline = pipelineOf(input, steps);
    return engine.compute(pipeline, frame, pipeline.info().region());
}

std::string settingsOf(const reference::Edge& edge) {
    return "border=" + edge.mode + ",value=" + formatNumber(edge.value);
}

std::string nameOfPath(const testing::TestParamInfo<Path>& info) {
    return std::array{"Cpu", "Gpu", "GpuSpecialised"}.at(static_cast<std::size_t>(info.param));
}

testing::AssertionResult sameVoxels(const Volume& found, const Volume& expected, double tolerance) {
    if (found.size() != expected.size() || found.type() != expected.type()) {
        return testing::AssertionFailure() << formatSize(found.size()) << " " << nameOf(found.type()) << ", expected "
                                           << formatSize(expected.size()) << " " << nameOf(expected.type());
    }
    for (std::int64_t index = 0; index < found.voxelCount(); ++index) {
        const double a = found.at(index);
        const double b = expected.at(index);
        if (a != b && !(std::isnan(a) && std::isnan(b)) && !(std::abs(a - b) <= tolerance)) {
            const Index3& size = found.size();
            return testing::AssertionFailure()
                   << formatNumber(a) << ", expected " << formatNumber(b) << " at "
                   << formatSize({index % size[0], index / size[0] % size[1], index / size[0] / size[1]}) << " of "
                   << formatSize(size) << " " << nameOf(found.type());
        }
    }
    return testing::AssertionSuccess();
}

}  // namespace voxlens
