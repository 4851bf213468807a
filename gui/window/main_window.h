#pragma once

#include <QMainWindow>
#include <QObject>
#include <QString>
#include <QTabBar>
#include <QWidget>

#include "gui/views/view_grid.h"
#include "gui/window/docks.h"
#include "gui/window/menus.h"

namespace voxlens::gui {

class StatusLine;

/// To be called before any thread starts. PoCL sets a variable when the worker opens it, and a new one moves the
/// environment from under Qt's threads, which read it meanwhile. One that exists is replaced in place.
void prepareEnvironment();

/// Assembles the views, panels and menus around a session.
class MainWindow : public QMainWindow {
public:
    /// `stateFolder` holds the settings and the copies for crash recovery.
    MainWindow(const EngineOptions& engine, const QString& stateFolder);
    ~MainWindow() override;

    Session& session() { return session_; }
    Opening& opening() { return files_.opening(); }
    PublishCommands& publish() { return publish_; }

    /// Whether nothing is being read, computed, rendered or written.
    bool settled();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void createCentre();
    void showCurrent();
    void clear();

    Settings settings_;
    VolumeRenderer renderer_;  ///< It outlasts the session, whose worker may be waiting for a figure.
    Session session_;
    Recovery recovery_;
    FileCommands files_;
    PublishCommands publish_;
    Menus menus_;
    Docks docks_;
    StatusLine* status_;
    QTabBar* tabs_ = nullptr;
    QWidget* welcome_ = nullptr;
    ViewGrid* views_ = nullptr;
    bool abandoningExports_ = false;
};

}  // namespace voxlens::gui
