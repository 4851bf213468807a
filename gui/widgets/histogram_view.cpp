#include "gui/widgets/histogram_view.h"

#include <QFont>
#include <QImage>
#include <QMouseEvent>
#include <QPalette>
#include <QPen>
#include <algorithm>
#include <cmath>
#include <utility>

#include "gui/display/wording.h"
#include "gui/widgets/controls.h"

namespace voxlens::gui {

void drawHistogram(QPainter& painter, const QRectF& area, const Histogram& histogram, const Levels& span,
                   const QColor& colour) {
    if (histogram.counts.empty()) {
        return;
    }
    // The tallest bin, usually the background, is cut off where it would flatten the rest.
    std::vector<std::int64_t> sorted = histogram.counts;
    std::ranges::partial_sort(sorted, sorted.begin() + std::min<std::ptrdiff_t>(3, std::ssize(sorted)), std::greater());
    const bool cut = sorted.size() > 8 && sorted[2] > 0;
    const auto top =
        static_cast<double>(std::max<std::int64_t>(1, cut ? std::min(sorted[0], 2 * sorted[2]) : sorted[0]));
    const auto edge = [&](std::size_t bin) {
        const double value = std::lerp(histogram.low, histogram.high, 1.0 * bin / histogram.counts.size());
        return area.left() +
               area.width() * std::min(1.0, std::max(0.0, (value - span.low) / span.width()));  // NaN gives 0.
    };
    // A bar for each column of the screen, as tall as its tallest bin. They are made as pixels, since QPainter
    // takes milliseconds over a polygon, and wakes its thread pool for each tall rectangle.
    const double ratio = painter.device()->devicePixelRatioF();
    std::vector<std::int64_t> columns(std::max(1, qRound(area.width() * ratio)));
    const auto columnAt = [&](std::size_t bin) { return qRound((edge(bin) - area.left()) * ratio); };
    for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin) {
        const int end = edge(bin) < edge(bin + 1) ? std::max(columnAt(bin) + 1, columnAt(bin + 1)) : 0;
        for (int column = columnAt(bin); column < std::min<int>(end, std::ssize(columns)); ++column) {
            columns[column] = std::max(columns[column], histogram.counts[bin]);
        }
    }
    QImage bars(static_cast<int>(columns.size()), std::max(1, qRound(area.height() * ratio)),
                QImage::Format_ARGB32_Premultiplied);
    std::vector<int> heights(columns.size());
    std::ranges::transform(columns, heights.begin(), [&](std::int64_t count) {
        return qRound(bars.height() * std::cbrt(std::min(1.0, count / top)));
    });
    const QRgb filled = qPremultiply(colour.rgba());
    for (int y = 0; y < bars.height(); ++y) {
        std::ranges::transform(
            heights, reinterpret_cast<QRgb*>(bars.scanLine(y)),
            [filled, least = bars.height() - y](int height) { return height >= least ? filled : 0; });
    }
    bars.setDevicePixelRatio(ratio);
    painter.drawImage(area.topLeft().toPoint(), bars);
}

HistogramView::HistogramView(const QString& name) {
    setAccessibleName(name);
    setMinimumHeight(76);
    guardDrag(this);
}

void HistogramView::setHistogram(const Histogram& histogram, bool stale) {
    if (stale != stale_ || histogram.counts != histogram_.counts || histogram.low != histogram_.low ||
        histogram.high != histogram_.high) {
        histogram_ = histogram;
        stale_ = stale;
        rescale();
    }
}

void HistogramView::setHandles(const std::vector<double>& values) {
    if (std::exchange(handles_, values) != values) {
        rescale();
    }
}

void HistogramView::setColours(const std::optional<ChannelStyle>& style) {
    if (std::exchange(style_, style) != style) {
        update();
    }
}

double HistogramView::positionOf(double value) const {
    return plotArea().left() + plotArea().width() * std::clamp((value - span_.low) / span_.width(), 0.0, 1.0);
}

QRectF HistogramView::plotArea() const {
    return QRectF(rect()).adjusted(6, 6, -6, style_ ? -26 : -18);
}

void HistogramView::rescale() {
    if (dragged_ < 0) {
        span_ = {histogram_.low, histogram_.high};
        for (const double handle : handles_) {
            span_ = {std::min(span_.low, handle), std::max(span_.high, handle)};
        }
        span_.high = span_.width() > 0 ? span_.high : span_.low + 1;
    }
    update();
}

void HistogramView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const QRectF area = plotArea();
    painter.setPen(Qt::NoPen);
    painter.setBrush(palette().base());
    painter.drawRoundedRect(rect(), 5, 5);
    if (histogram_.counts.empty()) {
        return;
    }
    QColor bars = palette().color(QPalette::PlaceholderText);
    bars.setAlphaF(stale_ ? 0.25F : 0.75F);
    drawHistogram(painter, area, histogram_, span_, bars);

    if (style_) {
        QImage strip(static_cast<int>(area.width()), 1, QImage::Format_RGB32);
        const ColourTable colours = style_->colours();
        for (int x = 0; x < strip.width(); ++x) {
            const double value = std::lerp(span_.low, span_.high, x / area.width());
            const double level = std::min(1.0, std::max(0.0, (value - style_->levels.low) / style_->levels.width()));
            strip.setPixel(x, 0, colours[qRound(255 * level)]);
        }
        painter.drawImage(QRectF(area.left(), area.bottom() + 2, area.width(), 7), strip);
    }
    QFont small = font();
    small.setPixelSize(10);
    painter.setFont(small);
    painter.setPen(palette().color(QPalette::PlaceholderText));
    const QRectF scale(area.left(), height() - 16, area.width(), 14);
    const bool betweenIntegers = histogram_.low - std::floor(histogram_.low) == 0.5;
    painter.drawText(scale, Qt::AlignLeft, numberText(betweenIntegers ? std::ceil(span_.low) : span_.low, 4));
    painter.drawText(scale, Qt::AlignRight, numberText(betweenIntegers ? std::floor(span_.high) : span_.high, 4));

    painter.setPen(QPen(palette().link(), 1.5));
    painter.setBrush(palette().link());
    for (const double handle : handles_) {
        const double x = positionOf(handle);
        painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()));
        painter.drawRoundedRect(QRectF(x - 2.5, area.center().y() - 7, 5, 14), 2, 2);
    }
}

void HistogramView::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton && !histogram_.counts.empty()) {
        const auto distance = [&](double handle) { return std::abs(positionOf(handle) - event->position().x()); };
        dragged_ = static_cast<int>(std::ranges::min_element(handles_, {}, distance) - handles_.begin());
        emit dragStarted();
        mouseMoveEvent(event);
    }
}

void HistogramView::mouseMoveEvent(QMouseEvent* event) {
    if (dragged_ >= 0) {
        const double share = std::clamp((event->position().x() - plotArea().left()) / plotArea().width(), 0.0, 1.0);
        const double grain = std::pow(10, std::floor(std::log10(span_.width() / 100)));
        emit handleMoved(dragged_,
                         roundedToDigits(std::round(std::lerp(span_.low, span_.high, share) / grain) * grain, 15));
    }
}

void HistogramView::mouseReleaseEvent(QMouseEvent* /*event*/) {
    if (std::exchange(dragged_, -1) >= 0) {
        emit dragEnded();
        rescale();
    }
}

}  // namespace voxlens::gui
