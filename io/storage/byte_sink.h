#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string_view>

namespace voxlens {

/// A file being written. Failures are thrown as Error.
class ByteSink {
public:
    virtual ~ByteSink() = default;

    virtual void write(std::int64_t offset, const void* bytes, std::int64_t count) = 0;

    /// Reports the failures that only show at the end.
    virtual void finish() = 0;

    /// A compressed sink takes its bytes in order only.
    virtual bool compressed() const { return false; }

    void writeText(std::int64_t offset, std::string_view text) { write(offset, text.data(), std::ssize(text)); }
};

std::unique_ptr<ByteSink> createFile(const std::filesystem::path& path);
std::unique_ptr<ByteSink> reopenFile(const std::filesystem::path& path);
std::unique_ptr<ByteSink> createGzipFile(const std::filesystem::path& path);

void writeWholeFile(const std::filesystem::path& path, std::string_view bytes);

}  // namespace voxlens
