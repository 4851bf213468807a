// Linux and macOS.

#include "platform/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
#include <crt_externs.h>
#define environ (*_NSGetEnviron())
#endif

#include <algorithm>
#include <array>
#include <csignal>

namespace voxlens::platform {
namespace {

std::array<int, 2> connectedSockets() {
    std::array<int, 2> ends{};
#ifdef SOCK_CLOEXEC
    const int status = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
#else
    const int status = socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data());
    for (int index = 0; status == 0 && index < 2; ++index) {
        fcntl(ends.at(index), F_SETFD, FD_CLOEXEC);
    }
#endif
    return status == 0 ? ends : throw std::system_error(errno, std::generic_category());
}

bool sendAll(int socket, const void* bytes, std::int64_t count) {
    for (std::int64_t done = 0; done < count;) {
        const ssize_t sent = send(socket, static_cast<const char*>(bytes) + done, count - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) {
            return false;
        }
        done += std::max<ssize_t>(sent, 0);
    }
    return true;
}

std::optional<std::int64_t> receiveSome(int socket, void* into, std::int64_t most) {
    const ssize_t got = recv(socket, into, most, 0);
    return got > 0 || (got < 0 && errno == EINTR) ? std::optional(std::max<std::int64_t>(got, 0)) : std::nullopt;
}

}  // namespace

ChildProcess::ChildProcess(const std::filesystem::path& program) {
    const std::array<int, 2> ends = connectedSockets();
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    std::string name = program.string();
    const std::array<char*, 2> arguments{name.data(), nullptr};
    pid_t process = 0;
    const int failure = posix_spawn(&process, name.c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (failure != 0) {
        close(ends[0]);
        throw std::system_error(failure, std::generic_category());
    }
    channel_ = ends[0];
    process_ = process;
}

ChildProcess::~ChildProcess() {
    close(static_cast<int>(channel_));
    kill(static_cast<pid_t>(process_), SIGKILL);
    waitpid(static_cast<pid_t>(process_), nullptr, 0);
}

void ChildProcess::send(const void* bytes, std::int64_t count) const {
    sendAll(static_cast<int>(channel_), bytes, count);
}

std::optional<std::int64_t> ChildProcess::receive(void* into, std::int64_t most,
                                                  std::chrono::milliseconds patience) const {
    pollfd waiting{static_cast<int>(channel_), POLLIN, 0};
    return poll(&waiting, 1, static_cast<int>(patience.count())) > 0 ? receiveSome(waiting.fd, into, most) : 0;
}

bool ChildProcess::exists(const std::filesystem::path& program) {
    return access(program.c_str(), F_OK) == 0;
}

void becomeChild() {
    std::signal(SIGINT, SIG_IGN);
    const rlimit noCoreFile{0, 0};
    setrlimit(RLIMIT_CORE, &noCoreFile);
}

bool sendToParent(const void* bytes, std::int64_t count) {
    return sendAll(STDIN_FILENO, bytes, count);
}

bool receiveFromParent(void* into, std::int64_t count) {
    for (std::int64_t done = 0; done < count;) {
        const std::optional<std::int64_t> got =
            receiveSome(STDIN_FILENO, static_cast<char*>(into) + done, count - done);
        if (!got) {
            return false;
        }
        done += *got;
    }
    return true;
}

}  // namespace voxlens::platform
