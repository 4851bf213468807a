#include "io/storage/record.h"

#include "compute/image/error.h"

namespace voxlens {

Record::Record(BytesPtr bytes, std::endian order) : bytes_(std::move(bytes)), order_(order), size_(bytes_->size()) {}

Record Record::part(std::int64_t offset, std::int64_t length) const {
    require(offset, length);
    Record inner(bytes_, order_);
    inner.start_ = start_ + offset;
    inner.size_ = length;
    return inner;
}

Record Record::from(std::int64_t offset) const {
    require(offset, 0);
    return part(offset, size_ - offset);
}

Record Record::inOrder(std::endian order) const {
    Record same = from(0);
    same.order_ = order;
    return same;
}

std::string Record::bytesAt(std::int64_t offset, std::int64_t length) const {
    require(offset, length);
    requireSound(length <= metadataByteLimit);
    std::string bytes(length, '\0');
    copy(offset, bytes.data(), length);
    return bytes;
}

std::string Record::textAt(std::int64_t offset, std::int64_t length) const {
    const std::string bytes = bytesAt(offset, length);
    return bytes.substr(0, bytes.find('\0'));
}

std::int64_t Record::skip(std::int64_t length) {
    require(position_, length);
    position_ += length;
    return position_ - length;
}

std::int64_t Record::checkedCount(std::int64_t count) {
    requireSound(count >= 0 && count < std::int64_t{1} << 53);
    return count;
}

void Record::require(std::int64_t offset, std::int64_t length) const {
    requireSound(offset >= 0 && length >= 0 && offset <= size_ && length <= size_ - offset);
}

void Record::copy(std::int64_t offset, char* into, std::int64_t length) const {
    constexpr std::int64_t windowBytes = 2048;
    require(offset, length);
    if (length > windowBytes) {
        return bytes_->read(start_ + offset, into, length);
    }
    if (offset < windowStart_ || offset + length > windowStart_ + std::ssize(window_)) {
        window_ = bytes_->text(start_ + offset, std::min(windowBytes, size_ - offset));
        windowStart_ = offset;
    }
    requireSound(window_.copy(into, length, offset - windowStart_) == static_cast<std::size_t>(length));
}

void requireSound(bool sound) {
    if (!sound) {
        throw Error("the file is cut short or corrupt; copy it again");
    }
}

}  // namespace voxlens
