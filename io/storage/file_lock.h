#pragma once

#include <filesystem>

namespace voxlens {

/// Keeps other runs away from an output, through a hidden file beside it. The system frees it if the program dies.
/// On a file system without locks it does nothing.
class FileLock {
public:
    enum class IfTaken { Wait, Fail };

    FileLock(const std::filesystem::path& output, IfTaken ifTaken);
    ~FileLock();
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;

private:
    std::filesystem::path path_;
    int descriptor_ = -1;
};

}  // namespace voxlens
