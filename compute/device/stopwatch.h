#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <vector>

namespace voxlens {

inline double millisecondsOf(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

/// The median of at least three runs, and of more while they are quick. `prepare` goes untimed before each.
inline double medianMilliseconds(
    const std::function<void()>& work, const std::function<void()>& prepare = [] {}) {
    std::vector<double> times;
    for (double total = 0; times.size() < 3 || (times.size() < 31 && total < 500); total += times.back()) {
        prepare();
        times.push_back(millisecondsOf(work));
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

}  // namespace voxlens
