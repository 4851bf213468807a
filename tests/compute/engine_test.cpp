#include <atomic>
#include <cmath>
#include <future>
#include <numbers>

#include "compute/pipeline/evaluator.h"
#include "compute/pipeline/worker.h"
#include "tests/compute/kernel_test.h"

namespace voxlens {
namespace {

/// An image that is not in memory, and notes what is read of it.
class WatchedImage final : public ImageSource {
public:
    explicit WatchedImage(Volume volume, const Index3& chunk = {1, 1, 1})
        : ImageSource({.size = volume.size(), .type = volume.type(), .chunk = chunk}), volume_(std::move(volume)) {}

    Volume read(Frame /*frame*/, const Region& region, const Progress& /*progress*/) const override {
        const std::scoped_lock lock(mutex_);
        reads.push_back(region);
        readsHere += std::this_thread::get_id() == owner_ ? 1 : 0;
        if (region.contains(damaged)) {
            throw Error("damaged");
        }
        if (region.voxelCount() > largestRead) {
            throw DeviceError(DeviceError::Kind::OutOfMemory, "no room", "");
        }

        return volume_.cropped(region);
    }

    bool readsConcurrently() const override { return concurrent; }

    bool concurrent = false;
    Index3 damaged{-1, -1, -1};
    mutable std::vector<Region> reads;
    mutable int readsHere = 0;  ///< On the thread that made the image.

    std::int64_t largestRead = std::numeric_limits<std::int64_t>::max();

private:
    Volume volume_;
    std::thread::id owner_ = std::this_thread::get_id();
    mutable std::mutex mutex_;
};

class Engines : public KernelTest {};

ON_BOTH_SCHEDULES(Engines);

TEST_P(Engines, Tiles_GiveTheSameBits_WithinTheBudget_ForEveryBorder) {
    constexpr std::int64_t budget = 1 << 20;
    Engine small(testOptions(budget), overridesFor(GetParam()));
    const auto input = std::make_shared<WatchedImage>(anyVolume(VoxelType::UInt16, {97, 83, 61}));
    for (const std::string border : {"constant", "replicate", "reflect", "reflect101", "wrap"}) {
        const std::vector<std::string> steps{"tophat:radius=2x2x1,border=" + border,
                                             "gaussian:sigma=0.8,border=" + border};
        input->reads.clear();
        const Volume tiled = computeAll(small, input, steps);
        EXPECT_GT(input->reads.size(), 7);
        EXPECT_TRUE(sameVoxels(tiled, computeAll(engine, input, steps))) << border;
    }
    // The sweep's scratch has a floor, which only a budget this small notices.
    EXPECT_LE(small.evaluator().device().takePeakBytes(),
              budget + (GetParam() == Path::Cpu ? engine.device().computeUnits << 17 : 4 << 20));
}

TEST_P(Engines, TheNextTileAndTheNextBlock_AreReadOnAnotherThread_OnlyOnce) {
    Engine small(testOptions(1 << 20), overridesFor(GetParam()));
    const Volume volume = anyVolume(VoxelType::UInt16, {97, 83, 61});
    const auto input = std::make_shared<WatchedImage>(volume);
    input->concurrent = true;
    for (const std::string border : {"reflect", "wrap"}) {
        const std::vector<std::string> steps{"tophat:radius=2x2x1,border=" + border};
        const Volume expected = computeAll(engine, makeImage(volume), steps);
        EXPECT_TRUE(sameVoxels(computeAll(small, makeImage(volume), steps), expected)) << border;
        EXPECT_TRUE(sameVoxels(computeAll(small, input, steps), expected)) << border;
    }

    input->reads.clear();
    input->readsHere = 0;
    const ImagePtr result = small.imageOf(pipelineOf(input, {"erode"}));
    const Volume expected = computeAll(engine, makeImage(volume), {"erode"});
    const std::vector<Region> blocks = tilesOf(input->info().region(), {97, 83, 31});
    result->expect({{}, blocks[1]});
    for (const Region& block : blocks) {
        EXPECT_TRUE(sameVoxels(result->read({}, block), expected.cropped(block)));
    }
    EXPECT_GT(input->reads.size(), 2);
    EXPECT_EQ(input->readsHere, 1);
}

TEST_P(Engines, AFailureWhileReadingAhead_IsReported) {
    Engine small(testOptions(1 << 20), overridesFor(GetParam()));
    const auto input = std::make_shared<WatchedImage>(anyVolume(VoxelType::UInt16, {97, 83, 61}));
    input->concurrent = true;
    input->damaged = {96, 82, 60};
    EXPECT_THAT([&] { computeAll(small, input, {"erode"}); }, failsSaying("damaged"));
}

TEST_P(Engines, Tiles_FollowTheChunksOfAFile) {
    Engine small(testOptions(1 << 20), overridesFor(GetParam()));
    const auto input = std::make_shared<WatchedImage>(anyVolume(VoxelType::UInt8, {512, 512, 16}), Index3{32, 32, 16});
    small.statistics(pipelineOf(input, {}), {});
    EXPECT_GT(input->reads.size(), 3);
    EXPECT_THAT(input->reads,
                testing::Each(testing::Field(&Region::size, testing::ElementsAre(testing::_, testing::_, 16))));
}

TEST_P(Engines, StatisticsAndOtsu_StreamThroughTiles) {
    Engine small(testOptions(200'000), overridesFor(GetParam()));
    const auto input = std::make_shared<WatchedImage>(anyVolume(VoxelType::UInt16, {97, 83, 31}));
    const Statistics tiled = small.statistics(pipelineOf(input, {}), {});
    const Statistics whole = engine.statistics(pipelineOf(input, {}), {});
    EXPECT_EQ(std::tie(tiled.minAt, tiled.maxAt, tiled.mean, tiled.histogram.counts),
              std::tie(whole.minAt, whole.maxAt, whole.mean, whole.histogram.counts));
    EXPECT_TRUE(sameVoxels(computeAll(small, input, {"threshold"}), computeAll(engine, input, {"threshold"})));
}

TEST_P(Engines, AStepThatCannotFit_IsRefusedBeforeAnyWork) {
    Engine small(testOptions(1 << 20), overridesFor(GetParam()));
    const auto input = std::make_shared<WatchedImage>(anyVolume(VoxelType::UInt8, {100, 100, 50}));
    EXPECT_THAT([&] { computeAll(small, input, {"distance"}); }, failsSaying("MiB of memory, but the budget is 1 MiB"));
    EXPECT_THAT(input->reads, testing::IsEmpty());
}

TEST_P(Engines, RunningOutOfMemory_IsRetriedWithSmallerTiles_AndANotice) {
    const Volume volume =
        reference::tabulate(VoxelType::UInt16, {1024, 1024, 6}, [](const Index3& at) { return at[0] ^ at[1] ^ at[2]; });
    const auto input = std::make_shared<WatchedImage>(volume);
    input->largestRead = volume.voxelCount() - 1;
    std::vector<std::string> notices;
    EngineOptions options = testOptions(64 << 20);
    options.notify = [&](const std::string& message) { notices.push_back(message); };
    Engine limited(options, {.gpuSchedule = GetParam() != Path::Cpu});
    EXPECT_TRUE(sameVoxels(computeAll(limited, input, {"erode"}), computeAll(limited, makeImage(volume), {"erode"})));
    EXPECT_EQ(input->reads.front(), input->info().region());
    EXPECT_THAT(notices, testing::ElementsAre(testing::HasSubstr("smaller tiles")));

    const auto later = std::make_shared<WatchedImage>(volume);
    computeAll(limited, later, {"erode"});
    EXPECT_THAT(later->reads, testing::ElementsAre(later->info().region())) << "the shortage is over";
}

TEST_P(Engines, Labels_StreamThroughSlabs_AndGetTheSameNumbers) {
    Engine small(testOptions(400'000), overridesFor(GetParam()));
    for (const Index3& size : {Index3{70, 41, 37}, Index3{190, 433, 1}}) {
        for (const char* step : {"label", "label:connectivity=full", "label:axes=xy"}) {
            const auto input = std::make_shared<WatchedImage>(anyMask(size, size[2] > 1 ? 14 : 45));
            const Volume streamed = computeAll(small, input, {step});
            EXPECT_THAT(input->reads, testing::Not(testing::Contains(input->info().region())));
            EXPECT_TRUE(sameVoxels(streamed, computeAll(engine, input, {step}))) << step;
        }
    }
}

TEST_P(Engines, ASlice_ReadsOnlyItsHalo_AndEditingALaterStepReadsNothing) {
    const auto input = std::make_shared<WatchedImage>(anyVolume(VoxelType::UInt16, {40, 30, 20}));
    const Region slice = input->info().region().slab(2, 10);
    engine.compute(pipelineOf(input, {"erode:radius=2", "dilate:radius=3"}), {}, slice);
    engine.compute(pipelineOf(input, {"erode:radius=2", "dilate:radius=1"}), {}, slice);
    EXPECT_THAT(input->reads, testing::ElementsAre(slice.grown({0, 0, 5})));
}

TEST_P(Engines, Objects_AreMeasuredInPhysicalUnits) {
    const Volume input = reference::tabulate(VoxelType::UInt8, {12, 5, 4}, [](const Index3& at) {
        return Region{{2, 1, 1}, {3, 2, 2}}.contains(at) ? 10 * at[0] : at == Index3{11, 4, 3} ? 7 : 0;
    });
    const Pipeline mask =
        pipelineOf(makeImage(input, {.spacing = {0.5, 1, 2}, .unit = Unit::Micrometre, .origin = {100, 0, 0}}),
                   {"threshold:above=0"});
    const Table table = engine.objects(mask, {}, mask.secondImage({}, Role::Values).node);
    ASSERT_EQ(table.rowCount(), 2);
    std::vector<double> first;
    std::ranges::transform(table.columns, std::back_inserter(first),
                           [](const Column& column) { return column.values[0]; });
    EXPECT_THAT(first, testing::ElementsAre(1, 12, 12, testing::DoubleEq(std::cbrt(72 / std::numbers::pi)), 3, 1.5, 1.5,
                                            101.5, 1.5, 3, 2, 1, 1, 3, 2, 2, 20, 40, 30));
    EXPECT_EQ(table.unitOf(table.columns[2]), "um^3");
    EXPECT_THAT(formatCsv(table), testing::AllOf(testing::StartsWith("label,voxels,volume,"),
                                                 testing::EndsWith(",11,4,3,1,1,1,7,7,7,um\n")));
}

TEST(Processes, TakeTheGpusOfANodeInTurn_AndDivideTheMemoryOfASharedOne) {
    const auto gpu = [](int index, const char* platform) {
        return DeviceInfo{
            .index = index, .name = "", .platform = platform, .driver = "", .gpu = true, .memoryBytes = 1200};
    };
    DeviceInfo cpu = gpu(0, "PoCL");
    cpu.gpu = false;
    const std::vector devices{cpu, gpu(1, "CUDA"), gpu(2, "CUDA"), gpu(3, "Intel")};
    const auto shares = [&](const EngineOptions& asked, const DeviceInfo& chosen, int count) {
        std::string all;
        for (int rank = 0; rank < count; ++rank) {
            const EngineOptions own = optionsOfProcess(asked, chosen, devices, rank, count);
            all += own.device + ':' + std::to_string(own.memoryBytes) + ' ';
        }
        return all;
    };
    EXPECT_EQ(shares({}, devices[1], 2), "1:0 2:0 ");
    EXPECT_EQ(shares({.device = "GPU"}, devices[1], 3), "1:300 2:300 1:300 ");
    EXPECT_EQ(shares({.device = "2"}, devices[2], 3), "2:200 2:200 2:200 ");
    EXPECT_EQ(shares({.device = "cpu", .memoryBytes = 7}, cpu, 2), "0:7 0:7 ");
}

/// A job that reports progress until it is told to end.
struct LongJob {
    std::promise<void> started;
    std::atomic<bool> mayEnd = false;
    std::atomic<bool> ended = false;

    void startOn(Worker& worker, Worker::Lane lane) {
        worker.submit(lane, {[this](Engine&, const Progress& progress) {
                          started.set_value();
                          do {
                              progress.report(0);
                          } while (!mayEnd);
                          progress.report(1);
                          ended = true;
                      }});
        started.get_future().wait();
    }
};

void awaitIdle(const Worker& worker) {
    while (!worker.idle()) {
        std::this_thread::yield();
    }
}

TEST(Workers, APreview_InterruptsAnExport_WhichThenGoesOn) {
    LongJob exporting;
    Worker worker(testOptions());
    exporting.startOn(worker, Worker::Lane::Export);
    worker.submit(Worker::Lane::Preview, {[&](Engine&, const Progress&) { exporting.mayEnd = true; }});
    awaitIdle(worker);
    EXPECT_TRUE(exporting.ended);
}

TEST(Workers, OnlyTheLatestPreviewWaits_AndTheRunningOneFinishes) {
    LongJob running;
    std::vector<int> ran;
    Worker worker(testOptions());
    running.startOn(worker, Worker::Lane::Preview);
    for (int number = 0; number < 5; ++number) {
        worker.submit(Worker::Lane::Preview, {[&ran, number](Engine&, const Progress&) { ran.push_back(number); }});
    }
    running.mayEnd = true;
    awaitIdle(worker);
    EXPECT_TRUE(running.ended);
    EXPECT_THAT(ran, testing::ElementsAre(4));
}

TEST(Workers, ALiveJob_GetsItsTurn_ThoughPreviewsNeverStop) {
    std::atomic<bool> followed = false;
    std::function<void(Engine&, const Progress&)> preview;
    Worker worker(testOptions());
    preview = [&](Engine&, const Progress&) {
        if (!followed) {
            worker.submit(Worker::Lane::Preview, {preview});
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        }
    };
    worker.submit(Worker::Lane::Preview, {preview});
    worker.submit(Worker::Lane::Live, {[&](Engine&, const Progress&) { followed = true; }});
    awaitIdle(worker);
    EXPECT_TRUE(followed);
}

TEST(Workers, ANewSettle_CancelsTheOld_AndFailuresAreReported) {
    LongJob old;
    std::string message;
    Worker worker(testOptions());
    old.startOn(worker, Worker::Lane::Settle);
    worker.submit(Worker::Lane::Settle, {[](Engine&, const Progress&) { throw Error("on purpose"); },
                                         [&](const std::string& why) { message = why; }});
    awaitIdle(worker);
    EXPECT_FALSE(old.ended);
    EXPECT_EQ(message, "on purpose");
    worker.reconfigure({.device = "99"});
    worker.submit(Worker::Lane::Live,
                  {[](Engine&, const Progress&) {}, [&](const std::string& why) { message = why; }});
    awaitIdle(worker);
    EXPECT_THAT(message, testing::HasSubstr("no OpenCL device '99'"));
}

}  // namespace
}  // namespace voxlens
