#include "io/formats/header_text.h"

#include <cmath>

#include "compute/image/text.h"
#include "io/storage/file_error.h"
#include "io/storage/note.h"

namespace voxlens {

std::vector<std::string_view> wordsOf(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> words;
    for (std::size_t at = text.find_first_not_of(separators); at != std::string_view::npos;) {
        words.push_back(text.substr(at, text.find_first_of(separators, at) - at));
        at = text.find_first_not_of(separators, at + words.back().size());
    }
    return words;
}

std::vector<double> numbersOf(std::string_view field, std::string_view text, std::string_view separators) {
    std::vector<double> numbers;
    for (const std::string_view word : wordsOf(text, separators)) {
        const auto number = parseNumber(word);
        if (!number) {
            throw Error("the header's " + std::string(field) + " holds " + excerpt(word) + ", which is not a number");
        }
        numbers.push_back(*number);
    }
    return numbers;
}

std::vector<std::int64_t> integersOf(std::string_view field, std::string_view text, std::string_view separators) {
    std::vector<std::int64_t> integers;
    for (const double number : numbersOf(field, text, separators)) {
        if (number != std::trunc(number) || std::abs(number) > 0x1p53) {
            throw Error("the header's " + std::string(field) + " holds " + formatNumber(number) +
                        ", which is not a usable whole number");
        }
        integers.push_back(static_cast<std::int64_t>(number));
    }
    return integers;
}

std::int64_t integerOf(std::string_view field, std::string_view text) {
    const std::vector<std::int64_t> integers = integersOf(field, text);
    if (integers.size() != 1) {
        throw Error("the header's " + std::string(field) + " is " + excerpt(text) + " and not one number");
    }
    return integers.front();
}

std::string formatNumbers(std::span<const double> values, std::string_view separator) {
    std::vector<std::string> words(values.size());
    std::ranges::transform(values, words.begin(), formatNumber);
    return joined(words, separator);
}

std::optional<std::string> HeaderLines::next() {
    std::string line;
    for (std::size_t end = std::string::npos; end == std::string::npos;) {
        const std::string piece = bytes_->text(offset_, 1024);
        if (piece.empty() && line.empty()) {
            return std::nullopt;
        }
        end = piece.empty() ? 0 : piece.find('\n');
        line += piece.substr(0, end);
        offset_ += static_cast<std::int64_t>(end < piece.size() ? end + 1 : piece.size());
        if (offset_ - start_ > noteByteLimit || ++count_ > 200'000) {
            throw Error("the header does not end; the file is corrupt or of another format");
        }
    }
    if (line.ends_with('\r')) {
        line.pop_back();
    }
    constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
    return line.starts_with(byteOrderMark) ? line.substr(byteOrderMark.size()) : line;
}

void HeaderFields::add(std::string_view name, std::string_view value) {
    values_.emplace(lowerCase(trimmed(name)), trimmed(value));
}

bool HeaderFields::has(std::string_view name) const {
    return values_.contains(lowerCase(name));
}

std::string HeaderFields::get(std::initializer_list<std::string_view> names, std::string_view otherwise) const {
    for (const std::string_view name : names) {
        if (const auto found = values_.find(lowerCase(name)); found != values_.end()) {
            return found->second;
        }
    }
    return std::string(otherwise);
}

const std::string& HeaderFields::required(std::string_view name) const {
    const auto found = values_.find(lowerCase(name));
    if (found == values_.end()) {
        throw Error("the header has no '" + std::string(name) + "'; the file is cut short or of another format");
    }
    return found->second;
}

}  // namespace voxlens
