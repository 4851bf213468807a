#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "io/storage/byte_source.h"

namespace voxlens {

/// The most that a reader takes into memory as one piece of metadata.
inline constexpr std::int64_t metadataByteLimit = std::int64_t{256} << 20;

/// A stretch of binary fields, read at their offsets or one after another. Whatever would reach beyond the stretch
/// throws Error, so a reader may pass it any number that it found in a file. For one thread at a time.
class Record {
public:
    explicit Record(BytesPtr bytes, std::endian order = std::endian::little);

    std::int64_t size() const { return size_; }

    /// Where the stretch starts in its source.
    std::int64_t start() const { return start_; }

    Record part(std::int64_t offset, std::int64_t length) const;
    Record from(std::int64_t offset) const;
    Record inOrder(std::endian order) const;

    template <class T>
    T at(std::int64_t offset) const {
        std::array<char, sizeof(T)> field{};
        copy(offset, field.data(), sizeof(T));
        if (order_ != std::endian::native) {
            std::ranges::reverse(field);
        }
        return std::bit_cast<T>(field);
    }

    /// A count, length or offset: not negative, and so small that sums of a few cannot overflow.
    template <class T>
    std::int64_t countAt(std::int64_t offset) const {
        return checkedCount(static_cast<std::int64_t>(at<T>(offset)));
    }

    std::string bytesAt(std::int64_t offset, std::int64_t length) const;

    /// A field of `length` bytes, up to its first zero.
    std::string textAt(std::int64_t offset, std::int64_t length) const;

    std::int64_t position() const { return position_; }
    std::int64_t left() const { return size_ - position_; }

    /// Moves on by `length`, and gives the position before.
    std::int64_t skip(std::int64_t length);

    template <class T>
    T next() {
        return at<T>(skip(sizeof(T)));
    }

    template <class T>
    std::int64_t nextCount() {
        return countAt<T>(skip(sizeof(T)));
    }

    std::string nextBytes(std::int64_t length) { return bytesAt(skip(length), length); }
    Record nextPart(std::int64_t length) { return part(skip(length), length); }

private:
    static std::int64_t checkedCount(std::int64_t count);
    void require(std::int64_t offset, std::int64_t length) const;
    void copy(std::int64_t offset, char* into, std::int64_t length) const;

    BytesPtr bytes_;
    std::endian order_;
    std::int64_t start_ = 0;
    std::int64_t size_;
    std::int64_t position_ = 0;
    mutable std::string window_;  ///< Spares a system call for each field.
    mutable std::int64_t windowStart_ = 0;
};

/// Throws the Error of a damaged file unless `sound`.
void requireSound(bool sound);

}  // namespace voxlens
