#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

namespace voxlens {

/// Bytes that can be read at any offset, from any thread.
class ByteSource {
public:
    virtual ~ByteSource() = default;

    /// Returns how many bytes it read, which is fewer than `count` only at the end.
    virtual std::int64_t readSome(std::int64_t offset, void* into, std::int64_t count) const = 0;

    /// The length; for a compressed stream, the most that it can expand to.
    virtual std::int64_t size() const = 0;

    /// A compressed stream starts again from its beginning at each step back.
    virtual bool compressed() const { return false; }

    /// Throws Error when the bytes end first.
    void read(std::int64_t offset, void* into, std::int64_t count) const;

    /// At most `count` bytes.
    std::string text(std::int64_t offset, std::int64_t count) const;
    std::string all() const { return text(0, size()); }
};

using BytesPtr = std::shared_ptr<const ByteSource>;

/// Deflate cannot shrink data by more than this factor.
inline constexpr std::int64_t deflateRatioLimit = 1032;

/// Throws FileError when there is no such regular file.
BytesPtr bytesOfFile(const std::filesystem::path& path);
BytesPtr bytesInMemory(std::string bytes);

/// The content of the gzip or zlib stream that starts at `offset`.
BytesPtr inflated(BytesPtr stream, std::int64_t offset = 0);
BytesPtr unzippedIfGzip(const BytesPtr& bytes);

}  // namespace voxlens
