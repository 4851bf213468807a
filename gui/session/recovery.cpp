#include "gui/session/recovery.h"

#include <QFile>
#include <QFileInfo>
#include <QUuid>
#include <utility>

namespace voxlens::gui {

Workspace workspaceOf(const Session& session) {
    Workspace workspace{{}, session.currentIndex()};
    for (const auto& document : session.documents()) {
        workspace.documents.push_back(document->state());
    }
    return workspace;
}

Recovery::Recovery(Session& session, const QString& folder)
    : session_(session),
      folder_(folder),
      file_(folder_.filePath("running-" + QUuid::createUuid().toString(QUuid::Id128) + workspaceExtension)),
      lock_(file_ + ".lock") {
    folder_.mkpath(".");
    lock_.tryLock();
    delay_.setSingleShot(true);
    delay_.setInterval(1000);
    connect(&session, &Session::touched, &delay_, qOverload<>(&QTimer::start));
    connect(&delay_, &QTimer::timeout, this, [this] {
        if (session_.documents().empty()) {
            QFile::remove(file_);
        } else if (!save(file_) && !std::exchange(warned_, true)) {
            emit session_.noticed({Notice::Level::Warning, "No recovery copy can be kept in " + folder_.path() +
                                                               ". Use File > Save Workspace to keep your steps."});
        }
    });
}

Recovery::~Recovery() {
    if (!session_.documents().empty()) {
        save(lastWorkspace());
    }
    QFile::remove(file_);
}

QString Recovery::lastWorkspace() const {
    return folder_.filePath(QString("last") + workspaceExtension);
}

bool Recovery::collectCrashed() {
    for (const QFileInfo& file :
         folder_.entryInfoList({QString("running-*") + workspaceExtension}, QDir::Files, QDir::Time)) {
        QLockFile lock(file.filePath() + ".lock");
        lock.setStaleLockTime(0);
        if (lock.tryLock()) {
            QFile::remove(lastWorkspace());
            return QFile::rename(file.filePath(), lastWorkspace());
        }
    }
    return false;
}

bool Recovery::save(const QString& path) const {
    try {
        writeWorkspace(workspaceOf(session_), path);
        return true;
    } catch (const std::exception&) {
        return false;
    }
}

}  // namespace voxlens::gui
