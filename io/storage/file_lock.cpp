#include "io/storage/file_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "io/storage/file_error.h"
#include "io/storage/staging_folder.h"

namespace voxlens {

FileLock::FileLock(const std::filesystem::path& output, IfTaken ifTaken) {
    const std::string name = output.filename().string();
    path_ = folderOf(output) / (".voxlens-lock-" + std::to_string(XXH3_64bits(name.data(), name.size())));
    while (true) {
        descriptor_ = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
        if (descriptor_ < 0 && errno == EACCES && std::filesystem::exists(path_)) {  // It is another user's.
            descriptor_ = open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
        }
        if (descriptor_ < 0) {
            throw systemFailure("cannot write in the folder " + folderOf(output).string());
        }
        const int failure = flock(descriptor_, LOCK_EX | (ifTaken == IfTaken::Fail ? LOCK_NB : 0)) == 0 ? 0 : errno;
        // Whoever held it has removed the file, and another run may have made a new one since.
        struct stat held {};
        struct stat named {};
        const bool current =
            fstat(descriptor_, &held) == 0 && stat(path_.c_str(), &named) == 0 && held.st_ino == named.st_ino;
        if (current && failure != EWOULDBLOCK && failure != EINTR) {
            return;
        }
        close(descriptor_);
        if (failure == EWOULDBLOCK) {
            throw Error("another run is writing it now; wait for that, or choose another name");
        }
    }
}

FileLock::~FileLock() {
    unlink(path_.c_str());
    close(descriptor_);
}

}  // namespace voxlens
