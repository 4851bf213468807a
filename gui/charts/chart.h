#pragma once

#include <QPainter>
#include <optional>

#include "gui/display/colour_bar.h"

namespace voxlens::gui {

/// What a plot shows. Points that are not finite are left out.
struct Chart {
    enum class Kind { Lines, Points, Bars };

    struct Series {
        std::vector<double> y;
        QString name{};  ///< A legend gives those of several.
    };

    Kind kind = Kind::Lines;
    std::vector<double> x{};
    std::vector<Series> series{};
    QString xTitle{};
    QString yTitle{};
    std::vector<QRgb> colours{};           ///< Of each of the points, unless it is empty.
    std::optional<ColourBar> colourBar{};  ///< What those stand for. A saved chart has it.

    /// Lines through evenly spaced values, from 0 to `end`. Two that would flatten each other get an axis each.
    static Chart linesOf(std::vector<Series> series, double end, const QString& xTitle, const QString& yTitle);

    /// Bars of equal and round widths. Whole numbers are never shared out unevenly.
    static Chart histogramOf(const std::vector<double>& values, const QString& title);
};

struct ChartColours {
    QColor text{0x20, 0x20, 0x20};
    QColor grid{0xe6, 0xe6, 0xe6};
    QColor data{0x1f, 0x6f, 0xc4};
};

/// Where a chart has been drawn.
struct ChartFrame {
    QRectF area;
    QTransform fromValues;
};

/// Of points that would fall on one spot, it draws one.
ChartFrame drawChart(QPainter& painter, const QSize& size, const Chart& chart, const ChartColours& colours);

/// On white, 120 by 90 mm, as SVG, PDF or PNG by the extension. Throws Error naming the file.
void writeChart(const Chart& chart, const QString& path);

}  // namespace voxlens::gui
