// What the engine does when a driver fails, or lacks something.

#include "compute/pipeline/evaluator.h"
#include "compute/pipeline/full_check.h"
#include "tests/compute/kernel_test.h"

#ifdef __linux__
#include <dlfcn.h>

#include "compute/device/opencl.h"

namespace {

/// Stands between the engine and the driver, for the faults that only broken hardware has.
struct Saboteur {
    int refusedLaunches = 0;
    int resets = 0;
    std::vector<cl::CommandQueue> dead;  ///< Held, so that no new queue gets the same address.
} saboteur;

bool isDead(cl_command_queue queue) {
    return std::ranges::any_of(saboteur.dead, [&](const cl::CommandQueue& each) { return each() == queue; });
}

template <class Function>
Function* driversOwn(Function* /*ours*/, const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
// After a watchdog's reset, NVIDIA's driver answers every call on the old queue with CL_OUT_OF_RESOURCES.
extern "C" cl_int clFinish(cl_command_queue queue) {
    const cl_int status = driversOwn(clFinish, "clFinish")(queue);
    return isDead(queue) ? CL_OUT_OF_RESOURCES : status;
}

extern "C" cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t* offset,
                                         const size_t* items, const size_t* group, cl_uint waitCount,
                                         const cl_event* waits, cl_event* event) {
    if (saboteur.resets > 0 && !isDead(queue)) {
        --saboteur.resets;
        saboteur.dead.emplace_back(queue, true);
    }
    if (isDead(queue) || (saboteur.refusedLaunches > 0 && saboteur.refusedLaunches-- > 0)) {
        return CL_OUT_OF_RESOURCES;
    }
    return driversOwn(clEnqueueNDRangeKernel, "clEnqueueNDRangeKernel")(queue, kernel, axes, offset, items, group,
                                                                        waitCount, waits, event);
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
#endif

namespace voxlens {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// An engine that takes its device for a GPU, and so has the CPU to fall back on.
class DriverFaults : public testing::Test, protected RandomCases {
protected:
    Engine engineWith(DeviceOverrides overrides = {}) {
        EngineOptions options = testOptions();
        options.notify = [this](const std::string& message) { notices.push_back(message); };
        overrides.gpuSchedule = true;
        return {options, overrides};
    }

    /// What the engine's own device throws at `misstep`, after which the work has to end on another.
    DeviceError::Kind kindOf(Engine& engine, const std::function<void(Device&)>& misstep) {
        std::optional<DeviceError::Kind> kind;
        const Device* own = &engine.evaluator().device();
        engine.inspect(
            [&](Upstream& upstream, const Progress&) {
                try {
                    &upstream.device() == own ? misstep(upstream.device()) : void();
                } catch (const DeviceError& error) {
                    kind = error.kind();
                    throw;
                }
            },
            {});
        EXPECT_EQ(&engine.evaluator().device(), own) << "It was not lost, and so keeps its programs and results.";
        return kind.value_or(DeviceError::Kind::OutOfMemory);
    }

    std::vector<std::string> notices;
};

TEST_F(DriverFaults, AFailedBuild_SendsThatWorkToTheCpu_AndSaysSoOnce) {
    Engine engine = engineWith();
    const auto withoutItsDefines = [](Device& device) {
        device.launch(ProgramSource("threshold.cl"), "threshold", {});
    };
    EXPECT_EQ(kindOf(engine, withoutItsDefines), DeviceError::Kind::Unable);
    EXPECT_EQ(kindOf(engine, withoutItsDefines), DeviceError::Kind::Unable);
    EXPECT_THAT(notices, ElementsAre(HasSubstr("cannot compile threshold.cl; such work goes to")));
}

TEST_F(DriverFaults, ARefusedLaunch_IsNoLoss) {
    Engine engine = engineWith();
    const auto tooLargeAGroup = [](Device& device) {
        device.launch(ProgramSource("known_answers.cl"), "answer", {.groupSize = {2 * device.largestGroup(), 1, 1}},
                      device.flag(), Layout());
    };
    EXPECT_EQ(kindOf(engine, tooLargeAGroup), DeviceError::Kind::Failed);
    EXPECT_THAT(notices, ElementsAre(HasSubstr("such work goes to")));
}

TEST_F(DriverFaults, TooLargeABuffer_IsAShortageOfMemory) {
    Engine engine = engineWith();
    const auto tooLarge = [](Upstream& upstream, const Progress&) {
        upstream.device().read<char>(upstream.device().allocate(std::int64_t{1} << 50), 1);
    };
    EXPECT_THAT([&] { engine.inspect(tooLarge, {}); }, failsSaying("--memory"));
    EXPECT_THAT(notices, ElementsAre(HasSubstr("smaller tiles")));
}

#ifdef __linux__
TEST_F(DriverFaults, OutOfResources_IsAShortageWhileTheDeviceResponds_AndElseALoss) {
    const Volume input = anyVolume(VoxelType::UInt16, {40, 30, 20});
    Engine engine = engineWith();
    const Volume expected = computeAll(engine, makeImage(input), {"erode"});
    const auto noticesOf = [&](const Saboteur& faults) {
        notices.clear();
        saboteur = faults;
        EXPECT_TRUE(sameVoxels(computeAll(engine, makeImage(input), {"erode"}), expected));
        return notices;
    };
    chooseDevice("cpu");  // Its check must not meet the faults.
    EXPECT_THAT(noticesOf({1, 0, {}}), ElementsAre(HasSubstr("smaller tiles")));
    EXPECT_THAT(noticesOf({3, 0, {}}), testing::Contains(HasSubstr("ran out of resources (OpenCL error -5")));
    EXPECT_THAT(noticesOf({0, 1, {}}), ElementsAre(HasSubstr("set up again")));
    saboteur.resets = 99;
    EXPECT_THAT([&] { computeAll(engine, makeImage(input), {"erode"}); }, failsSaying("error -5"));
    EXPECT_THAT(notices.back(), HasSubstr(chooseDevice(testOptions().device).gpu ? "with the CPU" : "set up again"));
    saboteur = {};
}
#endif

TEST_F(DriverFaults, WithoutFp64_WideVoxelsLoseNothing) {
    Engine limited = engineWith({.withoutFp64 = true});
    Engine full({"cpu"});
    for (const VoxelType type : {VoxelType::UInt32, VoxelType::Int32, VoxelType::Float64}) {
        // Far from 0, so that float32 cannot tell neighbours apart.
        const Volume input = reference::tabulate(
            type, {21, 12, 6}, [&](const Index3&) { return 2e9 + 1.0 * static_cast<double>(between(0, 90)); });
        const std::string same = ",type=" + std::string(nameOf(type));
        for (const std::string& step : std::vector<std::string>{"erode",
                                                                "median",
                                                                "gradient",
                                                                "tophat",
                                                                "invert",
                                                                "flip",
                                                                "bin",
                                                                "project:mode=max",
                                                                "project:mode=min",
                                                                "resample:spacing=0.7",
                                                                "rotate:angle=20",
                                                                "threshold",
                                                                "threshold:method=li",
                                                                "phases",
                                                                "localthreshold:radius=2",
                                                                "localthreshold:radius=2,method=niblack",
                                                                "rescale",
                                                                "hmaxima:height=20",
                                                                "mask:with=input,outside=2000000001,invert=true",
                                                                "convert:type=uint32",
                                                                "gaussian:sigma=1" + same,
                                                                "arithmetic:op=subtract,number=7" + same,
                                                                "arithmetic:op=subtract,number=2e9",
                                                                "convolve:divisor=9.1" + same,
                                                                "laplacian:ksize=1" + same}) {
            EXPECT_TRUE(sameVoxels(computeAll(limited, makeImage(input), {step}),
                                   computeAll(full, makeImage(input), {step}), 1e-4))
                << step << " on " << nameOf(type);
        }
        const Pipeline labelled = pipelineOf(makeImage(input), {"threshold:above=2000000060"});
        const auto figuresOf = [&](Engine& engine) {
            const Statistics whole = engine.statistics(labelled.upTo(0), {});
            return std::tuple(whole.mean, whole.deviation, whole.histogram.counts,
                              engine.objects(labelled, {}, labelled.upTo(0).result())["mean"]);
        };
        EXPECT_EQ(figuresOf(limited), figuresOf(full)) << nameOf(type);
    }
    EXPECT_THAT(notices, ElementsAre(HasSubstr("float64")));
}

TEST_F(DriverFaults, WithoutFp64_LabelsAndNarrowVoxelsStayOnTheDevice) {
    Engine limited = engineWith({.withoutFp64 = true});
    const ImagePtr input = makeImage(anyVolume(VoxelType::UInt16, {300, 200, 40}));
    const Pipeline pipeline = pipelineOf(input, {"gaussian", "open", "threshold", "label", "flip", "mask:with=step3"});
    EXPECT_GT(limited.objects(pipeline, {}, pipeline.upTo(0).result()).rowCount(), 0);
    EXPECT_GT(limited.statistics(pipeline, {}).max, 0);
    const Statistics exact = Engine({"cpu"}).statistics(pipeline.upTo(0), {});
    EXPECT_NEAR(limited.statistics(pipeline.upTo(0), {}).deviation, exact.deviation, 1e-6 * exact.deviation);
    EXPECT_THAT(notices, testing::IsEmpty());
}

TEST_F(DriverFaults, WithoutFp64_MeansOfIntegersAndNearestVoxels_AreExactOnTheDevice) {
    Engine limited = engineWith({.withoutFp64 = true});
    Engine full({"cpu"});
    for (const auto& [size, step] :
         std::vector<std::pair<Index3, std::string>>{{{5, 3, 4000}, "project:mode=mean"},
                                                     {{31, 13, 7}, "bin:factor=3x2x1"},
                                                     {{30000, 2, 1}, "resample:spacing=0.7x1x1,interpolation=nearest"},
                                                     {{900, 700, 1}, "rotate:angle=17,interpolation=nearest"}}) {
        const Volume input = anyVolume(VoxelType::Int16, size);
        EXPECT_TRUE(
            sameVoxels(computeAll(limited, makeImage(input), {step}), computeAll(full, makeImage(input), {step}), 2e-4))
            << step;
    }
    EXPECT_THAT(notices, testing::IsEmpty());
}

TEST(DeviceChecks, TheDevice_PassesBoth) {
    const DeviceInfo device = chooseDevice(testOptions().device);
    EXPECT_EQ(quickCheck(device), "");
    fullCheck(device, [](const std::string& name, const std::string& fault) { EXPECT_EQ(fault, "") << name; });
}

}  // namespace
}  // namespace voxlens
