#pragma once

#include "platform/file.h"

namespace voxlens {

/// A new temporary folder, removed with its content on destruction.
class ScratchFolder {
public:
    ScratchFolder() : path_(platform::makeUniqueFolder(std::filesystem::temp_directory_path() / "voxlens-test-")) {}

    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

private:
    std::filesystem::path path_;
};

}  // namespace voxlens
