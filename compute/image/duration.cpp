#include "compute/image/duration.h"

#include <cmath>
#include <map>

#include "compute/image/text.h"

namespace voxlens {

std::optional<double> secondsOf(double value, std::string_view unit) {
    // As a fraction, so that 720 ms is 0.72 s to the last digit.
    static const std::map<std::string, std::pair<double, double>> fractions{
        {"ns", {1, 1e9}},   {"nanosecond", {1, 1e9}},  {"us", {1, 1e6}},    {"µs", {1, 1e6}},
        {"μs", {1, 1e6}},   {"usec", {1, 1e6}},        {"ms", {1, 1e3}},    {"microsecond", {1, 1e6}},
        {"msec", {1, 1e3}}, {"millisecond", {1, 1e3}}, {"s", {1, 1}},       {"sec", {1, 1}},
        {"second", {1, 1}}, {"min", {60, 1}},          {"minute", {60, 1}}, {"h", {3600, 1}},
        {"hr", {3600, 1}},  {"hour", {3600, 1}},       {"d", {86400, 1}},   {"day", {86400, 1}}};
    std::string word = lowerCase(trimmed(unit));
    if (word.size() > 2 && word.ends_with('s') && !fractions.contains(word)) {
        word.pop_back();
    }
    const auto found = fractions.find(word);
    const double seconds = found == fractions.end() ? 0 : value * found->second.first / found->second.second;
    return std::isnormal(seconds) && seconds > 0 ? std::optional(seconds) : std::nullopt;
}

std::optional<double> parseDuration(std::string_view text) {
    const std::size_t end = text.find_last_of("0123456789.") + 1;
    const std::string_view unit = trimmed(text.substr(end));
    return secondsOf(parseNumber(trimmed(text.substr(0, end))).value_or(0), unit.empty() ? "s" : unit);
}

}  // namespace voxlens
