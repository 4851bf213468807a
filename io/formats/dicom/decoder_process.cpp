#include "io/formats/dicom/decoder_process.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <span>

#include "compute/image/text.h"
#include "io/storage/file_error.h"

namespace voxlens {

namespace {

/// Beside this code or where it is installed from there, whether this code is a program's or a library's.
std::string decoderProgram() {
    Dl_info found{};
    link_map* module = nullptr;
    dladdr1(reinterpret_cast<void*>(&decoderProgram), &found, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP);
    const bool inLibrary = module != nullptr && module->l_name[0] != 0;
    std::error_code ignored;
    const auto folder =
        std::filesystem::canonical(inLibrary ? module->l_name : "/proc/self/exe", ignored).parent_path();
    for (const std::string_view way : split(".:" VOXLENS_DECODER_FOLDERS, ':')) {
        if (const auto program = folder / way / "voxlens-dicom"; std::filesystem::exists(program, ignored)) {
            return program;
        }
    }
    return {};
}

}  // namespace

void DicomDecoder::start() {
    std::string program = decoderProgram();
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw systemFailure("cannot start the DICOM decoder");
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
        throw Error("cannot start voxlens-dicom, which belongs beside this program; install Voxlens again");
    }
    socket_ = ends[0];
    const timeval patience{300, 0};
    setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
}

void DicomDecoder::stop() {
    if (socket_ >= 0) {
        close(socket_);
        socket_ = -1;
        kill(process_, SIGKILL);
        waitpid(process_, nullptr, 0);
    }
}

void DicomDecoder::receive(const std::filesystem::path& path, void* into, std::int64_t count) {
    if (!receiveDicomBytes(socket_, into, count)) {
        stop();
        throw FileError(path, dicomCutShort);
    }
}

DicomHeader DicomDecoder::ask(const std::filesystem::path& path, int frame) {
    if (socket_ < 0) {
        start();
    }
    const std::string name = std::filesystem::absolute(path);
    const DicomRequest request{static_cast<std::int32_t>(name.size()), frame, paletteIndices_};
    sendDicomBytes(socket_, &request, sizeof request);  // A failure shows in the answer.
    sendDicomBytes(socket_, name.data(), request.pathLength);
    DicomHeader header;
    receive(path, &header, sizeof header);
    if (header.problem.front() != 0) {
        throw FileError(path, header.problem.data());
    }
    return header;
}

DicomFile DicomDecoder::describe(const std::filesystem::path& path) {
    DicomFile file{path, ask(path, -1), {}};
    file.frames.resize(file.header.frameCount);
    receive(path, file.frames.data(), static_cast<std::int64_t>(std::span(file.frames).size_bytes()));
    return file;
}

std::vector<std::byte> DicomDecoder::pixels(const DicomFile& file, int frame) {
    std::vector<std::byte> bytes(ask(file.path, frame).frameBytes());
    receive(file.path, bytes.data(), std::ssize(bytes));
    if (std::ssize(bytes) != file.header.frameBytes()) {
        throw FileError(file.path, "the file has changed since it was opened");
    }
    return bytes;
}

}  // namespace voxlens
