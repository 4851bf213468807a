#include "platform/system.h"

#include <csignal>
#include <cstdlib>

#include "platform/windows/handles.h"

namespace voxlens::platform {
namespace {

std::atomic<bool>* interruptFlag = nullptr;
void (*crashHandler)() = nullptr;

BOOL WINAPI noteInterrupt(DWORD /*event*/) {
    return interruptFlag->exchange(true) ? FALSE : TRUE;
}

LONG WINAPI noteCrash(EXCEPTION_POINTERS* /*exception*/) {
    crashHandler();
    return EXCEPTION_CONTINUE_SEARCH;
}

}  // namespace

std::string systemName() {
    SYSTEM_INFO system{};
    GetNativeSystemInfo(&system);
    return system.wProcessorArchitecture == PROCESSOR_ARCHITECTURE_AMD64 ? "Windows x86_64" : "Windows arm64";
}

std::filesystem::path cacheHome() {
    const wchar_t* folder = _wgetenv(L"LOCALAPPDATA");
    return folder != nullptr ? folder : L"";
}

std::filesystem::path folderOfThisCode() {
    HMODULE module = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                       reinterpret_cast<LPCWSTR>(&crashHandler), &module);
    std::wstring name(32768, L'\0');
    name.resize(GetModuleFileNameW(module, name.data(), static_cast<DWORD>(name.size())));
    return std::filesystem::path(name).parent_path();
}

void setEnvironment(const char* name, const std::string& value) {
    _putenv_s(name, value.c_str());
}

bool mayUseEveryCore() {
    return false;
}

std::int64_t physicalMemoryBytes() {
    MEMORYSTATUSEX status{};
    status.dwLength = sizeof status;
    GlobalMemoryStatusEx(&status);
    return static_cast<std::int64_t>(status.ullTotalPhys);
}

std::optional<std::int64_t> addressLimit() {
    return std::nullopt;
}

std::optional<std::int64_t> allocationLimit() {
    return std::nullopt;
}

void setAllocationLimit(std::optional<std::int64_t> /*bytes*/) {}

// Large pages need a privilege here.
void preferHugePages(void* /*memory*/, std::int64_t /*bytes*/) {}

bool errorsGoToTerminal() {
    const HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode = 0;
    return GetConsoleMode(console, &mode) != 0 &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

void noteInterruptsIn(std::atomic<bool>& flag) {
    interruptFlag = &flag;
    SetConsoleCtrlHandler(noteInterrupt, TRUE);
}

void onCrash(void (*handler)()) {
    crashHandler = handler;
    SetUnhandledExceptionFilter(noteCrash);
    std::signal(SIGABRT, [](int) { crashHandler(); });
}

void writeToStandardError(std::string_view text) {
    DWORD written = 0;
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), text.data(), portionOf(std::ssize(text)), &written, nullptr);
}

}  // namespace voxlens::platform
