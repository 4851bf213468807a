#pragma once

#include <atomic>
#include <chrono>
#include <future>
#include <memory>

#include "compute/image/error.h"
#include "compute/image/progress.h"

namespace voxlens {

/// Work on a thread of its own. Destroying the task stops the work at its next progress report, and waits for that.
template <class Result>
class BackgroundTask {
public:
    explicit BackgroundTask(std::function<Result(const Progress&)> work)
        : result_(std::async(std::launch::async, std::move(work), Progress([this](double) {
                                 if (abandoned_) {
                                     throw Cancelled();
                                 }
                             }))) {}

    ~BackgroundTask() { abandoned_ = true; }
    BackgroundTask(const BackgroundTask&) = delete;
    BackgroundTask& operator=(const BackgroundTask&) = delete;

    /// What the work returned or threw. The wait keeps reporting to `waiting`, so it can be interrupted.
    Result get(const Progress& waiting) {
        while (result_.wait_for(std::chrono::milliseconds(10)) == std::future_status::timeout) {
            waiting.report(0);
        }
        return result_.get();
    }

private:
    std::atomic<bool> abandoned_ = false;
    std::future<Result> result_;
};

}  // namespace voxlens
