#include "gui/charts/chart.h"

#include <vtkAxis.h>
#include <vtkBrush.h>
#include <vtkChartLegend.h>
#include <vtkChartXY.h>
#include <vtkContext2D.h>
#include <vtkContextScene.h>
#include <vtkDoubleArray.h>
#include <vtkLookupTable.h>
#include <vtkNew.h>
#include <vtkPen.h>
#include <vtkPlotPoints.h>
#include <vtkStringArray.h>
#include <vtkTable.h>
#include <vtkTextProperty.h>

#include <QBuffer>
#include <QPdfWriter>
#include <QSvgGenerator>

#include "compute/image/error.h"
#include "gui/charts/painter_device.h"
#include "gui/display/wording.h"
#include "gui/document/files.h"

namespace voxlens::gui {
namespace {

/// The rows worth drawing: of points, the first on each spot.
std::vector<std::size_t> drawnRows(const Chart& chart, const std::vector<double>& y, const QSize& size) {
    const Levels across = finiteSpanOf(chart.x);
    const Levels up = finiteSpanOf(y);
    const bool thins = chart.kind == Chart::Kind::Points;
    std::vector<bool> taken(thins ? static_cast<std::size_t>(size.width() + 1) * (size.height() + 1) : 0);
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < y.size(); ++row) {
        if (thins && std::isfinite(chart.x[row]) && std::isfinite(y[row])) {
            const auto column = static_cast<std::size_t>((chart.x[row] - across.low) / across.width() * size.width());
            const auto line = static_cast<std::size_t>((y[row] - up.low) / up.width() * size.height());
            if (!taken[line * (size.width() + 1) + column]) {
                rows.push_back(row);
            }
            taken[line * (size.width() + 1) + column] = true;
        } else if (!thins) {  // VTK breaks a line at NaN.
            rows.push_back(row);
        }
    }
    return rows;
}

void addColumn(vtkTable& table, const char* name, const std::vector<std::size_t>& rows,
               const std::function<double(std::size_t)>& valueAt) {
    vtkNew<vtkDoubleArray> column;
    column->SetName(name);
    for (const std::size_t row : rows) {
        column->InsertNextValue(valueAt(row));
    }
    table.AddColumn(column);
}

void colourPoints(vtkPlotPoints& plot, vtkTable& table, const Chart& chart, const std::vector<std::size_t>& rows) {
    std::map<QRgb, int> places;
    addColumn(table, "colour", rows,
              [&](std::size_t row) { return places.emplace(chart.colours[row], places.size()).first->second + 0.5; });
    vtkNew<vtkLookupTable> lookup;
    lookup->SetNumberOfTableValues(std::ssize(places));
    lookup->SetTableRange(0, static_cast<double>(places.size()));
    for (const auto& [colour, place] : places) {
        lookup->SetTableValue(place, qRed(colour) / 255.0, qGreen(colour) / 255.0, qBlue(colour) / 255.0);
    }
    plot.SetLookupTable(lookup);
    plot.SelectColorArray("colour");
    plot.ScalarVisibilityOn();
}

/// Whether one scale would flatten either of two lines, as an image's does a mask's.
bool needsTwoScales(const Chart& chart) {
    if (chart.kind != Chart::Kind::Lines || chart.series.size() != 2) {
        return false;
    }
    const Levels a = finiteSpanOf(chart.series[0].y);
    const Levels b = finiteSpanOf(chart.series[1].y);
    return std::min(a.width(), b.width()) <= 0.3 * (std::max(a.high, b.high) - std::min(a.low, b.low));
}

void addSeries(vtkChartXY& plots, const Chart& chart, std::size_t index, const QSize& size,
               const ChartColours& colours) {
    const Chart::Series& series = chart.series[index];
    const std::vector<std::size_t> rows = drawnRows(chart, series.y, size);
    if (rows.empty()) {
        return;
    }
    vtkNew<vtkTable> table;
    addColumn(*table, "x", rows, [&](std::size_t row) { return chart.x[row]; });
    addColumn(*table, "y", rows, [&](std::size_t row) { return series.y[row]; });
    vtkPlot& plot = *plots.AddPlot(
        std::array{vtkChart::LINE, vtkChart::POINTS, vtkChart::BAR}.at(static_cast<std::size_t>(chart.kind)));
    const QColor colour = index == 0 ? colours.data : QColor(labelColour(index)).darker(115);
    const auto [red, green, blue] =
        std::array<uchar, 3>{uchar(colour.red()), uchar(colour.green()), uchar(colour.blue())};
    plot.SetInputData(table, 0, 1);
    if (index == 1 && needsTwoScales(chart)) {
        plots.SetPlotCorner(&plot, 1);
    }
    plot.SetLabel(series.name.toStdString());
    plot.SetColor(red, green, blue, 255);
    plot.GetPen()->SetWidth(
        chart.kind == Chart::Kind::Lines && rows.size() >= 1500 ? 1 : 1.6F);  // Thin lines are far quicker.
    if (chart.kind == Chart::Kind::Bars) {
        plot.GetPen()->SetLineType(vtkPen::NO_PEN);
    }
    if (auto* points = vtkPlotPoints::SafeDownCast(&plot); chart.kind == Chart::Kind::Points) {
        points->SetMarkerSize(chart.x.size() < 500 ? 6 : chart.x.size() < 5000 ? 3.5 : 2);
        if (!chart.colours.empty()) {
            colourPoints(*points, *table, chart, rows);
        }
    }
}

void styleText(vtkTextProperty& text, int size, const QColor& colour) {
    text.SetFontSize(size);
    text.SetColor(colour.redF(), colour.greenF(), colour.blueF());
}

/// Its ticks are round, and about `apart` pixels from each other.
void styleAxis(vtkAxis& axis, const QString& title, Levels span, double room, double apart,
               const ChartColours& colours) {
    vtkNew<vtkDoubleArray> ticks;
    vtkNew<vtkStringArray> labels;
    for (const double value : roundTicks(span, std::max(2.0, room / apart))) {
        ticks->InsertNextValue(value);
        labels->InsertNextValue(numberText(value, 12).toStdString());
    }
    axis.SetBehavior(vtkAxis::FIXED);
    axis.SetUnscaledRange(span.low, span.high);
    axis.SetCustomTickPositions(ticks, labels);
    axis.SetTitle(title.toStdString());
    styleText(*axis.GetTitleProperties(), 12, colours.text);
    styleText(*axis.GetLabelProperties(), 11, colours.text);
    axis.GetPen()->SetColorF(colours.text.redF(), colours.text.greenF(), colours.text.blueF());
    axis.GetGridPen()->SetColorF(colours.grid.redF(), colours.grid.greenF(), colours.grid.blueF());
}

Levels widened(const Levels& span, double margin) {
    return {span.low - margin, span.high + margin};
}

}  // namespace

Chart Chart::linesOf(std::vector<Series> series, double end, const QString& xTitle, const QString& yTitle) {
    Chart chart{Kind::Lines, {}, std::move(series), xTitle, yTitle};
    const std::size_t count = chart.series.front().y.size();
    for (std::size_t index = 0; index < count; ++index) {
        chart.x.push_back(end * index / std::max<std::size_t>(count - 1, 1));
    }
    return chart;
}

Chart Chart::histogramOf(const std::vector<double>& values, const QString& title) {
    const Levels span = finiteSpanOf(values);
    const bool whole =
        std::ranges::all_of(values, [](double value) { return !std::isfinite(value) || value == std::trunc(value); });
    const double wanted = span.width() / std::clamp(2 * std::sqrt(static_cast<double>(values.size())), 10.0, 100.0);
    const double width = roundStepAbove(whole ? std::max(wanted, 1.0) : wanted);
    const double first = std::floor(span.low / width);
    Chart chart{Kind::Bars, {}, {{}}, title, "Objects"};
    std::vector<double>& counts = chart.series.front().y;
    counts.resize(static_cast<std::size_t>(std::floor(span.high / width) - first) + 1);
    for (const double value : values) {
        if (std::isfinite(value)) {
            ++counts[static_cast<std::size_t>(std::floor(value / width) - first)];
        }
    }
    for (std::size_t bin = 0; bin < counts.size(); ++bin) {
        chart.x.push_back((first + static_cast<double>(bin) + 0.5) * width - (whole ? 0.5 : 0));
    }
    return chart;
}

ChartFrame drawChart(QPainter& painter, const QSize& size, const Chart& chart, const ChartColours& colours) {
    const bool bars = chart.kind == Chart::Kind::Bars;
    std::vector<double> heights(bars ? 1 : 0);
    vtkNew<vtkChartXY> plots;
    for (std::size_t index = 0; index < chart.series.size(); ++index) {
        addSeries(*plots, chart, index, size, colours);
        heights.insert(heights.end(), chart.series[index].y.begin(), chart.series[index].y.end());
    }
    Levels across = finiteSpanOf(chart.x);
    const bool twoScales = needsTwoScales(chart);
    Levels up = finiteSpanOf(twoScales ? chart.series[0].y : heights);
    across = widened(across, bars                                ? (chart.x.size() > 1 ? chart.x[1] - chart.x[0] : 1)
                             : chart.kind == Chart::Kind::Points ? across.width() / 30
                                                                 : 0);
    up = {bars ? 0 : up.low - up.width() / 20, up.high + up.width() / 20};
    vtkAxis& bottom = *plots->GetAxis(vtkAxis::BOTTOM);
    vtkAxis& left = *plots->GetAxis(vtkAxis::LEFT);
    styleAxis(bottom, chart.xTitle, across, size.width() - 70, 44, colours);
    styleAxis(left, twoScales ? chart.series[0].name : chart.yTitle, up, size.height() - 50,
              bars ? std::max(22.0, (size.height() - 50) / up.high) : 22, colours);
    if (twoScales) {
        const Levels span = finiteSpanOf(chart.series[1].y);
        vtkAxis& right = *plots->GetAxis(vtkAxis::RIGHT);
        styleAxis(right, chart.series[1].name, widened(span, span.width() / 20), size.height() - 50, 22, colours);
        right.SetGridVisible(false);
    }
    plots->SetBarWidthFraction(0.9F);
    plots->SetHiddenAxisBorder(14);
    plots->SetShowLegend(chart.series.size() > 1);
    plots->GetLegend()->GetBrush()->SetColorF(colours.grid.redF(), colours.grid.greenF(), colours.grid.blueF(), 0.8);
    plots->GetLegend()->SetInline(false);
    plots->GetLegend()->GetPen()->SetLineType(vtkPen::NO_PEN);
    styleText(*plots->GetLegend()->GetLabelProperties(), 11, colours.text);

    vtkNew<vtkContextScene> scene;
    scene->SetGeometry(size.width(), size.height());
    scene->AddItem(plots);
    vtkNew<PainterDevice> device;
    device->paintWith(painter, size);
    vtkNew<vtkContext2D> context;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    context->Begin(device);
    scene->Paint(context);
    context->End();
    painter.restore();

    const QRectF area(QPointF(bottom.GetPoint1()[0], size.height() - left.GetPoint2()[1]),
                      QPointF(bottom.GetPoint2()[0], size.height() - left.GetPoint1()[1]));
    return {area, QTransform::fromTranslate(-across.low, -up.low) * QTransform(area.width() / across.width(), 0, 0,
                                                                               -area.height() / up.width(), area.left(),
                                                                               area.bottom())};
}

void writeChart(const Chart& chart, const QString& path) {
    constexpr QSize size(454, 340);  // In 96ths of an inch.
    const auto drawOn = [&](QPaintDevice& device) {
        QPainter painter(&device);
        painter.fillRect(QRect({}, size), Qt::white);
        const QSize plot = size - QSize(chart.colourBar ? qRound(colourBarsWidth) : 0, 0);
        drawChart(painter, plot, chart, {});
        if (chart.colourBar) {
            QFont font = painter.font();
            font.setPixelSize(11);
            painter.setFont(font);
            painter.setPen(ChartColours().text);
            drawColourBars(painter, QRectF(plot.width(), 0, colourBarsWidth, size.height() - 30), {*chart.colourBar});
        }
    };
    QBuffer encoded;
    encoded.open(QIODevice::WriteOnly);
    if (path.endsWith(".svg", Qt::CaseInsensitive)) {
        QSvgGenerator drawing;
        drawing.setOutputDevice(&encoded);
        drawing.setResolution(96);
        drawing.setSize(size);
        drawing.setViewBox(QRect({}, size));
        drawOn(drawing);
    } else if (path.endsWith(".pdf", Qt::CaseInsensitive)) {
        QPdfWriter page(&encoded);
        page.setResolution(96);
        page.setPageSize(QPageSize(size * 0.75, {}, QPageSize::ExactMatch));
        page.setPageMargins({});
        drawOn(page);
    } else if (!path.endsWith(".png", Qt::CaseInsensitive)) {
        throw Error(path.toStdString() + ": a plot's name ends in .svg, .pdf or .png");
    } else {
        QImage picture = blankPicture(size * (600.0 / 96), 600);
        drawOn(picture);
        writePicture(picture, path);
        return;
    }
    writeWholeFile(path, encoded.data());
}

}  // namespace voxlens::gui
