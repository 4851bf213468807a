#pragma once

#include <QFont>
#include <QImage>
#include <set>

#include "gui/document/document.h"
#include "gui/render/volume_renderer.h"
#include "gui/results/slice_request.h"
#include "workflow/source.h"

namespace voxlens::gui {

struct FigureSpec {
    static constexpr int allPanes = -1;

    int pane = allPanes;  ///< A plane, or volumePane.
    double widthMm = 170;
    double heightMm = 0;  ///< 0 suits the height to what is shown.
    double dotsPerInch = 300;
    bool scaleBar = true;
    bool colourBar = true;
    bool channelNames = true;
    QSizeF room{};  ///< Of a slice in the window, in screen pixels. A figure of a zoomed view shows what that holds.
    QFont font{};

    /// Throws Error past the limits.
    QSize pixelsFor(const Document& document) const;

    /// Whether it has the 3D view.
    bool showsVolume(const ImageInfo& info) const { return isVolume(info) && (pane == allPanes || pane == volumePane); }
};

/// Draws figures of a copy of a document from its exact voxels, on the worker's thread and whatever the window does
/// meanwhile.
class FigureMaker {
public:
    FigureMaker(const DocumentState& state, const FigureSpec& spec, Engine& engine, VolumeRenderer& renderer,
                std::int64_t byteLimit, Warn warn);

    /// The copy, to be changed between the frames of a movie.
    Document& document() { return document_; }

    /// Makes the colour bar of the objects span those of the document as it is now, too.
    void widenObjectLevels(const Progress& progress);

    QImage draw(const QString& caption, const Progress& progress);

private:
    QImage drawSlice(int plane, const QSize& pixels, bool twin, const Progress& progress);
    QImage drawVolume(const QSize& pixels, const Progress& progress);
    void colourObjects(const Progress& progress);
    void warnOnce(const std::string& message);

    Document document_;
    FigureSpec spec_;
    QSize pixels_;
    double magnification_;
    Engine& engine_;
    VolumeRenderer& renderer_;
    std::int64_t byteLimit_;
    Warn warn_;
    std::set<std::string> warned_;
    DisplayVolumes volumes_;
    std::vector<double> objectSpan_;  ///< The least and the greatest value that colours an object in any frame.
};

}  // namespace voxlens::gui
