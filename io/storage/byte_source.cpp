#include "io/storage/byte_source.h"

#include <zlib.h>

#include <algorithm>
#include <mutex>
#include <vector>

#include "io/storage/file_error.h"
#include "platform/file.h"

namespace voxlens {
namespace {

class FileBytes final : public ByteSource {
public:
    explicit FileBytes(const std::filesystem::path& path)
        : file_(namingFile(path, [&] { return platform::File(path, platform::File::Mode::Read); })),
          size_(file_.size().value_or(-1)) {
        if (size_ < 0) {
            throw FileError(path, "this is not a regular file");
        }
    }

    std::int64_t readSome(std::int64_t offset, void* into, std::int64_t count) const override {
        return withSystemErrors([&] { return file_.read(offset, into, count); });
    }

    std::int64_t size() const override { return size_; }

private:
    platform::File file_;
    std::int64_t size_;
};

class MemoryBytes final : public ByteSource {
public:
    explicit MemoryBytes(std::string bytes) : bytes_(std::move(bytes)) {}

    std::int64_t readSome(std::int64_t offset, void* into, std::int64_t count) const override {
        return offset >= size() ? 0 : bytes_.copy(static_cast<char*>(into), count, offset);
    }

    std::int64_t size() const override { return std::ssize(bytes_); }

private:
    std::string bytes_;
};

class InflatedBytes final : public ByteSource {
public:
    InflatedBytes(BytesPtr stream, std::int64_t start) : stream_(std::move(stream)), start_(start), next_(start) {
        constexpr int gzipOrZlib = MAX_WBITS + 32;
        if (inflateInit2(&state_, gzipOrZlib) != Z_OK) {
            throw std::bad_alloc();
        }
    }

    ~InflatedBytes() override { inflateEnd(&state_); }
    InflatedBytes(const InflatedBytes&) = delete;
    InflatedBytes& operator=(const InflatedBytes&) = delete;

    std::int64_t readSome(std::int64_t offset, void* into, std::int64_t count) const override {
        const std::scoped_lock lock(mutex_);
        if (offset < position_) {
            inflateReset(&state_);
            state_.avail_in = 0;
            next_ = start_;
            position_ = 0;
            ended_ = false;
        }
        while (position_ < offset && !ended_) {
            expand(skipped_.data(), std::min(offset - position_, std::ssize(skipped_)));
        }
        std::int64_t done = 0;
        while (done < count && !ended_) {
            done += expand(static_cast<Bytef*>(into) + done, std::min<std::int64_t>(count - done, 1 << 30));
        }
        return done;
    }

    std::int64_t size() const override {
        return std::max<std::int64_t>(stream_->size() - start_, 0) * deflateRatioLimit;
    }

    bool compressed() const override { return true; }

private:
    std::int64_t expand(Bytef* into, std::int64_t count) const {
        if (state_.avail_in == 0) {
            state_.next_in = input_.data();
            state_.avail_in = stream_->readSome(next_, input_.data(), std::ssize(input_));
            next_ += state_.avail_in;
        }
        state_.next_out = into;
        state_.avail_out = count;
        const int status = inflate(&state_, Z_NO_FLUSH);
        position_ += count - state_.avail_out;
        if (status == Z_STREAM_END) {
            ended_ = stream_->text(next_ - state_.avail_in, 2) != "\x1f\x8b";  // bgzip writes many members.
            inflateReset(&state_);
        } else if (status == Z_BUF_ERROR) {
            throw Error("the compressed data ends early; copy the file again");
        } else if (status != Z_OK) {
            throw Error("the compressed data is corrupt; copy the file again");
        }
        return count - state_.avail_out;
    }

    BytesPtr stream_;
    std::int64_t start_;
    mutable std::mutex mutex_;
    mutable z_stream state_{};
    mutable std::vector<Bytef> input_ = std::vector<Bytef>(1 << 16);
    mutable std::vector<Bytef> skipped_ = std::vector<Bytef>(1 << 16);
    mutable std::int64_t next_;
    mutable std::int64_t position_ = 0;
    mutable bool ended_ = false;
};

}  // namespace

void ByteSource::read(std::int64_t offset, void* into, std::int64_t count) const {
    if (offset < 0 || readSome(offset, into, count) != count) {
        throw Error("the file ends early; copy it again");
    }
}

std::string ByteSource::text(std::int64_t offset, std::int64_t count) const {
    if (offset < 0 || offset >= size() || count <= 0) {
        return {};
    }
    std::string bytes(std::min(count, size() - offset), '\0');
    bytes.resize(readSome(offset, bytes.data(), std::ssize(bytes)));
    return bytes;
}

BytesPtr bytesOfFile(const std::filesystem::path& path) {
    return std::make_shared<FileBytes>(path);
}

BytesPtr bytesInMemory(std::string bytes) {
    return std::make_shared<MemoryBytes>(std::move(bytes));
}

BytesPtr inflated(BytesPtr stream, std::int64_t offset) {
    return std::make_shared<InflatedBytes>(std::move(stream), offset);
}

BytesPtr unzippedIfGzip(const BytesPtr& bytes) {
    return bytes->text(0, 2) == "\x1f\x8b" ? inflated(bytes) : bytes;
}

}  // namespace voxlens
