#pragma once

#include <filesystem>

#include "compute/image/error.h"

namespace voxlens {

/// A failure whose message names its file already.
class FileError : public Error {
public:
    FileError(const std::filesystem::path& path, const std::string& cause) : Error(path.string() + ": " + cause) {}
};

/// Throws the exception in flight again, with `path` before its message unless it names a file already.
[[noreturn]] void rethrowNaming(const std::filesystem::path& path);

/// Runs `work`, so that the code within can state causes alone.
template <class Work>
decltype(auto) namingFile(const std::filesystem::path& path, Work&& work) {
    try {
        return work();
    } catch (...) {
        rethrowNaming(path);
    }
}

/// Runs `work`, which calls the system through platform/, and throws its failure as an Error.
template <class Work>
decltype(auto) withSystemErrors(Work&& work) {
    try {
        return work();
    } catch (const std::system_error& error) {
        throw Error(error.what());
    }
}

/// A piece of a file, made short and printable and put in quotes.
std::string excerpt(std::string_view text);

}  // namespace voxlens
