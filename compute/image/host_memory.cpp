#include "compute/image/host_memory.h"

#include <fstream>
#include <thread>

#include "compute/image/error.h"
#include "compute/image/text.h"
#include "platform/system.h"

namespace voxlens {

std::optional<std::int64_t> controlGroupLimit(const std::filesystem::path& root) {
    std::optional<std::int64_t> least;
    std::ifstream groups(root / "proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        const std::vector<std::string_view> fields = split(line, ':');
        if (fields.size() < 3 || (!fields[1].empty() && std::ranges::count(split(fields[1], ','), "memory") == 0)) {
            continue;
        }
        const bool unified = fields[1].empty();
        std::filesystem::path folder = root / (unified ? "sys/fs/cgroup" : "sys/fs/cgroup/memory");
        for (const std::string_view name : split(fields[2], '/')) {  // The first is empty, and so names the top.
            folder /= name;
            if (std::int64_t limit = 0;
                std::ifstream(folder / (unified ? "memory.max" : "memory.limit_in_bytes")) >> limit) {
                least = std::min(least.value_or(limit), limit);
            }
        }
    }
    return least;
}

void requireAddressesForDriver() {
    const std::int64_t neededMib = 550 + 16 * std::int64_t{std::thread::hardware_concurrency()};
    if (const std::optional<std::int64_t> limit = platform::addressLimit(); limit && *limit >> 20 < neededMib) {
        throw Error("ulimit -v allows " + std::to_string(*limit >> 20) + " MiB of addresses, and OpenCL alone needs " +
                    std::to_string(neededMib) + "; raise it, and bound the memory with --memory instead");
    }
}

std::int64_t usableHostBytes() {
    static const std::int64_t usable = [] {
        constexpr std::int64_t mebibyte = 1 << 20;
        constexpr std::int64_t ownBytes = 200 * mebibyte;
        // Libraries, stacks and the heaps of threads take far more addresses than memory.
        const std::int64_t ownAddresses = (800 + 80 * std::int64_t{std::thread::hardware_concurrency()}) * mebibyte;
        std::int64_t bytes = platform::physicalMemoryBytes();
        for (const auto& [limit, own] : {std::pair{controlGroupLimit(), ownBytes},
                                         {platform::addressLimit(), ownAddresses},
                                         {platform::allocationLimit(), 2 * ownBytes}}) {
            bytes = limit ? std::min(bytes, *limit - own) : bytes;
        }
        return std::max(bytes, 128 * mebibyte);
    }();
    return usable;
}

}  // namespace voxlens
