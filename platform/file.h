#pragma once

// Failures are thrown as std::system_error, whose text starts with what could not be done.

#include <cstdint>
#include <filesystem>
#include <optional>

namespace voxlens::platform {

/// A file that several threads may read or write at once, each at its own offset.
class File {
public:
    enum class Mode { Read, Create, Change };

    File(const std::filesystem::path& path, Mode mode);
    ~File();
    File(const File&) = delete;
    File& operator=(const File&) = delete;

    /// Unset for what is no regular file, such as a pipe.
    std::optional<std::int64_t> size() const;

    /// Gives fewer than `count` only at the end.
    std::int64_t read(std::int64_t offset, void* into, std::int64_t count) const;
    void write(std::int64_t offset, const void* bytes, std::int64_t count) const;

    /// Reports the failures that only show at the end.
    void close();

private:
    std::intptr_t handle_;
};

/// Waits until a file, or a folder with all that is in it, is on the disk.
void flushToDisk(const std::filesystem::path& path);

/// A new folder for this user alone, whose name starts as `stem` does.
std::filesystem::path makeUniqueFolder(const std::filesystem::path& stem);

/// Whether files can be made there.
bool isWritableFolder(const std::filesystem::path& folder);

/// A file that one process holds at a time, and that goes with this object. The system frees it if the program dies.
/// On a file system without locks everybody holds it.
class LockFile {
public:
    LockFile(std::filesystem::path path, bool waits);
    ~LockFile();
    LockFile(const LockFile&) = delete;
    LockFile& operator=(const LockFile&) = delete;

    bool held() const { return handle_ != -1; }

private:
    std::filesystem::path path_;
    std::intptr_t handle_ = -1;
};

}  // namespace voxlens::platform
