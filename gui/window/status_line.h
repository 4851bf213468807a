#pragma once

#include <QLabel>
#include <QProgressBar>
#include <QStatusBar>
#include <QString>
#include <QTimer>
#include <QToolButton>

#include "gui/session/session.h"

namespace voxlens::gui {

/// The status bar: the value under the pointer, work in progress with Cancel, the time taken and the device.
class StatusLine : public QStatusBar {
public:
    explicit StatusLine(Session& session);

    void showProbe(const QString& text) { probe_->setText(text); }

private:
    void follow();
    void syncProgress();
    void syncTimes();
    void cancel();

    Session& session_;
    QLabel* probe_;
    QLabel* activity_;
    QProgressBar* progress_;
    QToolButton* cancel_;
    QLabel* times_;
    QLabel* device_;
    double slicesMs_ = 0;
    QTimer poll_;
};

}  // namespace voxlens::gui
