#pragma once

#include <QString>
#include <QWidget>
#include <functional>

#include "io/image_reader.h"

namespace voxlens::gui {

/// Asks how to read a file without a header, showing its middle slice as the answers change. It returns at once, and
/// calls `chosen` unless the user cancels.
void askForRawLayout(QWidget* parent, const QString& path, const RawLayout& guess,
                     const std::function<void(const RawLayout&)>& chosen);

}  // namespace voxlens::gui
