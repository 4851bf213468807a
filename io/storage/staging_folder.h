#pragma once

#include <filesystem>
#include <functional>
#include <vector>

namespace voxlens {

/// A hidden folder beside an output, where its files are written until all are complete. Removed on destruction.
class StagingFolder {
public:
    explicit StagingFolder(const std::filesystem::path& output);
    ~StagingFolder();
    StagingFolder(const StagingFolder&) = delete;
    StagingFolder& operator=(const StagingFolder&) = delete;

    /// Where to write the output itself.
    std::filesystem::path file() const { return folder_ / output_.filename(); }

    /// Flushes every staged file to disk and moves it beside the output, the output itself last.
    /// Throws OutputExists, and moves nothing, if that would replace a file without `overwrite`.
    /// The data file of a header is replaced only together with its header.
    /// `replaced` lists further files that the output takes the place of. Of two runs at once, one wins whole.
    void publish(bool overwrite, const std::function<std::vector<std::filesystem::path>()>& replaced = {}) const;

    /// Where a staged file will go.
    static std::filesystem::path targetOf(const std::filesystem::path& staged) {
        return staged.parent_path().parent_path() / staged.filename();
    }

private:
    std::filesystem::path output_;
    std::filesystem::path folder_;
};

/// Throws OutputExists when there is something at `path`.
void requireAbsent(const std::filesystem::path& path);

/// Throws Error unless the folder of `path` exists and nothing but a file is at `path`.
void requirePlaceForFile(const std::filesystem::path& path);

/// The folder that holds `path`; "." for a bare name.
std::filesystem::path folderOf(const std::filesystem::path& path);

}  // namespace voxlens
