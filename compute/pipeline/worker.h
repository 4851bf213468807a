#pragma once

#include <array>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "compute/pipeline/engine.h"

namespace voxlens {

/// The thread that owns the engine. Its methods may be called from any thread and do not wait for work.
///
/// Jobs wait in lanes. A job in an earlier lane interrupts one in a later lane at its next progress report: it runs
/// within that report, on the same stack, and the later job then goes on where it was. Starting that one again instead
/// would starve an export under a moving slider. So code that reports must expect the engine to have been used: it may
/// hold buffers across a report, but no kernel's arguments and no place in a cache.
class Worker {
public:
    enum class Lane {
        Brush,    ///< As Preview, for the marks under the brush, which must not wait for what is learned from them.
        Preview,  ///< Only the latest job waits. A running one finishes, so that a moving slider keeps showing results.
        Live,     ///< As Preview, for what else follows a slider. Previews leave it up to a sixth of the time.
        Export,   ///< Every job runs, in order.
        Settle,   ///< Whole volumes and statistics. A new job cancels the one before.
    };

    /// Both functions are called on the worker's thread.
    struct Job {
        /// Should report its progress often, as that is where it is interrupted and cancelled.
        std::function<void(Engine&, const Progress&)> run;

        /// Gets the message of whatever `run` threw, Cancelled apart, or of a device that cannot be opened.
        std::function<void(const std::string& message)> failed{};

        /// Follows `run`'s progress, and may throw Cancelled.
        Progress::Listener progressed{};
    };

    explicit Worker(EngineOptions options = {});

    /// Cancels every job and waits for the thread.
    ~Worker();

    void submit(Lane lane, Job job);

    /// Drops the lane's waiting jobs and stops its running one.
    void cancel(Lane lane);

    /// Jobs that start once the running ones have ended get a new engine.
    void reconfigure(EngineOptions options);

    /// Whether no job runs or waits.
    bool idle() const;

private:
    static constexpr std::size_t laneCount = 5;

    struct Queue {
        std::deque<Job> waiting;
        bool running = false;
        bool cancelled = false;
    };

    void serve();

    /// Runs one job of an earlier lane, and says whether there was one.
    bool runMoreUrgentThan(std::size_t laneLimit);
    void execute(std::size_t lane, const Job& job);

    mutable std::mutex mutex_;
    std::condition_variable wake_;
    std::array<Queue, laneCount> queues_;
    EngineOptions options_;
    bool reconfigured_ = false;
    bool stopping_ = false;
    std::chrono::steady_clock::time_point liveUntil_;  ///< Until then no preview interrupts the live lane.
    std::unique_ptr<Engine> engine_;
    std::thread thread_;
};

}  // namespace voxlens
