#pragma once

// The machine and this process.

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace voxlens::platform {

/// Its name, release and processor, for a bug report.
std::string systemName();

/// Where this user's programs keep what they can make again; empty when there is no home.
std::filesystem::path cacheHome();

/// Of the program or the library that this code is part of.
std::filesystem::path folderOfThisCode();

/// Empty text removes the variable. No other thread may read the environment meanwhile.
void setEnvironment(const char* name, const std::string& value);

/// False if the process is bound to some of them, or the system cannot say.
bool mayUseEveryCore();

std::int64_t physicalMemoryBytes();

/// What ulimit allows of addresses, and of allocated memory.
std::optional<std::int64_t> addressLimit();
std::optional<std::int64_t> allocationLimit();

/// Does nothing on a system without such a limit.
void setAllocationLimit(std::optional<std::int64_t> bytes);

void preferHugePages(void* memory, std::int64_t bytes);

bool errorsGoToTerminal();

/// Makes the first Ctrl-C or request to end set `flag`, and a write past a quota fail rather than end the process.
void noteInterruptsIn(std::atomic<bool>& flag);

/// Calls `handler` before the process dies of a crash. It may only do what a signal's handler may.
void onCrash(void (*handler)());

/// For such a handler.
void writeToStandardError(std::string_view text);

}  // namespace voxlens::platform
