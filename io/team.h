#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace voxlens {

inline constexpr const char* mixedDevicesRemark =
    "results of float arithmetic may differ in their last bits from part to part";

/// The processes that share one job. The default is this process alone.
struct Team {
    int rank = 0;
    int size = 1;

    /// Waits for every process to call it, then gives each of them all the messages, ordered by rank.
    std::function<std::vector<std::string>(const std::string&)> exchange = [](const std::string& message) {
        return std::vector{message};
    };

    bool leads() const { return rank == 0; }
    void meet() const { exchange({}); }

    /// The tasks that this process owns.
    template <class Task>
    std::vector<Task> shareOf(const std::vector<Task>& tasks) const {
        std::vector<Task> own;
        for (std::size_t index = rank; index < tasks.size(); index += size) {
            own.push_back(tasks[index]);
        }
        return own;
    }
};

}  // namespace voxlens
