#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "compute/image/progress.h"
#include "platform/child_process.h"

namespace voxlens {

/// A program that decodes for this one, so that a library which crashes or hangs on a damaged file takes nothing with
/// it. It is killed on destruction.
class HelperProcess {
public:
    explicit HelperProcess(const std::string& name);

    /// A failure shows in the answer.
    void send(const void* bytes, std::int64_t count) const { child_.send(bytes, count); }

    /// Waits for as long as work on `workBytes` can take, and reports meanwhile, so that it can be cancelled.
    /// Throws Error when the helper has died or does not answer.
    void receive(void* into, std::int64_t count, std::int64_t workBytes, const Progress& progress) const;

private:
    platform::ChildProcess child_;
};

/// Gives each exchange a helper of its own, so that no lock is held while one waits. For any thread.
class HelperPool {
public:
    explicit HelperPool(std::string name) : name_(std::move(name)) {}

    /// The helper is used again only if `exchange` returns.
    void use(const std::function<void(const HelperProcess&)>& exchange);

private:
    std::string name_;
    std::mutex mutex_;
    std::vector<std::unique_ptr<HelperProcess>> idle_;
};

}  // namespace voxlens
