#include "io/formats/helper_process.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "compute/image/text.h"
#include "io/formats/helper_socket.h"
#include "io/storage/file_error.h"
#include "io/storage/record.h"

namespace voxlens {
namespace {

/// Beside this code or where it is installed from there, whether this code is a program's or a library's.
std::string helperProgram(const std::string& name) {
    Dl_info found{};
    link_map* module = nullptr;
    dladdr1(reinterpret_cast<void*>(&helperProgram), &found, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP);
    const bool inLibrary = module != nullptr && module->l_name[0] != 0;
    std::error_code ignored;
    const auto folder =
        std::filesystem::canonical(inLibrary ? module->l_name : "/proc/self/exe", ignored).parent_path();
    for (const std::string_view way : split(".:" VOXLENS_DECODER_FOLDERS, ':')) {
        if (const auto program = folder / way / name; std::filesystem::exists(program, ignored)) {
            return program;
        }
    }
    return {};
}

}  // namespace

HelperProcess::HelperProcess(const std::string& name) {
    std::string program = helperProgram(name);
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw systemFailure("cannot start " + name);
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    const std::array<char*, 2> arguments{program.data(), nullptr};
    const int failure = posix_spawn(&process_, program.c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (failure != 0) {
        close(ends[0]);
        throw Error("cannot start " + name + ", which belongs beside this program; install Voxlens again");
    }
    socket_ = ends[0];
}

HelperProcess::~HelperProcess() {
    close(socket_);
    kill(process_, SIGKILL);
    waitpid(process_, nullptr, 0);
}

void HelperProcess::send(const void* bytes, std::int64_t count) const {
    sendBytes(socket_, bytes, count);
}

void HelperProcess::receive(void* into, std::int64_t count, std::int64_t workBytes, const Progress& progress) const {
    constexpr int turnsInASecond = 20;
    const std::int64_t seconds = 20 + (workBytes >> 20);
    // Turns are counted, and no clock is read, as the listener's own work and a suspension are not the helper's fault.
    for (std::int64_t done = 0, turns = 0; done < count;) {
        if (pollfd waiting{socket_, POLLIN, 0}; poll(&waiting, 1, 1000 / turnsInASecond) > 0) {
            const ssize_t got = recv(socket_, static_cast<char*>(into) + done, count - done, 0);
            requireSound(got > 0 || (got < 0 && errno == EINTR));
            done += std::max<ssize_t>(got, 0);
        } else if (++turns < seconds * turnsInASecond) {
            progress.report(0);
        } else {
            throw Error("its decoder gave no answer in " + std::to_string(seconds) +
                        " s; the file is corrupt or its drive is stuck, so copy it again");
        }
    }
}

void HelperPool::use(const std::function<void(const HelperProcess&)>& exchange) {
    std::unique_ptr<HelperProcess> helper;
    if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
        helper = std::move(idle_.back());
        idle_.pop_back();
    }
    if (!helper) {
        helper = std::make_unique<HelperProcess>(name_);
    }
    exchange(*helper);
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(helper));
}

}  // namespace voxlens
