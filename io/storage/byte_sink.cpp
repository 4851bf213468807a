#include "io/storage/byte_sink.h"

#include <isa-l/igzip_lib.h>

#include <utility>
#include <vector>

#include "io/storage/file_error.h"
#include "platform/file.h"

namespace voxlens {
namespace {

class FileSink final : public ByteSink {
public:
    explicit FileSink(const std::filesystem::path& path, platform::File::Mode mode = platform::File::Mode::Create)
        : file_(withSystemErrors([&] { return platform::File(path, mode); })) {}

    void write(std::int64_t offset, const void* bytes, std::int64_t count) override {
        withSystemErrors([&] { file_.write(offset, bytes, count); });
    }

    void finish() override {
        withSystemErrors([&] { file_.close(); });
    }

private:
    platform::File file_;
};

class GzipSink final : public ByteSink {
public:
    explicit GzipSink(const std::filesystem::path& path) : file_(path) {
        isal_deflate_init(&state_);
        state_.gzip_flag = IGZIP_GZIP;
        state_.level = 2;  // On noisy voxels the highest level gains a few percent for several times the time.
        state_.level_buf = tables_.data();
        state_.level_buf_size = tables_.size();
    }

    void write(std::int64_t offset, const void* bytes, std::int64_t count) override {
        if (offset != std::exchange(taken_, taken_ + count)) {
            throw std::logic_error("a compressed file must be written in order");
        }
        state_.next_in = static_cast<std::uint8_t*>(const_cast<void*>(bytes));
        for (; count > 0; count -= 1 << 30) {
            state_.avail_in = std::min<std::int64_t>(count, 1 << 30);
            while (state_.avail_in > 0) {
                pack();
            }
        }
    }

    void finish() override {
        state_.end_of_stream = 1;
        while (state_.internal_state.state != ZSTATE_END) {
            pack();
        }
        file_.finish();
    }

    bool compressed() const override { return true; }

private:
    void pack() {
        state_.next_out = packed_.data();
        state_.avail_out = packed_.size();
        if (isal_deflate(&state_) != COMP_OK) {
            throw std::logic_error("ISA-L refuses its settings");
        }
        const std::int64_t count = state_.next_out - packed_.data();
        file_.write(std::exchange(written_, written_ + count), packed_.data(), count);
    }

    FileSink file_;
    isal_zstream state_{};
    std::vector<std::uint8_t> tables_ = std::vector<std::uint8_t>(ISAL_DEF_LVL2_DEFAULT);
    std::vector<std::uint8_t> packed_ = std::vector<std::uint8_t>(1 << 20);
    std::int64_t taken_ = 0;
    std::int64_t written_ = 0;
};

}  // namespace

std::unique_ptr<ByteSink> createFile(const std::filesystem::path& path) {
    return std::make_unique<FileSink>(path);
}

std::unique_ptr<ByteSink> reopenFile(const std::filesystem::path& path) {
    return std::make_unique<FileSink>(path, platform::File::Mode::Change);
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
