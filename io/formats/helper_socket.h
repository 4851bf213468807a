#pragma once

// What a program and its helpers share. They are built together, so structs go as they lie in memory.

#include <sys/resource.h>
#include <sys/socket.h>

#include <cerrno>
#include <csignal>
#include <cstdint>

namespace voxlens {

/// These return false when the other side has gone.
inline bool sendBytes(int socket, const void* bytes, std::int64_t count) {
    for (std::int64_t done = 0; done < count;) {
        const ssize_t sent = send(socket, static_cast<const char*>(bytes) + done, count - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) {
            return false;
        }
        done += sent < 0 ? 0 : sent;
    }
    return true;
}

inline bool receiveBytes(int socket, void* into, std::int64_t count) {
    for (std::int64_t done = 0; done < count;) {
        const ssize_t got = recv(socket, static_cast<char*>(into) + done, count - done, MSG_WAITALL);
        if (got == 0 || (got < 0 && errno != EINTR)) {
            return false;
        }
        done += got < 0 ? 0 : got;
    }
    return true;
}

/// The first thing that a helper does.
inline void becomeHelper() {
    std::signal(SIGINT, SIG_IGN);   // Ctrl-C is for the program that asks; this one ends when its socket closes.
    const rlimit noCoreFile{0, 0};  // It could hold patient data.
    setrlimit(RLIMIT_CORE, &noCoreFile);
}

}  // namespace voxlens
