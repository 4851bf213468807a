#pragma once

#include <QString>
#include <QWidget>

namespace voxlens::gui {

/// What an empty window shows: an invitation to drop a file, and the built-in samples.
class WelcomeView : public QWidget {
    Q_OBJECT

public:
    WelcomeView();

signals:
    void openRequested();
    void sampleRequested(const QString& input);
};

}  // namespace voxlens::gui
