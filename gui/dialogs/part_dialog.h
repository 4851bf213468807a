#pragma once

#include <QWidget>

#include "workflow/source.h"

namespace voxlens::gui {

/// Asks which of the scenes, series or datasets of `source` to open, and reads their thumbnails meanwhile.
/// It returns at once, and calls `chosen` unless the user cancels.
void askForPart(QWidget* parent, const Source& source, const std::vector<PartNeeded::Part>& parts,
                const std::function<void(const std::string& id)>& chosen);

}  // namespace voxlens::gui
