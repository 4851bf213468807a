#include "compute/image/text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>

namespace voxlens {

std::string formatNumber(double value) {
    std::array<char, 32> digits{};
    char* const last = digits.data() + digits.size();
    const bool plain = value == std::trunc(value) && std::abs(value) < 1e15;
    const auto written = plain ? std::to_chars(digits.data(), last, value, std::chars_format::fixed)
                               : std::to_chars(digits.data(), last, value);
    return {digits.data(), written.ptr};
}

std::optional<double> parseNumber(std::string_view text) {
    if (text.starts_with('+')) {
        text.remove_prefix(1);
    }
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::string formatColour(std::uint32_t colour) {
    std::array<char, 7> digits{};
    std::snprintf(digits.data(), digits.size(), "%06X", colour & 0xffffff);
    return digits.data();
}

std::optional<std::uint32_t> parseColour(std::string_view text) {
    text.remove_prefix(text.starts_with('#') ? 1 : 0);
    std::uint32_t colour = 0;
    const char* const end = text.data() + text.size();
    return text.size() == 6 && std::from_chars(text.data(), end, colour, 16).ptr == end ? std::optional(colour)
                                                                                        : std::nullopt;
}

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; });
    return lower;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (std::size_t from = 0; from <= text.size();) {
        const std::size_t to = std::min(text.find(separator, from), text.size());
        pieces.push_back(text.substr(from, to - from));
        from = to + 1;
    }
    return pieces;
}

std::string joined(const std::vector<std::string>& words, std::string_view separator) {
    std::string text;
    for (const std::string& word : words) {
        text.append(&word == words.data() ? "" : separator).append(word);
    }
    return text;
}

}  // namespace voxlens
