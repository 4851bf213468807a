#include "gui/panels/profile_plot.h"

#include <QPainter>
#include <QPainterPath>
#include <QPalette>
#include <QPen>
#include <algorithm>
#include <cmath>
#include <limits>

#include "gui/display/wording.h"

namespace voxlens::gui {
namespace {

Levels finiteSpanOf(const std::vector<double>& values) {
    Levels span{std::numeric_limits<double>::max(), std::numeric_limits<double>::lowest()};
    for (const double value : values) {
        span = std::isfinite(value) ? Levels{std::min(span.low, value), std::max(span.high, value)} : span;
    }
    return span.low > span.high ? Levels() : span.low == span.high ? Levels{span.low, span.low + 1} : span;
}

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

ProfilePlot::ProfilePlot(Results& results) : results_(results) {
    setAccessibleName("Line profile");
    setMinimumHeight(90);
    connect(&results.preview(), &Preview::changed, this, qOverload<>(&QWidget::update));
}

void ProfilePlot::paintEvent(QPaintEvent* /*event*/) {
    const Profile& profile = results_.preview().profile();
    const QColor muted = palette().color(QPalette::PlaceholderText);
    const QColor accent = palette().color(QPalette::Link);
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(muted);
    if (profile.after.size() < 2) {
        painter.drawText(rect(), Qt::AlignCenter, "Draw a line with the ruler (R) to see the values along it.");
        return;
    }
    // The curves share a scale, unless that would flatten one of them, as it does a mask's.
    Levels before = finiteSpanOf(profile.before);
    Levels after = finiteSpanOf(profile.after);
    const Levels both{std::min(before.low, after.low), std::max(before.high, after.high)};
    const bool shared = std::min(before.width(), after.width()) > 0.3 * both.width();
    if (shared) {
        before = after = both;
    }
    const auto widthOf = [this](const Levels& span) {
        return std::max(fontMetrics().horizontalAdvance(numberText(span.low, 4)),
                        fontMetrics().horizontalAdvance(numberText(span.high, 4))) +
               2;
    };
    const int line = fontMetrics().height();
    const QRectF area =
        QRectF(rect()).adjusted(widthOf(before) + 14, 8, shared ? -10 : -widthOf(after) - 14, -line - 10);
    painter.fillRect(area.adjusted(0, -4, 0, 4), palette().base());
    const auto drawScale = [&](const Levels& span, double left, Qt::Alignment side) {
        const QRectF column(left, area.top() - 4, widthOf(span), area.height() + 8);
        painter.drawText(column, side | Qt::AlignTop, numberText(span.high, 4));
        painter.drawText(column, side | Qt::AlignBottom, numberText(span.low, 4));
    };
    const QRectF footer(area.left(), area.bottom() + 6, area.width(), line);
    drawScale(before, 8, Qt::AlignRight);
    painter.drawText(footer, Qt::AlignLeft, "0");
    painter.drawText(footer, Qt::AlignRight,
                     numberText(profile.length, 4) + ' ' + unitText(results_.document().shown().info().geometry.unit));
    painter.drawText(footer.adjusted(0, 0, -footer.width() / 2 - 8, 0), Qt::AlignRight, "— Before");
    painter.strokePath(curveOf(profile.before, before, area), QPen(muted, 1));
    painter.setPen(accent);
    if (!shared) {
        drawScale(after, area.right() + 6, Qt::AlignLeft);
    }
    painter.drawText(footer.adjusted(footer.width() / 2 + 8, 0, 0, 0), Qt::AlignLeft, "— After");
    painter.strokePath(curveOf(profile.after, after, area), QPen(accent, profile.after.size() < 1500 ? 1.6 : 1));
}

}  // namespace voxlens::gui
