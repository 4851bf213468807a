#include "platform/file.h"

#include <random>
#include <utility>

#include "platform/windows/handles.h"

namespace voxlens::platform {
namespace {

/// Others may meanwhile do what they could on any other system.
constexpr DWORD sharedWithAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

OVERLAPPED placeAt(std::int64_t offset) {
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(offset);
    place.OffsetHigh = static_cast<DWORD>(offset >> 32);
    return place;
}

}  // namespace

File::File(const std::filesystem::path& path, Mode mode)
    : handle_(
          numberOf(CreateFileW(path.c_str(), mode == Mode::Read ? GENERIC_READ : GENERIC_WRITE, sharedWithAll, nullptr,
                               mode == Mode::Create ? CREATE_ALWAYS : OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr))) {
    if (handle_ == -1) {
        fail(mode == Mode::Read ? "cannot open the file" : "cannot create the file");
    }
}

File::~File() {
    if (handle_ != -1) {
        CloseHandle(handleOf(handle_));
    }
}

std::optional<std::int64_t> File::size() const {
    LARGE_INTEGER bytes{};
    const bool regular =
        GetFileType(handleOf(handle_)) == FILE_TYPE_DISK && GetFileSizeEx(handleOf(handle_), &bytes) != 0;
    return regular ? std::optional<std::int64_t>(bytes.QuadPart) : std::nullopt;
}

std::int64_t File::read(std::int64_t offset, void* into, std::int64_t count) const {
    std::int64_t done = 0;
    for (DWORD got = 1; done < count && got != 0; done += got) {
        OVERLAPPED place = placeAt(offset + done);
        if (ReadFile(handleOf(handle_), static_cast<char*>(into) + done, portionOf(count - done), &got, &place) == 0 &&
            GetLastError() != ERROR_HANDLE_EOF) {
            fail("cannot read the file");
        }
    }
    return done;
}

void File::write(std::int64_t offset, const void* bytes, std::int64_t count) const {
    DWORD put = 0;
    for (std::int64_t done = 0; done < count; done += put) {
        OVERLAPPED place = placeAt(offset + done);
        if (WriteFile(handleOf(handle_), static_cast<const char*>(bytes) + done, portionOf(count - done), &put,
                      &place) == 0) {
            fail("cannot write the file");
        }
    }
}

void File::close() {
    if (CloseHandle(handleOf(std::exchange(handle_, -1))) == 0) {
        fail("cannot write the file");
    }
}

void flushToDisk(const std::filesystem::path& path) {
    if (std::filesystem::is_directory(path)) {
        for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(path)) {
            flushToDisk(entry.path());
        }
        return;
    }
    const HANDLE file = CreateFileW(path.c_str(), GENERIC_WRITE, sharedWithAll, nullptr, OPEN_EXISTING, 0, nullptr);
    const DWORD reason = file != INVALID_HANDLE_VALUE && FlushFileBuffers(file) != 0 ? 0 : GetLastError();
    if (file != INVALID_HANDLE_VALUE) {
        CloseHandle(file);
    }
    if (reason != 0) {
        fail("cannot write the file", reason);
    }
}

std::filesystem::path makeUniqueFolder(const std::filesystem::path& stem) {
    for (std::random_device random;;) {
        const std::filesystem::path folder = stem.native() + std::to_wstring(random());
        if (CreateDirectoryW(folder.c_str(), nullptr) != 0) {
            return folder;
        }
        if (const DWORD reason = GetLastError(); reason != ERROR_ALREADY_EXISTS) {
            fail("cannot write in the folder " + stem.parent_path().string(), reason);
        }
    }
}

// Only trying tells what an access list allows.
bool isWritableFolder(const std::filesystem::path& folder) {
    try {
        return std::filesystem::remove(makeUniqueFolder(folder / "trial-"));
    } catch (const std::system_error&) {
        return false;
    }
}

// A file that is shared with nobody is the lock.
LockFile::LockFile(std::filesystem::path path, bool waits) : path_(std::move(path)) {
    for (int denials = 0;; Sleep(20)) {
        handle_ = numberOf(CreateFileW(path_.c_str(), GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS,
                                       FILE_ATTRIBUTE_HIDDEN | FILE_FLAG_DELETE_ON_CLOSE, nullptr));
        const DWORD reason = GetLastError();
        if (held() || (reason == ERROR_SHARING_VIOLATION && !waits)) {
            return;
        }
        // Access is denied, too, while the last holder's file is being deleted.
        const bool going = reason == ERROR_ACCESS_DENIED && ++denials < 25;
        if (reason != ERROR_SHARING_VIOLATION && !going) {
            fail("cannot write in the folder " + path_.parent_path().string(), reason);
        }
    }
}

LockFile::~LockFile() {
    if (held()) {
        CloseHandle(handleOf(handle_));
    }
}

}  // namespace voxlens::platform
