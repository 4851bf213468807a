#pragma once

#include <QWidget>
#include <functional>

#include "gui/document/document.h"

namespace voxlens::gui {

/// Asks for corrections to what the document's file states, and how second images are lined up with it.
/// `chosen` is called unless the user cancels.
void askForCorrections(QWidget* parent, const Document& document,
                       const std::function<void(const ReadOptions&, std::optional<Content>, Align)>& chosen);

}  // namespace voxlens::gui
