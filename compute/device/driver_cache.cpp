#include "compute/device/driver_cache.h"

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

namespace voxlens {
namespace {

constexpr const char* poclCacheVariable = "POCL_CACHE_DIR";

// A signal handler can only use what is ready beforehand.
std::string driverCacheInUse;
std::string driverCacheSetAside;

extern "C" void setDriverCacheAside(int signal) {
    constexpr std::string_view advice =
        "Voxlens has crashed. Its cache of compiled programs has been emptied, in case it was damaged: start it "
        "again.\n"
        "If the crash repeats, please report it with the output of 'voxlens-cli devices'.\n";
    if (std::rename(driverCacheInUse.c_str(), driverCacheSetAside.c_str()) == 0) {
        [[maybe_unused]] const auto written = write(STDERR_FILENO, advice.data(), advice.size());
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

}  // namespace

std::filesystem::path cacheFolder() {
    for (const auto& [variable, below] : {std::pair{"XDG_CACHE_HOME", ""}, {"HOME", ".cache"}}) {
        if (const char* folder = std::getenv(variable); folder != nullptr && *folder != '\0') {
            return std::filesystem::path(folder) / below / "voxlens";
        }
    }
    return {};
}

DriverCache::DriverCache() {
    if (std::getenv(poclCacheVariable) != nullptr) {
        return;
    }
    std::error_code failed;
    const std::filesystem::path home = cacheFolder();
    const std::filesystem::path usual = home / "pocl";
    if (!home.empty()) {
        std::filesystem::create_directories(usual, failed);
    }
    if (!home.empty() && access(usual.c_str(), W_OK) == 0) {
        driverCacheInUse = usual;
        driverCacheSetAside = home / "pocl-discarded";
        std::filesystem::remove_all(driverCacheSetAside, failed);
        setenv(poclCacheVariable, usual.c_str(), 1);
    } else if (std::string name = std::filesystem::temp_directory_path(failed) / "voxlens-XXXXXX";
               !failed && mkdtemp(name.data()) != nullptr) {
        temporary_ = name;
        setenv(poclCacheVariable, name.c_str(), 1);
    }
}

DriverCache::~DriverCache() {
    if (std::error_code ignored; !temporary_.empty()) {
        std::filesystem::remove_all(temporary_, ignored);
    }
}

void DriverCache::watchForCrashes() {
    if (!driverCacheInUse.empty()) {
        for (const int signal : {SIGABRT, SIGBUS, SIGILL, SIGSEGV}) {
            std::signal(signal, setDriverCacheAside);
        }
    }
}

void DriverCache::discard() {
    if (std::error_code ignored; !driverCacheInUse.empty()) {
        std::filesystem::remove_all(driverCacheInUse, ignored);
        std::filesystem::create_directory(driverCacheInUse, ignored);
    }
}

}  // namespace voxlens
