#include "io/storage/staging_folder.h"

#include "io/image_writer.h"
#include "io/storage/file_error.h"
#include "io/storage/file_lock.h"
#include "io/storage/note.h"

namespace voxlens {

StagingFolder::StagingFolder(const std::filesystem::path& output)
    : output_(output),
      folder_(withSystemErrors([&] { return platform::makeUniqueFolder(folderOf(output) / ".voxlens-unfinished-"); })) {
}

StagingFolder::~StagingFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
}

void StagingFolder::publish(bool overwrite, const std::function<std::vector<std::filesystem::path>()>& replaced) const {
    std::vector<std::filesystem::path> files(std::filesystem::directory_iterator(folder_), {});
    std::ranges::sort(files, {}, [&](const auto& staged) { return std::pair(staged == file(), staged); });
    withSystemErrors([&] { std::ranges::for_each(files, platform::flushToDisk); });
    const FileLock lock(output_, FileLock::IfTaken::Wait);
    std::vector<std::filesystem::path> obsolete = replaced ? replaced() : std::vector<std::filesystem::path>();
    if (!overwrite) {
        std::ranges::for_each(obsolete, requireAbsent);
    }
    std::erase_if(obsolete, [&](const auto& earlier) { return std::filesystem::exists(folder_ / earlier.filename()); });
    const bool newHeader = std::filesystem::exists(file()) && !std::filesystem::exists(output_);
    for (const auto& staged : files) {
        const std::filesystem::path target = output_.parent_path() / staged.filename();
        // A sidecar belongs to its file, so one that has lost its file is not worth keeping.
        if (staged != sidecarOf(file()) && newHeader && std::filesystem::exists(target)) {
            throw Error("its voxels would replace " + target.string() +
                        ", which is another file's; choose another name");
        }
        if (staged != sidecarOf(file()) && !overwrite) {
            requireAbsent(target);
        }
    }
    for (const auto& staged : files) {
        const std::filesystem::path target = output_.parent_path() / staged.filename();
        if (std::filesystem::is_regular_file(target)) {  // A private file stays private.
            std::error_code unsupported;
            std::filesystem::permissions(staged, std::filesystem::status(target).permissions(), unsupported);
        }
        std::filesystem::rename(staged, target);
    }
    for (const auto& earlier : obsolete) {
        std::filesystem::remove(earlier);
    }
    if (std::error_code ignored; std::ranges::count(files, sidecarOf(file())) == 0) {
        std::filesystem::remove(sidecarOf(output_), ignored);
    }
}

void requireAbsent(const std::filesystem::path& path) {
    if (std::filesystem::exists(std::filesystem::symlink_status(path))) {
        throw OutputExists(path.string() + ": this exists already");
    }
}

void requirePlaceForFile(const std::filesystem::path& path) {
    if (!std::filesystem::is_directory(folderOf(path))) {
        throw Error("the folder " + folderOf(path).string() + " does not exist; create it first");
    }
    if (std::filesystem::exists(path) && !std::filesystem::is_regular_file(path)) {
        throw Error("this is a folder or a device, not a file; choose another name");
    }
}

std::filesystem::path folderOf(const std::filesystem::path& path) {
    return path.has_parent_path() ? path.parent_path() : ".";
}

}  // namespace voxlens
