#pragma once

#include <QString>
#include <filesystem>

#include "compute/image/image.h"

namespace voxlens::gui {

QString qt(std::string_view text);
QString qtPath(const std::filesystem::path& path);
std::filesystem::path pathOf(const QString& text);

/// A whole number in full, any other to `digits` significant digits.
QString numberText(double value, int digits = 5);

/// Sheds the digits that arithmetic leaves, so that 0.1 + 0.2 is written 0.3 in a recipe.
double roundedToDigits(double value, int digits);

/// "1,234,567".
QString countText(std::int64_t count);

/// As numberText, but a large amount is written as a count.
QString amountText(double value);

/// As numberText, with no more digits than fit.
QString shortNumberText(double value, int characters);

/// "µm" and the like, or "px" where the image has no unit.
QString unitText(Unit unit);

/// "181 × 217 × 181", without a depth of 1.
QString sizeText(const Index3& size);

/// "12, 40, 7", without z for a 2D image.
QString voxelText(const Index3& voxel, const ImageInfo& info);

/// Size, type, spacing, channels and time points, in two lines.
QString describe(const ImageInfo& info);

/// `text`, which speaks of voxels and volumes, with pixels and areas for a 2D image.
QString inWordsFor(const ImageInfo& info, QString text);

QString channelTitle(const ImageInfo& info, int channel);

/// A message of the layers below, with the window's controls in place of the command line's flags.
QString withoutFlags(const std::string& message);

/// The same for several, as a sentence a line.
QString warningsText(const std::vector<std::string>& warnings);

QString durationText(double milliseconds);
QString capitalised(QString text);

}  // namespace voxlens::gui
