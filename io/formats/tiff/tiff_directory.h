#pragma once

#include <map>
#include <optional>
#include <vector>

#include "io/storage/record.h"

namespace voxlens {

/// A directory of a classic TIFF file as it lies there, for the tags of instruments that break TIFF's rules.
class TiffDirectory {
public:
    /// Nothing for BigTIFF, or for a file of another format.
    static std::optional<TiffDirectory> first(const BytesPtr& bytes);

    std::optional<TiffDirectory> next() const;
    std::int64_t nextPosition() const { return next_; }
    const Record& file() const { return file_; }

    bool has(int tag) const { return entries_.contains(tag); }

    // These throw Error when the tag is missing.
    std::int64_t count(int tag) const { return entry(tag).countAt<std::uint32_t>(4); }

    /// The file from where the tag points, whatever its type and count say.
    Record target(int tag) const { return file_.from(entry(tag).countAt<std::uint32_t>(8)); }

    /// Of a tag of 16 or 32 bits.
    std::vector<std::int64_t> numbers(int tag) const;
    std::int64_t number(int tag, std::int64_t otherwise) const { return has(tag) ? numbers(tag).front() : otherwise; }

    /// Empty when the tag is missing.
    std::string text(int tag) const { return has(tag) && count(tag) > 4 ? target(tag).bytesAt(0, count(tag)) : ""; }

private:
    TiffDirectory(Record file, std::int64_t position);

    Record entry(int tag) const;

    Record file_;
    std::map<int, std::string> entries_;
    std::int64_t next_;
    std::endian order_;
};

}  // namespace voxlens
