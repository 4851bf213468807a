#include "gui/widgets/range_slider.h"

#include <QKeyEvent>
#include <QMouseEvent>
#include <QPainter>
#include <QPen>
#include <algorithm>
#include <cmath>
#include <utility>

namespace voxlens::gui {
namespace {

constexpr double rangeHandleRadius = 6;

}  // namespace

RangeSlider::RangeSlider(const QString& name) {
    setAccessibleName(name);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(60, 18);
}

void RangeSlider::showRange(double from, double to) {
    if (std::exchange(ends_, {from, to}) != std::array{from, to}) {
        update();
    }
}

double RangeSlider::shareAt(double x) const {
    return (x - rangeHandleRadius) / (width() - 2 * rangeHandleRadius);
}

void RangeSlider::moveHandle(double share) {
    constexpr double least = 0.02;
    emit moved(upper_ ? ends_[0] : std::max(0.0, std::min(share, ends_[1] - least)),
               upper_ ? std::min(1.0, std::max(share, ends_[0] + least)) : ends_[1]);
}

void RangeSlider::paintEvent(QPaintEvent* /*event*/) {
    const auto at = [this](double share) {
        return QPointF(std::lerp(rangeHandleRadius, width() - rangeHandleRadius, share), height() / 2.0);
    };
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(palette().mid(), 4, Qt::SolidLine, Qt::RoundCap));
    painter.drawLine(at(0), at(1));
    painter.setPen(QPen(palette().link(), 4));
    painter.drawLine(at(ends_[0]), at(ends_[1]));
    painter.setPen(Qt::NoPen);
    painter.setBrush(hasFocus() ? palette().link() : palette().text());
    for (const double end : ends_) {
        painter.drawEllipse(at(end), rangeHandleRadius, rangeHandleRadius);
    }
}

void RangeSlider::mousePressEvent(QMouseEvent* event) {
    upper_ = shareAt(event->position().x()) > (ends_[0] + ends_[1]) / 2;
    mouseMoveEvent(event);
}

void RangeSlider::mouseMoveEvent(QMouseEvent* event) {
    moveHandle(shareAt(event->position().x()));
}

void RangeSlider::keyPressEvent(QKeyEvent* event) {
    if (event->key() != Qt::Key_Left && event->key() != Qt::Key_Right) {
        QWidget::keyPressEvent(event);
        return;
    }
    upper_ = !event->modifiers().testFlag(Qt::ShiftModifier);
    moveHandle(ends_[upper_ ? 1 : 0] + (event->key() == Qt::Key_Left ? -0.02 : 0.02));
}

}  // namespace voxlens::gui
