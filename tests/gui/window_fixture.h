#pragma once

#include <gmock/gmock.h>

#include <QByteArray>
#include <QColor>
#include <QPoint>
#include <QString>
#include <QTemporaryDir>
#include <functional>

#include "gui/display/wording.h"
#include "gui/document/aspects.h"
#include "tests/gui/window_driver.h"

QT_BEGIN_NAMESPACE
inline void PrintTo(const QString& text, std::ostream* out) {
    *out << '"' << text.toStdString() << '"';
}
QT_END_NAMESPACE

namespace voxlens::gui {

MATCHER_P(Mentions, part, "mentions " + testing::PrintToString(QString(part))) {
    return arg.contains(part);
}

struct ScratchFolder {
    QTemporaryDir scratch;

    QString file(const QString& name) const { return scratch.filePath(name); }
};

/// A fresh window with settings of its own, and small images to drop on it.
class Window : public testing::Test, protected ScratchFolder, protected WindowDriver {
protected:
    Window() : WindowDriver(file("state")) {}

    using VoxelFunction = std::function<double(const Index3& voxel, Frame frame)>;

    /// Writes an image into the scratch folder, and returns its path.
    QString write(const QString& name, const ImageInfo& info, const VoxelFunction& value) const;
    QString writeText(const QString& name, const QByteArray& text) const;
    static QString readText(const QString& path);

    /// A bright, textured ball in 40 × 32 × 24 voxels of 0.5 × 0.5 × 1 mm.
    QString writeBall(const QString& name = "ball.nii") const;

    /// 64 × 48 pixels of value x + 2y.
    QString writeRamp(const QString& name = "ramp.npy") const;

    static SliceView* sliceView(int plane = 0) { return find<SliceView>(QString("Slice view %1").arg(plane + 1)); }
    static QPointF pointOf(const Index3& voxel, int plane = 0) { return sliceView(plane)->mapping().centreOf(voxel); }
    static QColor colourAt(const Index3& voxel, int plane = 0);
    static QString textOf(const QString& name) { return find(name)->property("text").toString(); }

    void setSteps(const Recipe& steps);

    /// The steps as the command line spells them, parted by spaces; one that is off is in brackets.
    QString stepsText();

    /// The whole of the first frame of a file, or of the current document's result as a separate engine computes it.
    static Volume voxelsOf(const QString& path);
    Volume expectedResult();
    static bool sameVoxels(const Volume& a, const Volume& b);

    /// Checks every slice view against that separate computation.
    void expectSlicesExact();

    /// Clicks a button, answers the file dialog that it opens, and settles.
    void giveFile(const QString& button, const QString& path);

    struct Outcome {
        int status;
        QString errors;
    };

    /// Runs the program in the scratch folder. Each of `environment` is NAME=VALUE.
    Outcome runVoxlens(const QStringList& arguments, const QStringList& environment = {}) const;
    static QStringList noDisplay() { return {"DISPLAY=", "WAYLAND_DISPLAY=", "QT_QPA_PLATFORM="}; }
};

}  // namespace voxlens::gui
