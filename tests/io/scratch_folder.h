#pragma once

#include <cstdlib>
#include <filesystem>

namespace voxlens {

/// A new temporary folder, removed with its content on destruction.
class ScratchFolder {
public:
    ScratchFolder() {
        std::string name = std::filesystem::temp_directory_path() / "voxlens-test-XXXXXX";
        path_ = mkdtemp(name.data()) != nullptr ? name : throw std::runtime_error("cannot create " + name);
    }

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
