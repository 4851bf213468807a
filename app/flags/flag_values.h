#pragma once

#include "compute/image/line_up.h"
#include "io/image_reader.h"

namespace voxlens {

// Each throws a UsageError that continues a sentence about the text, such as "is not a size".

std::int64_t parseCountFlag(const std::string& text, std::int64_t limit);
std::int64_t parseMemoryFlag(const std::string& text);
Index3 parseSizeFlag(const std::string& text);
Region parseRegionFlag(const std::string& text);
VoxelType parseTypeFlag(const std::string& text);
double parseDurationFlag(const std::string& text);
Content parseContentFlag(const std::string& text);
Align parseAlignFlag(const std::string& text);
int parseAxisFlag(const std::string& text);
std::array<int, 2> parseChannelsFlag(const std::string& text);
std::array<std::optional<double>, 2> parseLevelsFlag(const std::string& text);
void parseSpacingFlag(const std::string& text, ReadOptions& options);
void parseUnitFlag(const std::string& text, ReadOptions& options);

}  // namespace voxlens
