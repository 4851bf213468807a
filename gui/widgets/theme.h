#pragma once

#include <QIcon>
#include <QString>

namespace voxlens::gui {

enum class Theme { Dark, Light };

/// Sets the application's style, palette and font. Views stay dark in either theme, as images need.
void applyTheme(Theme theme);
Theme currentTheme();

/// One of resources/icons, drawn in the text colour of whatever theme is current.
QIcon themedIcon(const QString& name);

QIcon applicationIcon();

}  // namespace voxlens::gui
