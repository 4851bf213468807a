#pragma once

#include <windows.h>

#include <cstdint>
#include <string>
#include <system_error>

namespace voxlens::platform {

/// Windows counts the bytes of one transfer in 32 bits.
inline DWORD portionOf(std::int64_t count) {
    return count < 1 << 30 ? static_cast<DWORD>(count) : 1 << 30;
}

inline HANDLE handleOf(std::intptr_t number) {
    return reinterpret_cast<HANDLE>(number);
}

inline std::intptr_t numberOf(HANDLE handle) {
    return reinterpret_cast<std::intptr_t>(handle);
}

[[noreturn]] inline void fail(const std::string& what, DWORD reason = GetLastError()) {
    throw std::system_error(static_cast<int>(reason), std::system_category(), what);
}

}  // namespace voxlens::platform
