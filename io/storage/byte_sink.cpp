#include "io/storage/byte_sink.h"

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include <utility>

#include "io/storage/file_error.h"

namespace voxlens {
namespace {

class FileSink final : public ByteSink {
public:
    explicit FileSink(const std::filesystem::path& path, int mode = O_CREAT | O_TRUNC)
        : descriptor_(open(path.c_str(), O_WRONLY | O_CLOEXEC | mode, 0666)) {
        if (descriptor_ < 0) {
            throw systemFailure("cannot create the file");
        }
    }

    ~FileSink() override {
        if (descriptor_ >= 0) {
            close(descriptor_);
        }
    }

    FileSink(const FileSink&) = delete;
    FileSink& operator=(const FileSink&) = delete;

    void write(std::int64_t offset, const void* bytes, std::int64_t count) override {
        for (std::int64_t done = 0; done < count;) {
            const ssize_t put =
                pwrite(descriptor_, static_cast<const char*>(bytes) + done, count - done, offset + done);
            if (put < 0 && errno != EINTR) {
                throw systemFailure("cannot write the file");
            }
            done += std::max<ssize_t>(put, 0);
        }
    }

    void finish() override {
        if (close(std::exchange(descriptor_, -1)) != 0) {
            throw systemFailure("cannot write the file");
        }
    }

private:
    int descriptor_;
};

class GzipSink final : public ByteSink {
public:
    // Level 1: on noisy voxels the higher levels gain a few percent for several times the time.
    explicit GzipSink(const std::filesystem::path& path) : file_(gzopen(path.c_str(), "wbe1"), gzclose) {
        if (!file_) {
            throw systemFailure("cannot create the file");
        }
    }

    void write(std::int64_t offset, const void* bytes, std::int64_t count) override {
        if (offset != gztell(file_.get())) {
            throw std::logic_error("a compressed file must be written in order");
        }
        if (gzfwrite(bytes, 1, count, file_.get()) != static_cast<std::size_t>(count)) {
            throw systemFailure("cannot write the file");
        }
    }

    void finish() override {
        if (gzclose(file_.release()) != Z_OK) {
            throw systemFailure("cannot write the file");
        }
    }

    bool compressed() const override { return true; }

private:
    std::unique_ptr<gzFile_s, int (*)(gzFile)> file_;
};

}  // namespace

std::unique_ptr<ByteSink> createFile(const std::filesystem::path& path) {
    return std::make_unique<FileSink>(path);
}

std::unique_ptr<ByteSink> reopenFile(const std::filesystem::path& path) {
    return std::make_unique<FileSink>(path, 0);
}

std::unique_ptr<ByteSink> createGzipFile(const std::filesystem::path& path) {
    return std::make_unique<GzipSink>(path);
}

void writeWholeFile(const std::filesystem::path& path, std::string_view bytes) {
    FileSink file(path);
    file.writeText(0, bytes);
    file.finish();
}

}  // namespace voxlens
