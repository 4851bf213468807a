#pragma once

#include <filesystem>

namespace voxlens {

/// A place in the user's folder for what Voxlens can make again; empty when there is no home.
std::filesystem::path cacheFolder(const std::filesystem::path& below = {});

/// Gives PoCL a folder for its compiled programs, unless POCL_CACHE_DIR names one. Without a writable folder PoCL has
/// no device, so a temporary one stands in. On a damaged file it aborts, so a crash discards the folder and says so.
///
/// It sets the environment: make one at the start of main, before any thread.
class DriverCache {
public:
    DriverCache();
    ~DriverCache();
    DriverCache(const DriverCache&) = delete;
    DriverCache& operator=(const DriverCache&) = delete;

    /// For once the driver is loaded, as it installs signal handlers of its own.
    static void watchForCrashes();

    /// Empties the folder, if it is one that a DriverCache chose.
    static void discard();

private:
    std::filesystem::path temporary_;
};

}  // namespace voxlens
