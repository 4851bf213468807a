#pragma once

#include <QString>
#include <QWidget>
#include <functional>
#include <string>
#include <vector>

#include "io/image_reader.h"

namespace voxlens::gui {

// Each opens a dialog and returns. `chosen` is called unless the user cancels.

/// Asks which of a folder's DICOM series, or of a file's datasets, to open.
void askForPart(QWidget* parent, const std::vector<PartNeeded::Part>& parts,
                const std::function<void(const std::string& id)>& chosen);

/// Asks how to read a file without a header, showing its middle slice as the answers change.
void askForRawLayout(QWidget* parent, const QString& path, const RawLayout& guess,
                     const std::function<void(const RawLayout&)>& chosen);

}  // namespace voxlens::gui
