#pragma once

#include <chrono>
#include <set>

#include "compute/device/device_list.h"
#include "compute/image/table.h"
#include "compute/ops/statistics.h"
#include "compute/pipeline/pipeline.h"

namespace voxlens {

class DeviceError;
class Evaluator;
struct DeviceOverrides;
struct ObjectQuery;
struct ValueRange;

struct EngineOptions {
    std::string device{};          ///< As chooseDevice takes it.
    std::int64_t memoryBytes = 0;  ///< The budget for voxel data; 0 takes a share of the device's memory.

    /// Hears, on the engine's thread, that the device is passed over, runs short or is lost, and what steps warn of
    /// once they see the voxels.
    std::function<void(const std::string& message)> notify = [](const std::string&) {};
};

/// The options for process `rank` of `count` on a machine with `devices`, of which `chosen` is the one that the options
/// name. Unless they name it by index, the processes take the GPUs of its platform in turn.
EngineOptions optionsOfProcess(EngineOptions options, const DeviceInfo& chosen, std::vector<DeviceInfo> devices,
                               int rank, int count);

struct Timings {
    double firstMs = 0;          ///< Compilation included.
    double residentMs = 0;       ///< Median of warm, uncached runs with input and output on the device.
    double withTransfersMs = 0;  ///< The same from host memory to host memory.
};

/// Computes pipelines on one device and keeps recent results there. For use by one thread.
///
/// Work reports progress every few tens of milliseconds. The listener may throw Cancelled, or use the engine itself
/// for something more urgent. Failures are thrown as Error.
class Engine {
public:
    /// What is computed while one of these lives is not kept beyond it. What compute has returned meanwhile is then the
    /// caller's own to change, unless it is an input's memory.
    class Fleeting {
    public:
        explicit Fleeting(Engine& engine) : engine_(engine) {}
        ~Fleeting();
        Fleeting(const Fleeting&) = delete;
        Fleeting& operator=(const Fleeting&) = delete;

    private:
        Engine& engine_;
        std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    };

    explicit Engine(const EngineOptions& options = {});
    Engine(const EngineOptions& options, const DeviceOverrides& overrides);
    ~Engine();

    const DeviceInfo& device() const;

    /// Work that starts from now on reports every few milliseconds, at some cost, as a preview may want to interrupt
    /// it.
    void setInterruptible(bool interruptible) { interruptible_ = interruptible; }

    /// The voxels of a region of the result: the same as that part of the whole result, bit for bit.
    /// The input of `sequel`, the block that will be computed next, is read meanwhile.
    Volume compute(const Pipeline& pipeline, Frame frame, const Region& region, const Progress& progress = {},
                   const std::optional<Block>& sequel = {});

    Volume compute(const Node& result, const Block& block, const Progress& progress,
                   const std::optional<Block>& sequel = {});

    Statistics statistics(const Pipeline& pipeline, Frame frame, const Selection& selection = {},
                          const Progress& progress = {});
    Statistics statistics(const NodePtr& result, Frame frame, const Selection& selection, const Progress& progress);

    /// Computes a frame and leaves it on the device, where requests for its parts will find it if it fits.
    void keep(const Node& result, Frame frame, const Progress& progress);

    /// Of the finite voxels of a frame.
    ValueRange range(const NodePtr& result, Frame frame, const Progress& progress);

    /// Measures the result's objects; those of a mask are its face-connected parts. Their min, max and mean come from
    /// `intensity`, a second image of the pipeline, unless that is null. Only their selected voxels count.
    Table objects(const Pipeline& pipeline, Frame frame, const NodePtr& intensity = {}, const Progress& progress = {},
                  const Selection& selection = {});

    /// The same with any columns, and in pieces, which keeps within the memory budget however many there are.
    void objectsInPieces(const Pipeline& pipeline, Frame frame, const ObjectQuery& query, const TableSink& take,
                         const Progress& progress);

    /// How many rows that table has.
    std::int64_t objectCount(const Pipeline& pipeline, Frame frame, const Selection& selection,
                             const Progress& progress);

    /// What `step` would take from a frame of the result of `input`, such as Otsu's level. Only finite numbers count.
    Findings findings(const Pipeline& input, const Step& step, Frame frame, const Progress& progress = {});

    /// The step with what it learns from its strokes on the result of `input`, so that it can go to other images.
    Step learned(const Pipeline& input, Step step, const Progress& progress = {});

    /// Lets `work` ask for tiles. It may be started again when the device fails.
    void inspect(const std::function<void(Upstream&, const Progress&)>& work, const Progress& progress);

    /// The result as an image that computes what is read from it. It must not outlive the engine.
    ImagePtr imageOf(const Pipeline& pipeline);
    ImagePtr imageOf(const NodePtr& result);

    /// Times compute on the whole of a frame.
    Timings measure(const Pipeline& pipeline, Frame frame);

    /// The layer below, for tests and benchmarks of single kernels.
    Evaluator& evaluator() { return *evaluator_; }

private:
    class ComputedImage;

    using Work = std::function<void(Evaluator&, const Progress&)>;

    /// Does `work` until it succeeds or no remedy is left: in smaller tiles when the device runs short, on the device
    /// set up afresh when it has been lost, and on the CPU when it cannot do it.
    void withRemedies(const Progress& progress, const Work& work);

    /// False if the tiles are tiny already. The next work has the whole budget again, as another program may have held
    /// the memory only for a while. While the shortage lasts, that is tried ever more seldom, since each failure costs
    /// the cache.
    bool shrinkTiles(Evaluator& evaluator, bool firstTime);
    bool replaceDevice(int losses);

    /// A CPU with float64 beside the device; null if there is none. Says once for each cause that it is used.
    std::shared_ptr<Evaluator> standbyAfter(const DeviceError& error);

    EngineOptions options_;
    std::shared_ptr<Evaluator> evaluator_;
    std::shared_ptr<Evaluator> standby_;
    std::set<std::string> causesTold_;
    bool interruptible_ = false;
    int retryInterval_ = 0;       ///< The requests between tries of the whole budget; 0 once a try has succeeded.
    int requestsUntilRetry_ = 0;  ///< How many of those are left.
};

}  // namespace voxlens
