#pragma once

#include <pybind11/pybind11.h>

#include <chrono>
#include <mutex>
#include <thread>

#include "workflow/exporting.h"

namespace voxlens::python {

/// One call from Python: where it computes, who hears of its progress, and what it has warned of.
class Call {
public:
    /// `device` is as chooseDevice takes it, and a `memoryBytes` of 0 is a share of its memory. `listener` may be None.
    Call(std::string device, std::int64_t memoryBytes, pybind11::object listener)
        : device_(std::move(device)), memoryBytes_(memoryBytes), listener_(std::move(listener)) {}

    /// Does `work` without the interpreter's lock. What the listener or a signal's handler raises stops it, and is
    /// raised here.
    void run(const std::function<void()>& work);

    template <class Work>
    auto get(const Work& work) {
        std::optional<decltype(work())> result;
        run([&] { result.emplace(work()); });
        return std::move(result).value();  // NOLINT(bugprone-unchecked-optional-access): run throws otherwise.
    }

    // These are for the work.

    /// The innermost one. Throws Error on a thread that is in none.
    static Call& onThisThread();

    /// Waits until no other thread uses the device's engine, and keeps it until the work ends.
    Engine& engine();
    void requireOpenCl() const;
    WriteOptions writing() const;
    Progress progress();
    Warn warn();

    const std::vector<std::string>& warnings() const { return warnings_; }

    /// Stops the calls of other threads, as they could not come back to an interpreter that has ended, and frees the
    /// devices.
    static void prepareForExit();

private:
    struct SharedEngine;
    using Clock = std::chrono::steady_clock;

    static std::map<std::pair<std::string, std::int64_t>, std::shared_ptr<SharedEngine>>& engines();
    std::shared_ptr<SharedEngine> sharedEngineOfDevice();
    void report(double fraction);
    void releaseEngine();

    std::string device_;
    std::int64_t memoryBytes_;
    pybind11::object listener_;
    std::thread::id thread_ = std::this_thread::get_id();
    Clock::time_point lastReport_ = Clock::now();
    double farthest_ = 0;
    std::exception_ptr raised_;
    std::mutex warningsMutex_;
    std::vector<std::string> warnings_;
    std::shared_ptr<SharedEngine> shared_;
    Call* outerUser_ = nullptr;  ///< The call whose listener has made this one.
};

}  // namespace voxlens::python
