#include "gui/charts/curve_plot.h"

#include <QPainter>
#include <QPainterPath>
#include <cmath>

#include "gui/display/colour_map.h"
#include "gui/display/wording.h"

namespace voxlens::gui {
namespace {

QPainterPath curveOf(const std::vector<double>& values, const Levels& span, const QRectF& area) {
    QPainterPath curve;
    for (std::size_t index = 0; index < values.size(); ++index) {
        const QPointF point(area.left() + area.width() * index / (values.size() - 1),
                            area.bottom() - area.height() * (values[index] - span.low) / span.width());
        if (!std::isfinite(values[index])) {
            continue;
        }
        if (index > 0 && std::isfinite(values[index - 1])) {
            curve.lineTo(point);
        } else {
            curve.moveTo(point);
        }
    }
    return curve;
}

}  // namespace

Chart Curves::chart() const {
    Chart made{.series = {{values, title}},
               .xTitle = quantity + (unit.isEmpty() ? "" : " (" + unit + ')'),
               .yTitle = others.empty() ? title : "Value"};
    if (!others.empty() && others != values) {
        made.series.push_back({others, othersTitle});
    }
    for (std::size_t index = 0; index < values.size(); ++index) {
        made.x.push_back(end * index / std::max<std::size_t>(values.size() - 1, 1));
    }
    return made;
}

CurvePlot::CurvePlot(const QString& name) {
    setAccessibleName(name);
    setMinimumHeight(90);
}

void CurvePlot::showCurves(Curves curves) {
    curves_ = std::move(curves);
    update();
}

void CurvePlot::paintEvent(QPaintEvent* /*event*/) {
    const QColor muted = palette().color(QPalette::PlaceholderText);
    const QColor accent = palette().color(QPalette::Link);
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(muted);
    if (curves_.values.size() < 2) {
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, curves_.title);
        return;
    }
    // The curves share a scale, unless that would flatten one of them, as it does a mask's.
    const bool compares = !curves_.others.empty();
    Levels right = finiteSpanOf(curves_.values);
    Levels left = compares ? finiteSpanOf(curves_.others) : right;
    const Levels both{std::min(left.low, right.low), std::max(left.high, right.high)};
    const bool shared = std::min(left.width(), right.width()) > 0.3 * both.width();
    if (shared) {
        left = right = both;
    }
    const auto widthOf = [this](const Levels& span) {
        return std::max(fontMetrics().horizontalAdvance(numberText(span.low, 4)),
                        fontMetrics().horizontalAdvance(numberText(span.high, 4))) +
               2;
    };
    const int line = fontMetrics().height();
    const QRectF area = QRectF(rect()).adjusted(widthOf(left) + 14, 8, shared ? -10 : -widthOf(right) - 14, -line - 10);
    painter.fillRect(area.adjusted(0, -4, 0, 4), palette().base());
    const auto drawScale = [&](const Levels& span, double x, Qt::Alignment side) {
        const QRectF column(x, area.top() - 4, widthOf(span), area.height() + 8);
        painter.drawText(column, side | Qt::AlignTop, numberText(span.high, 4));
        painter.drawText(column, side | Qt::AlignBottom, numberText(span.low, 4));
    };
    const QRectF footer(area.left(), area.bottom() + 6, area.width(), line);
    drawScale(left, 8, Qt::AlignRight);
    painter.drawText(footer, Qt::AlignLeft, "0");
    painter.drawText(footer, Qt::AlignRight, (numberText(curves_.end, 4) + ' ' + curves_.unit).trimmed());
    if (compares) {
        painter.drawText(footer.adjusted(0, 0, -footer.width() / 2 - 8, 0), Qt::AlignRight, "— " + curves_.othersTitle);
        painter.strokePath(curveOf(curves_.others, left, area), QPen(muted, 1));
    }
    if (curves_.marked) {
        const double x = area.left() + area.width() * *curves_.marked / (curves_.values.size() - 1);
        painter.drawLine(QPointF(x, area.top() - 4), QPointF(x, area.bottom() + 4));
    }
    painter.setPen(accent);
    if (!shared) {
        drawScale(right, area.right() + 6, Qt::AlignLeft);
    }
    painter.drawText(footer.adjusted(compares ? footer.width() / 2 + 8 : 0, 0, 0, 0),
                     compares ? Qt::AlignLeft : Qt::AlignHCenter, "— " + curves_.title);
    painter.strokePath(curveOf(curves_.values, right, area), QPen(accent, curves_.values.size() < 1500 ? 1.6 : 1));
}

}  // namespace voxlens::gui
