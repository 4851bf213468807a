#include "app/flags/flag_values.h"

#include <cmath>

#include "compute/image/duration.h"
#include "compute/image/text.h"

namespace voxlens {
namespace {

/// Empty unless every piece is a number from `low` to `high`.
std::vector<double> flagNumbers(std::string_view text, char separator, double low, double high, bool whole) {
    std::vector<double> numbers;
    const std::string lower = lowerCase(text);
    for (const std::string_view piece : split(lower, separator)) {
        const double number = parseNumber(trimmed(piece)).value_or(NAN);
        if (std::isnan(number) || number < low || number > high || (whole && number != std::trunc(number))) {
            return {};
        }
        numbers.push_back(number);
    }
    return numbers;
}

}  // namespace

std::int64_t parseCountFlag(const std::string& text, std::int64_t limit) {
    const auto numbers = flagNumbers(text, ',', 0, static_cast<double>(limit), true);
    return numbers.size() == 1 ? std::llround(numbers[0])
                               : throw UsageError("is not a whole number from 0 to " + std::to_string(limit));
}

std::int64_t parseMemoryFlag(const std::string& text) {
    const std::size_t end = text.find_last_of("0123456789") + 1;
    const std::string suffix = lowerCase(trimmed(std::string_view(text).substr(end)));
    const std::size_t power = suffix.empty() ? std::string::npos : std::string_view("kmgt").find(suffix[0]);
    const auto numbers = flagNumbers(text.substr(0, end), ',', 0, 1e9, false);
    if (numbers.size() != 1 || power == std::string::npos ||
        (suffix.size() > 1 && suffix.substr(1) != "b" && suffix.substr(1) != "ib")) {
        throw UsageError("is not a size such as 512M or 1.5G");
    }
    const double bytes = std::ldexp(numbers[0], 10 * static_cast<int>(power + 1));
    return bytes >= 0x1p20 && bytes <= 0x1p50 ? std::llround(bytes) : throw UsageError("is not from 1M to 1024T");
}

Index3 parseSizeFlag(const std::string& text) {
    auto numbers = flagNumbers(text, text.find(',') == std::string::npos ? 'x' : ',', 1, imageSideLimit, true);
    if (numbers.size() != 2 && numbers.size() != 3) {
        throw UsageError("is not a size such as 512x512x300, with sides from 1 to " + std::to_string(imageSideLimit));
    }
    numbers.resize(3, 1);
    return {std::llround(numbers[0]), std::llround(numbers[1]), std::llround(numbers[2])};
}

Region parseRegionFlag(const std::string& text) {
    auto numbers = flagNumbers(text, ',', 0, imageSideLimit, true);
    if (numbers.size() == 4) {
        numbers = {numbers[0], numbers[1], 0, numbers[2], numbers[3], 1};
    }
    Region region;
    for (std::size_t axis = 0; axis < 3 && numbers.size() == 6; ++axis) {
        region.start[axis] = std::llround(numbers[axis]);
        region.size[axis] = std::llround(numbers[3 + axis]);
    }
    return region.empty() ? throw UsageError("is not x,y,z,width,height,depth in voxels, with sides of 1 or more")
                          : region;
}

VoxelType parseTypeFlag(const std::string& text) {
    const auto type = voxelTypeNamed(lowerCase(text));
    return type ? *type : throw UsageError("is not uint8, int8, uint16, int16, uint32, int32, float32 or float64");
}

double parseDurationFlag(const std::string& text) {
    const auto seconds = parseDuration(text);
    return seconds ? *seconds : throw UsageError("is not a time such as 2.5, 500ms or 10min, above 0");
}

Content parseContentFlag(const std::string& text) {
    const auto content = enumNamed<Content>(contentNames, text);
    return content ? *content : throw UsageError("is not intensity, mask or labels");
}

Align parseAlignFlag(const std::string& text) {
    const auto align = enumNamed<Align>(alignNames, text);
    return align ? *align : throw UsageError("is not index, space or auto");
}

int parseAxisFlag(const std::string& text) {
    const std::optional<int> axis = enumNamed<int>(std::array{"x", "y", "z"}, text);
    return axis ? *axis : throw UsageError("is not x, y or z");
}

std::array<int, 2> parseChannelsFlag(const std::string& text) {
    const std::vector<std::string_view> words = split(text, ',');
    if (words.size() != 2) {
        throw UsageError("is not two channels, such as 0,1");
    }
    const auto channel = [](std::string_view word) {
        return static_cast<int>(parseCountFlag(std::string(trimmed(word)), imageFrameLimit));
    };
    return {channel(words[0]), channel(words[1])};
}

std::array<std::optional<double>, 2> parseLevelsFlag(const std::string& text) {
    const std::vector<std::string_view> words = split(text, ',');
    const std::array levels{parseNumber(trimmed(words.front())), parseNumber(trimmed(words.back()))};
    return words.size() == 2 && levels[0] && levels[1] ? levels
                                                       : throw UsageError("is not two numbers, such as 120,85.5");
}

void parseSpacingFlag(const std::string& text, ReadOptions& options) {
    const std::size_t end = text.find_last_of("0123456789.") + 1;
    auto numbers = flagNumbers(text.substr(0, end), 'x', 1e-30, 1e30, false);
    if (numbers.empty() || numbers.size() > 3) {
        throw UsageError("is not a spacing such as 0.5mm or 0.2x0.2x1.5um, with decimal points and above 0");
    }
    numbers.resize(3, numbers[0]);
    options.spacing = {numbers[0], numbers[1], numbers[2]};
    if (end < text.size()) {
        parseUnitFlag(text.substr(end), options);
    }
}

void parseUnitFlag(const std::string& text, ReadOptions& options) {
    const auto unit = unitNamed(text);
    if (!unit) {
        throw UsageError("has an unknown unit; use m, mm, um, nm, angstrom or pixel");
    }
    if (options.unit && options.unit != unit) {
        throw UsageError("contradicts the unit of --spacing");
    }
    options.unit = unit;
}

}  // namespace voxlens
