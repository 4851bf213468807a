#pragma once

#include <QDir>
#include <QLockFile>
#include <QObject>
#include <QString>
#include <QTimer>

#include "gui/session/session.h"
#include "gui/session/workspace.h"

namespace voxlens::gui {

Workspace workspaceOf(const Session& session);

/// Keeps a copy of the session on disk, so that the next run can offer it back after a crash.
///
/// Each run has a file of its own, and holds a lock on it. A file without a living owner was left by a crash.
class Recovery : public QObject {
public:
    Recovery(Session& session, const QString& folder);

    /// Puts the session away as the last one.
    ~Recovery() override;

    /// The workspace of the last run that had anything open, however it ended. The file may not exist.
    QString lastWorkspace() const;

    /// Whether a crashed run has left a workspace. The newest then becomes the last one; any others wait their turn.
    bool collectCrashed();

private:
    /// Returns whether it worked. An unwritable home costs the recovery and nothing else.
    bool save(const QString& path) const;

    Session& session_;
    QDir folder_;
    QString file_;
    QLockFile lock_;
    QTimer delay_;
    bool warned_ = false;
};

}  // namespace voxlens::gui
