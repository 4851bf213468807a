#include "platform/child_process.h"

#include <atomic>
#include <vector>

#include "platform/windows/handles.h"

namespace voxlens::platform {
namespace {

std::filesystem::path executable(std::filesystem::path program) {
    return program += L".exe";
}

/// One transfer on the parent's end of the pipe, which alone can wait with a limit. `start` is ReadFile or WriteFile.
template <class Start, class Bytes>
std::optional<std::int64_t> transfer(const Start& start, HANDLE pipe, Bytes* bytes, std::int64_t count,
                                     DWORD patienceMs) {
    OVERLAPPED pending{};
    pending.hEvent = CreateEventW(nullptr, TRUE, FALSE, nullptr);
    DWORD moved = 0;
    bool open = start(pipe, bytes, portionOf(count), nullptr, &pending) != 0 || GetLastError() == ERROR_IO_PENDING;
    if (open && WaitForSingleObject(pending.hEvent, patienceMs) == WAIT_TIMEOUT) {
        CancelIoEx(pipe, &pending);
    }
    open =
        open && (GetOverlappedResult(pipe, &pending, &moved, TRUE) != 0 || GetLastError() == ERROR_OPERATION_ABORTED);
    CloseHandle(pending.hEvent);
    return open ? std::optional<std::int64_t>(moved) : std::nullopt;
}

/// The child inherits `input` and no other handle.
HANDLE launch(const std::filesystem::path& program, HANDLE input) {
    SIZE_T bytes = 0;
    InitializeProcThreadAttributeList(nullptr, 1, 0, &bytes);
    std::vector<std::byte> room(bytes);
    STARTUPINFOEXW startup{};
    startup.StartupInfo.cb = sizeof startup;
    startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
    startup.StartupInfo.hStdInput = input;
    startup.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(room.data());
    InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &bytes);
    UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, &input, sizeof input,
                              nullptr, nullptr);
    PROCESS_INFORMATION started{};
    if (CreateProcessW(program.c_str(), nullptr, nullptr, nullptr, TRUE,
                       EXTENDED_STARTUPINFO_PRESENT | DETACHED_PROCESS, nullptr, nullptr, &startup.StartupInfo,
                       &started) != 0) {
        CloseHandle(started.hThread);
    }
    DeleteProcThreadAttributeList(startup.lpAttributeList);
    return started.hProcess;
}

}  // namespace

ChildProcess::ChildProcess(const std::filesystem::path& program) {
    static std::atomic<int> count = 0;
    constexpr DWORD bufferBytes = 1 << 20;
    const std::wstring name =
        LR"(\\.\pipe\voxlens-)" + std::to_wstring(GetCurrentProcessId()) + L'-' + std::to_wstring(++count);
    const HANDLE ours =
        CreateNamedPipeW(name.c_str(), PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                         PIPE_REJECT_REMOTE_CLIENTS, 1, bufferBytes, bufferBytes, 0, nullptr);
    if (ours == INVALID_HANDLE_VALUE) {
        fail("cannot make a pipe");
    }
    SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
    const HANDLE theirs =
        CreateFileW(name.c_str(), GENERIC_READ | GENERIC_WRITE, 0, &inherited, OPEN_EXISTING, 0, nullptr);
    const HANDLE process = theirs == INVALID_HANDLE_VALUE ? nullptr : launch(executable(program), theirs);
    const DWORD reason = GetLastError();
    if (theirs != INVALID_HANDLE_VALUE) {
        CloseHandle(theirs);
    }
    if (process == nullptr) {
        CloseHandle(ours);
        fail("cannot start the program", reason);
    }
    channel_ = numberOf(ours);
    process_ = numberOf(process);
}

ChildProcess::~ChildProcess() {
    CloseHandle(handleOf(channel_));
    TerminateProcess(handleOf(process_), 1);
    WaitForSingleObject(handleOf(process_), INFINITE);
    CloseHandle(handleOf(process_));
}

void ChildProcess::send(const void* bytes, std::int64_t count) const {
    std::optional<std::int64_t> sent = 0;
    for (std::int64_t done = 0; sent && done < count; done += sent.value_or(0)) {
        sent = transfer(WriteFile, handleOf(channel_), static_cast<const char*>(bytes) + done, count - done, INFINITE);
    }
}

std::optional<std::int64_t> ChildProcess::receive(void* into, std::int64_t most,
                                                  std::chrono::milliseconds patience) const {
    return transfer(ReadFile, handleOf(channel_), into, most, static_cast<DWORD>(patience.count()));
}

bool ChildProcess::exists(const std::filesystem::path& program) {
    return GetFileAttributesW(executable(program).c_str()) != INVALID_FILE_ATTRIBUTES;
}

// Without a console, it hears no Ctrl-C.
void becomeChild() {
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
}

bool sendToParent(const void* bytes, std::int64_t count) {
    DWORD sent = 0;
    for (std::int64_t done = 0; done < count; done += sent) {
        if (WriteFile(GetStdHandle(STD_INPUT_HANDLE), static_cast<const char*>(bytes) + done, portionOf(count - done),
                      &sent, nullptr) == 0) {
            return false;
        }
    }
    return true;
}

bool receiveFromParent(void* into, std::int64_t count) {
    DWORD got = 0;
    for (std::int64_t done = 0; done < count; done += got) {
        if (ReadFile(GetStdHandle(STD_INPUT_HANDLE), static_cast<char*>(into) + done, portionOf(count - done), &got,
                     nullptr) == 0) {
            return false;
        }
    }
    return true;
}

}  // namespace voxlens::platform
