#pragma once

#include <QWidget>

namespace voxlens::gui {

/// Opens the manual, which is built into the program, beside the window.
void showManual(QWidget* parent);

}  // namespace voxlens::gui
