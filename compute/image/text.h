#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace voxlens {

/// The shortest text that reads back as `value`, whatever the locale.
std::string formatNumber(double value);

/// Reads the whole of `text` as a number with a decimal point, whatever the locale.
std::optional<double> parseNumber(std::string_view text);

/// A colour as six hexadecimal digits, RRGGBB. A # before them is read too.
std::string formatColour(std::uint32_t colour);
std::optional<std::uint32_t> parseColour(std::string_view text);

std::string lowerCase(std::string_view text);
std::string_view trimmed(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string joined(const std::vector<std::string>& words, std::string_view separator);

/// The enumerator at the place of `name` among `names`, in any letter case.
template <class Enum, class Names>
std::optional<Enum> enumNamed(const Names& names, std::string_view name) {
    const auto found = std::find(names.begin(), names.end(), lowerCase(trimmed(name)));
    return found == names.end() ? std::nullopt : std::optional(static_cast<Enum>(found - names.begin()));
}

}  // namespace voxlens
