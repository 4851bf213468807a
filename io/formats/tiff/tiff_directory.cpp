#include "io/formats/tiff/tiff_directory.h"

#include <tiff.h>

namespace voxlens {
namespace {

std::endian tiffOrderOf(const Record& file) {
    return file.at<char>(0) == 'M' ? std::endian::big : std::endian::little;
}

}  // namespace

std::optional<TiffDirectory> TiffDirectory::first(const BytesPtr& bytes) {
    using namespace std::string_view_literals;
    if (const std::string head = bytes->text(0, 4); head != "II*\0"sv && head != "MM\0*"sv) {
        return std::nullopt;
    }
    const Record file(bytes, tiffOrderOf(Record(bytes)));
    return TiffDirectory(file, file.countAt<std::uint32_t>(4));
}

TiffDirectory::TiffDirectory(Record file, std::int64_t position) : file_(std::move(file)), order_(tiffOrderOf(file_)) {
    Record fields = file_.from(position);
    for (int left = fields.next<std::uint16_t>(); left > 0; --left) {
        const int tag = fields.at<std::uint16_t>(fields.position());
        entries_.emplace(tag, fields.nextBytes(12));
    }
    next_ = fields.left() >= 4 ? fields.nextCount<std::uint32_t>() : 0;
}

std::optional<TiffDirectory> TiffDirectory::next() const {
    return next_ == 0 ? std::nullopt : std::optional(TiffDirectory(file_, next_));
}

Record TiffDirectory::entry(int tag) const {
    requireSound(has(tag));
    return Record(bytesInMemory(entries_.at(tag)), order_);
}

std::vector<std::int64_t> TiffDirectory::numbers(int tag) const {
    const bool wide = entry(tag).at<std::uint16_t>(2) != TIFF_SHORT;
    requireSound(count(tag) > 0 && count(tag) <= 1 << 20);
    Record values = count(tag) * (wide ? 4 : 2) <= 4 ? entry(tag).from(8) : target(tag);
    std::vector<std::int64_t> numbers(count(tag));
    std::ranges::generate(numbers,
                          [&] { return wide ? values.nextCount<std::uint32_t>() : values.nextCount<std::uint16_t>(); });
    return numbers;
}

}  // namespace voxlens
