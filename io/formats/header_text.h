#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/storage/byte_source.h"

namespace voxlens {

/// The runs of `text` between any of `separators`.
std::vector<std::string_view> wordsOf(std::string_view text, std::string_view separators = " \t\r\n");

/// These throw Error naming `field` when a word is not such a number.
std::vector<double> numbersOf(std::string_view field, std::string_view text, std::string_view separators = " \t\r\n");
std::vector<std::int64_t> integersOf(std::string_view field, std::string_view text,
                                     std::string_view separators = " \t\r\n");
std::int64_t integerOf(std::string_view field, std::string_view text);

std::string formatNumbers(std::span<const double> values, std::string_view separator = " ");

/// The lines of a text header that binary data may follow.
class HeaderLines {
public:
    explicit HeaderLines(BytesPtr bytes, std::int64_t offset = 0)
        : bytes_(std::move(bytes)), start_(offset), offset_(offset) {}

    /// The next line without its ending or byte-order mark; nothing at the end. Throws Error for an endless header.
    std::optional<std::string> next();

    /// Where the next line starts.
    std::int64_t offset() const { return offset_; }

private:
    BytesPtr bytes_;
    std::int64_t start_;
    std::int64_t offset_;
    int count_ = 0;
};

/// A header's values by their names, in any letter case.
class HeaderFields {
public:
    /// The first value of a name counts.
    void add(std::string_view name, std::string_view value);
    bool has(std::string_view name) const;

    /// The value of the first of `names` that the header has, else `otherwise`.
    std::string get(std::initializer_list<std::string_view> names, std::string_view otherwise = {}) const;

    /// Throws Error when the header lacks it.
    const std::string& required(std::string_view name) const;

private:
    std::map<std::string, std::string> values_;
};

}  // namespace voxlens
