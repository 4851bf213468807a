#pragma once

#include <atomic>
#include <chrono>
#include <thread>

namespace voxlens::gui {

/// What the window's thread tells a picture in progress.
struct RenderControl {
    using Clock = std::chrono::steady_clock;

    std::atomic<bool> abandoned = false;

    /// Until then the cores are needed for the slices.
    std::atomic<Clock::time_point> givesWayUntil{};

    /// For the threads that cast rays to call every fifth of a millisecond or so, which leaves them a tenth of the
    /// time.
    void giveWay() const {
        if (Clock::now() < givesWayUntil.load()) {
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
        }
    }
};

}  // namespace voxlens::gui
