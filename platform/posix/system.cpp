// Linux and macOS.

#include "platform/system.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#ifdef __linux__
#include <link.h>
#include <sched.h>
#endif

#include <algorithm>
#include <csignal>
#include <cstdlib>

namespace voxlens::platform {
namespace {

std::atomic<bool>* interruptFlag = nullptr;
void (*crashHandler)() = nullptr;

std::optional<std::int64_t> limitOf(int resource) {
    rlimit limit{};
    const bool limited = getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    return limited ? std::optional(static_cast<std::int64_t>(limit.rlim_cur)) : std::nullopt;
}

std::filesystem::path folderIn(const char* variable, const char* below) {
    const char* folder = std::getenv(variable);
    return folder != nullptr && *folder != '\0' ? std::filesystem::path(folder) / below : std::filesystem::path();
}

}  // namespace

std::string systemName() {
    utsname system{};
    uname(&system);
    return std::string(system.sysname) + ' ' + system.release + ' ' + system.machine;
}

std::filesystem::path cacheHome() {
    const std::filesystem::path chosen = folderIn("XDG_CACHE_HOME", "");
#ifdef __APPLE__
    return chosen.empty() ? folderIn("HOME", "Library/Caches") : chosen;
#else
    return chosen.empty() ? folderIn("HOME", ".cache") : chosen;
#endif
}

std::filesystem::path folderOfThisCode() {
    Dl_info found{};
#ifdef __linux__
    // Of a program, dladdr gives only the name that it was started by.
    link_map* module = nullptr;
    dladdr1(&crashHandler, &found, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP);
    const char* file = module != nullptr && module->l_name[0] != 0 ? module->l_name : "/proc/self/exe";
#else
    const char* file = dladdr(&crashHandler, &found) != 0 ? found.dli_fname : "";
#endif
    std::error_code ignored;
    return std::filesystem::canonical(file, ignored).parent_path();
}

void setEnvironment(const char* name, const std::string& value) {
    value.empty() ? unsetenv(name) : setenv(name, value.c_str(), 1);
}

bool mayUseEveryCore() {
#ifdef __linux__
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 && CPU_COUNT(&cores) == sysconf(_SC_NPROCESSORS_ONLN);
#else
    return false;
#endif
}

std::int64_t physicalMemoryBytes() {
    return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE);
}

std::optional<std::int64_t> addressLimit() {
    return limitOf(RLIMIT_AS);
}

std::optional<std::int64_t> allocationLimit() {
    return limitOf(RLIMIT_DATA);
}

void setAllocationLimit(std::optional<std::int64_t> bytes) {
    rlimit limit{};
    getrlimit(RLIMIT_DATA, &limit);
    limit.rlim_cur = std::min(bytes ? static_cast<rlim_t>(*bytes) : RLIM_INFINITY, limit.rlim_max);
    setrlimit(RLIMIT_DATA, &limit);
}

void preferHugePages([[maybe_unused]] void* memory, [[maybe_unused]] std::int64_t bytes) {
#ifdef MADV_HUGEPAGE
    madvise(memory, bytes, MADV_HUGEPAGE);
#endif
}

bool errorsGoToTerminal() {
    return isatty(STDERR_FILENO) != 0;
}

void noteInterruptsIn(std::atomic<bool>& flag) {
    interruptFlag = &flag;
    struct sigaction action {};
    action.sa_handler = [](int) { *interruptFlag = true; };
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    std::signal(SIGXFSZ, SIG_IGN);
}

void onCrash(void (*handler)()) {
    crashHandler = handler;
    struct sigaction action {};
    action.sa_handler = [](int signal) {
        crashHandler();
        std::raise(signal);
    };
    action.sa_flags = static_cast<int>(SA_RESETHAND);
    for (const int signal : {SIGABRT, SIGBUS, SIGILL, SIGSEGV}) {
        sigaction(signal, &action, nullptr);
    }
}

void writeToStandardError(std::string_view text) {
    [[maybe_unused]] const auto written = write(STDERR_FILENO, text.data(), text.size());
}

}  // namespace voxlens::platform
