#pragma once

#include <optional>
#include <string_view>

namespace voxlens {

/// `value` of a unit such as "ms", "min" or "second" in seconds. Nothing for another unit, or unless it is above 0.
std::optional<double> secondsOf(double value, std::string_view unit);

/// Reads `2.5`, `500ms` or `10 min` as seconds.
std::optional<double> parseDuration(std::string_view text);

}  // namespace voxlens
