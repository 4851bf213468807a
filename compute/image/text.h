#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace voxlens {

/// The shortest text that reads back as `value`, whatever the locale.
std::string formatNumber(double value);

/// Reads the whole of `text` as a number with a decimal point, whatever the locale.
std::optional<double> parseNumber(std::string_view text);

std::string lowerCase(std::string_view text);
std::string_view trimmed(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string joined(const std::vector<std::string>& words, std::string_view separator);

}  // namespace voxlens
