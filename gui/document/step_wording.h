#pragma once

#include <QString>

#include "gui/document/document.h"

namespace voxlens::gui {

QString captionOf(const Parameter& parameter);

/// Of one of its choices.
QString captionOf(const Parameter& parameter, const std::string& choice);

/// The settings of the step at `index` in one line, sizes first, such as "radius 3 · ball".
QString summaryOf(const Document& document, std::size_t index);

}  // namespace voxlens::gui
