// Linux and macOS.

#include "platform/file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace voxlens::platform {
namespace {

/// macOS refuses to move more at once.
constexpr std::int64_t mostAtOnce = 1 << 30;

[[noreturn]] void fail(const std::string& what, int reason = errno) {
    throw std::system_error(reason, std::generic_category(), what);
}

int descriptorOf(std::intptr_t handle) {
    return static_cast<int>(handle);
}

}  // namespace

// O_NONBLOCK keeps a named pipe from blocking the open.
File::File(const std::filesystem::path& path, Mode mode)
    : handle_(open(path.c_str(),
                   O_CLOEXEC | (mode == Mode::Read ? O_RDONLY | O_NONBLOCK : O_WRONLY) |
                       (mode == Mode::Create ? O_CREAT | O_TRUNC : 0),
                   0666)) {
    if (handle_ < 0) {
        fail(mode == Mode::Read ? "cannot open the file" : "cannot create the file");
    }
}

File::~File() {
    if (handle_ >= 0) {
        ::close(descriptorOf(handle_));
    }
}

std::optional<std::int64_t> File::size() const {
    struct stat status {};
    const bool regular = fstat(descriptorOf(handle_), &status) == 0 && S_ISREG(status.st_mode);
    return regular ? std::optional<std::int64_t>(status.st_size) : std::nullopt;
}

std::int64_t File::read(std::int64_t offset, void* into, std::int64_t count) const {
    std::int64_t done = 0;
    for (ssize_t got = 1; done < count && got != 0; done += std::max<ssize_t>(got, 0)) {
        got = pread(descriptorOf(handle_), static_cast<char*>(into) + done, std::min(count - done, mostAtOnce),
                    offset + done);
        if (got < 0 && errno != EINTR) {
            fail("cannot read the file");
        }
    }
    return done;
}

void File::write(std::int64_t offset, const void* bytes, std::int64_t count) const {
    for (std::int64_t done = 0; done < count;) {
        const ssize_t put = pwrite(descriptorOf(handle_), static_cast<const char*>(bytes) + done,
                                   std::min(count - done, mostAtOnce), offset + done);
        if (put < 0 && errno != EINTR) {
            fail("cannot write the file");
        }
        done += std::max<ssize_t>(put, 0);
    }
}

void File::close() {
    if (::close(descriptorOf(std::exchange(handle_, -1))) != 0) {
        fail("cannot write the file");
    }
}

void flushToDisk(const std::filesystem::path& path) {
    const bool folder = std::filesystem::is_directory(path);
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        fail("cannot write the file");
    }
#ifdef __linux__
    const int reason = (folder ? syncfs(descriptor) : fsync(descriptor)) == 0 ? 0 : errno;
#else
    if (folder) {
        sync();
    }
    const int reason = fsync(descriptor) == 0 ? 0 : errno;
#endif
    close(descriptor);
    if (reason != 0 && reason != EINVAL) {
        fail("cannot write the file", reason);
    }
}

std::filesystem::path makeUniqueFolder(const std::filesystem::path& stem) {
    std::string name = stem.string() + "XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
        fail("cannot write in the folder " + stem.parent_path().string());
    }
    return name;
}

bool isWritableFolder(const std::filesystem::path& folder) {
    return access(folder.c_str(), W_OK) == 0;
}

LockFile::LockFile(std::filesystem::path path, bool waits) : path_(std::move(path)) {
    for (int failure = 0; !held() && failure != EWOULDBLOCK;) {
        int descriptor = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
        if (descriptor < 0 && errno == EACCES && std::filesystem::exists(path_)) {  // It is another user's.
            descriptor = open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
        }
        if (descriptor < 0) {
            fail("cannot write in the folder " + path_.parent_path().string());
        }
        failure = flock(descriptor, LOCK_EX | (waits ? 0 : LOCK_NB)) == 0 ? 0 : errno;
        // Whoever held it has removed the file, and another run may have made a new one since.
        struct stat opened {};
        struct stat named {};
        const bool current =
            fstat(descriptor, &opened) == 0 && stat(path_.c_str(), &named) == 0 && opened.st_ino == named.st_ino;
        if (current && failure != EWOULDBLOCK && failure != EINTR) {
            handle_ = descriptor;
        } else {
            close(descriptor);
        }
    }
}

LockFile::~LockFile() {
    if (held()) {
        unlink(path_.c_str());
        close(descriptorOf(handle_));
    }
}

}  // namespace voxlens::platform
