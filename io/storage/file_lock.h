#pragma once

#include "platform/file.h"

namespace voxlens {

/// Keeps other runs away from an output, through a hidden file beside it.
class FileLock {
public:
    enum class IfTaken { Wait, Fail };

    FileLock(const std::filesystem::path& output, IfTaken ifTaken);

private:
    platform::LockFile file_;
};

}  // namespace voxlens
