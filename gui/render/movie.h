#pragma once

#include "gui/render/figure.h"

namespace voxlens::gui {

/// What changes from frame to frame.
struct Motion {
    enum class Kind { Turn, Slices, Time, Sweep };

    Kind kind = Kind::Turn;
    int frames = 72;  ///< Of a turn or a sweep. The others have one for each slice or time point.
    double framesPerSecond = 24;

    // Of a sweep. A length keeps its unit, and the ratios between its axes.
    std::size_t step = 0;
    std::string parameter{};
    Range range{};
};

inline constexpr int movieFrameLimit = 10000;

/// Whether ffmpeg is installed.
bool canWriteMp4();

/// Writes an MP4, or pictures numbered from NAME-0000.png if `path` ends in .png or there is no ffmpeg. Pictures never
/// replace a file unless `overwrite` is set. Returns what was written, in words. `plane` is the one whose slices pass.
/// A failure leaves no file behind.
QString writeMovie(FigureMaker& maker, const Motion& motion, int plane, const QString& path, bool overwrite,
                   const Warn& warn, const Progress& progress);

}  // namespace voxlens::gui
