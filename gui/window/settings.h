#pragma once

#include <QByteArray>
#include <QSettings>
#include <QString>
#include <QStringList>
#include <QVariant>

#include "gui/widgets/theme.h"

namespace voxlens::gui {

inline constexpr int settingsVersion = 1;

/// What the window remembers between runs. A file of a newer version is neither read nor changed.
class Settings {
public:
    explicit Settings(const QString& folder);

    Theme theme() const { return read("theme") == "light" ? Theme::Light : Theme::Dark; }
    void setTheme(Theme theme) { write("theme", theme == Theme::Light ? "light" : "dark"); }

    /// Newest first.
    QStringList recentFiles() const { return read("recent").toStringList(); }
    void addRecentFile(const QString& path);

    /// Where file dialogs start.
    QString folder() const { return read("folder").toString(); }
    void setFolder(const QString& folder) { write("folder", folder); }

    QByteArray geometry() const { return read("geometry").toByteArray(); }
    QByteArray layout() const { return read("layout").toByteArray(); }
    void setLayout(const QByteArray& geometry, const QByteArray& layout);

private:
    QVariant read(const QString& key) const { return usable_ ? file_.value(key) : QVariant(); }
    void write(const QString& key, const QVariant& value);

    QSettings file_;
    bool usable_;
};

}  // namespace voxlens::gui
