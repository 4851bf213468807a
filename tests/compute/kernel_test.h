#pragma once

#include <gmock/gmock.h>

#include <random>

#include "compute/device/device.h"
#include "compute/image/text.h"
#include "compute/pipeline/engine.h"
#include "tests/compute/reference.h"

namespace voxlens {

/// The ways in which a filter can run. Each runs on the device that VOXLENS_TEST_DEVICE names, by default the best.
enum class Path { Cpu, Gpu, GpuSpecialised };

DeviceOverrides overridesFor(Path path);
bool takesCpuSchedule();
EngineOptions testOptions(std::int64_t memoryBytes = 0);

/// Seeded random inputs, and an engine. VOXLENS_TEST_SEED gives other inputs.
class RandomCases {
protected:
    RandomCases();

    std::int64_t between(std::int64_t low, std::int64_t high) {
        return std::uniform_int_distribution(low, high)(random);
    }

    template <class List>
    auto oneOf(const List& list) {
        return list[between(0, std::ssize(list) - 1)];
    }

    std::string oneOf(std::initializer_list<const char*> list) { return oneOf(std::vector(list)); }

    /// Odd sizes, sometimes flat and sometimes narrower than a vector. Small under Oclgrind.
    Index3 anySize();
    Volume anyVolume(VoxelType type, const Index3& size);
    Volume withNaNs(const Volume& volume, int percent);

    /// 0 and 1, in lumps of about `lump` voxels across.
    Volume anyMask(const Index3& size, int percent, std::int64_t lump = 1);
    Region anyRegion(const Index3& size);
    reference::Edge anyEdge(bool canIgnore = false);

    std::mt19937_64 random;
};

/// A test that runs once for each Path.
class KernelTest : public testing::TestWithParam<Path>, protected RandomCases {
protected:
    KernelTest() : engine(testOptions(), overridesFor(GetParam())) {}

    void SetUp() override {
        if (GetParam() == Path::Cpu && !takesCpuSchedule()) {
            GTEST_SKIP() << "The CPU schedule needs vectors that a GPU's compiler does not have.";
        }
        if (const DeviceInfo& device = engine.device(); GetParam() != Path::Cpu && device.driver.starts_with("6.0") &&
                                                        device.platform == "Portable Computing Language") {
            GTEST_SKIP() << "PoCL 6.0 aborts on some of these programs, which only a GPU is otherwise given.";
        }
    }

    /// Fewer where each case compiles a program of its own, or runs in an interpreter.
    static int rounds(int usual);

    /// Also checks that a random region, computed alone, is that part of the whole.
    Volume run(const Volume& input, const std::string& step, const Geometry& geometry = {});

    Engine engine;
};

Pipeline pipelineOf(const ImagePtr& input, const std::vector<std::string>& steps);
Volume computeAll(Engine& engine, const ImagePtr& input, const std::vector<std::string>& steps, Frame frame = {});
std::string settingsOf(const reference::Edge& edge);
std::string nameOfPath(const testing::TestParamInfo<Path>& info);

/// Equal in size, type and, within `tolerance`, every voxel. NaN equals NaN.
testing::AssertionResult sameVoxels(const Volume& found, const Volume& expected, double tolerance = 0);

/// Matches a function that throws an Error whose message contains `words`.
inline auto failsSaying(const std::string& words) {
    return testing::ThrowsMessage<Error>(testing::HasSubstr(words));
}

}  // namespace voxlens

#define ON_EVERY_PATH(suite) \
    INSTANTIATE_TEST_SUITE_P(On, suite, testing::Values(Path::Cpu, Path::Gpu, Path::GpuSpecialised), nameOfPath)
#define ON_BOTH_SCHEDULES(suite) INSTANTIATE_TEST_SUITE_P(On, suite, testing::Values(Path::Cpu, Path::Gpu), nameOfPath)
