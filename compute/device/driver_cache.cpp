#include "compute/device/driver_cache.h"

#include <cstdio>
#include <cstdlib>

#include "platform/file.h"
#include "platform/system.h"

namespace voxlens {
namespace {

constexpr const char* poclCacheVariable = "POCL_CACHE_DIR";

// A crash's handler can only use what is ready beforehand.
std::string driverCacheInUse;
std::string driverCacheSetAside;

void setDriverCacheAside() {
    if (std::rename(driverCacheInUse.c_str(), driverCacheSetAside.c_str()) == 0) {
        platform::writeToStandardError(
            "Voxlens has crashed. Its cache of compiled programs has been emptied, in case it was damaged: start it "
            "again.\n"
            "If the crash repeats, please report it with the output of 'voxlens-cli devices --check'.\n");
    }
}

}  // namespace

std::filesystem::path cacheFolder(const std::filesystem::path& below) {
    const std::filesystem::path home = platform::cacheHome();
    return home.empty() ? home : home / "voxlens" / below;
}

DriverCache::DriverCache() {
    if (std::getenv(poclCacheVariable) != nullptr) {
        return;
    }
    std::error_code failed;
    const std::filesystem::path usual = cacheFolder("pocl");
    std::filesystem::create_directories(usual, failed);
    if (!failed && platform::isWritableFolder(usual)) {
        driverCacheInUse = usual.string();
        driverCacheSetAside = cacheFolder("pocl-discarded").string();
        std::filesystem::remove_all(driverCacheSetAside, failed);
        platform::setEnvironment(poclCacheVariable, driverCacheInUse);
    } else if (const std::filesystem::path temporary = std::filesystem::temp_directory_path(failed);
               !failed && platform::isWritableFolder(temporary)) {
        temporary_ = platform::makeUniqueFolder(temporary / "voxlens-");
        platform::setEnvironment(poclCacheVariable, temporary_.string());
    }
}

DriverCache::~DriverCache() {
    if (std::error_code ignored; !temporary_.empty()) {
        std::filesystem::remove_all(temporary_, ignored);
    }
}

void DriverCache::watchForCrashes() {
    if (!driverCacheInUse.empty()) {
        platform::onCrash(setDriverCacheAside);
    }
}

void DriverCache::discard() {
    if (std::error_code ignored; !driverCacheInUse.empty()) {
        std::filesystem::remove_all(driverCacheInUse, ignored);
        std::filesystem::create_directory(driverCacheInUse, ignored);
    }
}

}  // namespace voxlens
