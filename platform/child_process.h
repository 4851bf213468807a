#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>

namespace voxlens::platform {

/// A program that is talked to through its standard input, which carries bytes both ways. What it prints is dropped.
/// It is killed on destruction.
class ChildProcess {
public:
    /// `program` is without an extension. Throws std::system_error.
    explicit ChildProcess(const std::filesystem::path& program);
    ~ChildProcess();
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;

    /// A failure shows in the answer.
    void send(const void* bytes, std::int64_t count) const;

    /// How many bytes came, which is 0 if none did in time. Unset once the child has gone.
    std::optional<std::int64_t> receive(void* into, std::int64_t most, std::chrono::milliseconds patience) const;

    static bool exists(const std::filesystem::path& program);

private:
    std::intptr_t channel_ = -1;
    std::intptr_t process_ = -1;
};

// The child's side. These return false once the parent has gone.

/// Comes first. Ctrl-C is then left to the parent, and a crash leaves no dump, which could hold patient data.
void becomeChild();
bool sendToParent(const void* bytes, std::int64_t count);
bool receiveFromParent(void* into, std::int64_t count);

}  // namespace voxlens::platform
