#include "gui/window/settings.h"

namespace voxlens::gui {

Settings::Settings(const QString& folder)
    : file_(folder + "/settings.ini", QSettings::IniFormat),
      usable_(file_.value("version").toInt() <= settingsVersion) {}

void Settings::addRecentFile(const QString& path) {
    QStringList recent = recentFiles();
    recent.removeAll(path);
    recent.prepend(path);
    write("recent", recent.mid(0, 10));
}

void Settings::setLayout(const QByteArray& geometry, const QByteArray& layout) {
    write("geometry", geometry);
    write("layout", layout);
}

void Settings::write(const QString& key, const QVariant& value) {
    if (usable_) {
        file_.setValue("version", settingsVersion);
        file_.setValue(key, value);
    }
}

}  // namespace voxlens::gui
