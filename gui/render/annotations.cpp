#include "gui/render/annotations.h"

#include <QLine>
#include <QPen>
#include <QPolygon>
#include <QStyle>
#include <algorithm>
#include <array>
#include <cmath>

#include "gui/display/wording.h"
#include "gui/render/scene.h"

namespace voxlens::gui {
namespace {

constexpr QRgb markerColour = 0xffd75e;

void drawShadowedText(QPainter& painter, const QRectF& area, int alignment, const QString& text) {
    painter.setPen(QColor(0, 0, 0, 200));
    painter.drawText(area.translated(1, 1), alignment, text);
    painter.setPen(QColor(0xd5dae3));
    painter.drawText(area, alignment, text);
}

QPolygonF inPane(const SliceMapping& mapping, const std::vector<Index3>& voxels) {
    QPolygonF points;
    for (const Index3& voxel : voxels) {
        points << mapping.centreOf(voxel);
    }
    return points;
}

}  // namespace

QColor planeColour(int plane) {
    return std::array<QRgb, 4>{0xff7a85, 0xffc857, 0x5fd6a4, 0x6cb0ff}.at(plane);
}

void drawBadge(QPainter& painter, const QRectF& area, Qt::Alignment alignment, const QString& text,
               const QColor& colour) {
    const QSize size = painter.fontMetrics().size(0, text) + QSize(14, 6);
    const QRect box = QStyle::alignedRect(Qt::LeftToRight, alignment, size, area.toRect().adjusted(7, 7, -7, -7));
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(22, 24, 30, 215));
    painter.drawRoundedRect(box, 5, 5);
    painter.setPen(colour);
    painter.drawText(box, Qt::AlignCenter, text);
}

void drawStaleBadge(QPainter& painter, const QRectF& area, bool stopped) {
    drawBadge(painter, area, Qt::AlignRight | Qt::AlignBottom, stopped ? "Out of date" : "Updating…", markerColour);
}

void drawEstimateBadge(QPainter& painter, const QRectF& area) {
    drawBadge(painter, area, Qt::AlignLeft | Qt::AlignTop, "Estimate", markerColour);
}

void drawCrosshair(QPainter& painter, const QRectF& area, const SliceMapping& mapping, const ImageInfo& info,
                   const Index3& cursor) {
    constexpr int gap = 9;
    const QPointF centre = mapping.centreOf(cursor);
    const QRectF image = mapping.toPane(info.region()).intersected(area);
    for (int plane = 0; plane < planeCount; ++plane) {
        const int normal = isVolume(info) ? axesOf(info, plane).normal : plane;
        QColor colour = planeColour(isVolume(info) ? plane : volumePane);
        colour.setAlpha(150);
        QImage dot(1, 1, QImage::Format_ARGB32_Premultiplied);  // A translucent fill would wait for Qt's thread pool.
        dot.fill(colour);
        const auto drawPart = [&](const QRectF& line) { painter.drawImage(line.intersected(image), dot); };
        const QPointF at(std::floor(centre.x()), std::floor(centre.y()));
        if (normal == mapping.axes().across) {
            drawPart({QPointF(at.x(), -1e6), at + QPointF(1, -gap)});
            drawPart({at + QPointF(0, gap + 1), QPointF(at.x() + 1, 1e6)});
        } else if (normal == mapping.axes().down) {
            drawPart({QPointF(-1e6, at.y()), at + QPointF(-gap, 1)});
            drawPart({at + QPointF(gap + 1, 0), QPointF(1e6, at.y() + 1)});
        }
    }
}

void drawScaleBar(QPainter& painter, const QRectF& area, double scale, Unit unit) {
    const double room = std::min(110.0, area.width() / 4) / scale;
    const double decade = std::pow(10, std::floor(std::log10(room)));
    const double length = decade * (room >= 5 * decade ? 5 : room >= 2 * decade ? 2 : 1);
    const QRectF bar(area.left() + 12, area.bottom() - 13, length * scale, 2);
    painter.fillRect(bar.adjusted(-1, -1, 1, 1), QColor(0, 0, 0, 150));
    painter.fillRect(bar, QColor(0xd5dae3));
    drawShadowedText(painter, QRectF(bar.left(), bar.top() - 19, 200, 16), Qt::AlignLeft | Qt::AlignBottom,
                     numberText(length) + ' ' + unitText(unit));
}

void drawSideLetters(QPainter& painter, const QRectF& area, const PlaneAxes& axes, const Geometry& geometry) {
    const QRectF inner = area.adjusted(7, 5, -7, -5);
    drawShadowedText(painter, inner, Qt::AlignLeft | Qt::AlignVCenter,
                     sideLetters(geometry, axes.across, !axes.flipAcross));
    drawShadowedText(painter, inner, Qt::AlignRight | Qt::AlignVCenter,
                     sideLetters(geometry, axes.across, axes.flipAcross));
    drawShadowedText(painter, inner, Qt::AlignTop | Qt::AlignHCenter, sideLetters(geometry, axes.down, !axes.flipDown));
    drawShadowedText(painter, inner, Qt::AlignBottom | Qt::AlignHCenter,
                     sideLetters(geometry, axes.down, axes.flipDown));
}

void drawRegion(QPainter& painter, const SliceMapping& mapping, const Selection& selection, const Index3& cursor,
                bool withHandle) {
    if (!selection.region) {
        return;
    }
    const Region& region = *selection.region;
    const int normal = mapping.axes().normal;
    const double offCentre = 2 * (cursor[normal] + 0.5 - region.start[normal]) / region.size[normal] - 1;
    const bool cut = std::abs(offCentre) < 1;
    const QRectF box = mapping.toPane(region);
    painter.setPen(QPen(QColor(markerColour), cut ? 1.5 : 1, cut ? Qt::SolidLine : Qt::DotLine));
    painter.setBrush(Qt::NoBrush);
    if (!selection.corners.empty() && selection.axis == normal) {
        painter.drawPolygon(inPane(mapping, selection.corners));
    } else if (selection.ellipsoid && selection.axis.value_or(normal) != normal) {  // A cylinder from the side.
        const double shrink = cut ? std::sqrt(1 - offCentre * offCentre) : 1;
        const QSizeF size = selection.axis == mapping.axes().across ? QSizeF(box.width(), shrink * box.height())
                                                                    : QSizeF(shrink * box.width(), box.height());
        painter.drawRect(QRectF(box.center() - QPointF(size.width(), size.height()) / 2, size));
    } else if (selection.ellipsoid) {
        const double shrink = cut && !selection.axis ? std::sqrt(1 - offCentre * offCentre) : 1;
        painter.drawEllipse(box.center(), shrink * box.width() / 2, shrink * box.height() / 2);
    } else {
        painter.drawRect(box);
    }
    if (withHandle) {
        painter.fillRect(QRectF(box.center() - QPointF(3, 3), QSizeF(6, 6)), QColor(markerColour));
    }
}

QString readingOf(const Ruler& ruler, const Geometry& geometry) {
    if (!ruler.third) {
        return numberText(ruler.length(geometry), 4) + ' ' + unitText(geometry.unit);
    }
    return std::isnan(ruler.degrees(geometry)) ? "—" : numberText(ruler.degrees(geometry), 4) + "°";
}

void drawRulers(QPainter& painter, const SliceMapping& mapping, const ViewState& view, const Geometry& geometry) {
    for (const Ruler& ruler : view.rulers) {
        if (!ruler.liesIn(view.tilt, mapping.axes().normal, view.cursor)) {
            continue;
        }
        drawSketch(painter, mapping, ruler.points(), {});
        const QPointF anchor =
            ruler.third ? mapping.centreOf(ruler.to) : (mapping.centreOf(ruler.from) + mapping.centreOf(ruler.to)) / 2;
        const QString name = painter.fontMetrics().elidedText(qt(ruler.name).simplified(), Qt::ElideRight, 120);
        drawBadge(painter, QRectF(anchor - QPointF(150, 40), QSizeF(300, 40)), Qt::AlignHCenter | Qt::AlignBottom,
                  (view.rulers.size() > 1 && !name.isEmpty() ? name + ": " : "") + readingOf(ruler, geometry),
                  markerColour);
    }
}

void drawSketch(QPainter& painter, const SliceMapping& mapping, const std::vector<Index3>& points,
                const std::optional<QPointF>& pointer) {
    const QPolygonF line = inPane(mapping, points);
    painter.setPen(QPen(QColor(markerColour), 1.5));
    painter.setBrush(QColor(markerColour));
    painter.drawPolyline(line);
    painter.drawEllipse(line.front(), 2, 2);
    painter.drawEllipse(line.back(), 2, 2);
    if (pointer) {
        painter.setPen(QPen(QColor(markerColour), 1, Qt::DashLine));
        painter.drawLine(line.back(), *pointer);
    }
}

QRectF brushOutline(const SliceMapping& mapping, const QPointF& pointer, const Vector3& radii) {
    const QPointF reach(std::abs(mapping.transform().m11()) * std::max(0.5, radii[mapping.axes().across]),
                        std::abs(mapping.transform().m22()) * std::max(0.5, radii[mapping.axes().down]));
    const QPointF centre = mapping.centreOf(mapping.voxelAt(pointer));
    return {centre - reach, centre + reach};
}

void drawBrush(QPainter& painter, const SliceMapping& mapping, const QPointF& pointer, const Vector3& radii) {
    painter.setBrush(Qt::NoBrush);
    for (const QPen& pen : {QPen(QColor(0, 0, 0, 160), 3), QPen(Qt::white, 1)}) {
        painter.setPen(pen);
        painter.drawEllipse(brushOutline(mapping, pointer, radii));
    }
}

void drawSplitter(QPainter& painter, const QRectF& area, double x) {
    painter.fillRect(QRectF(x - 1, area.top(), 2, area.height()), Qt::white);
    const QPointF grip(x, area.top() + 0.75 * area.height());
    painter.setPen(Qt::NoPen);
    painter.setBrush(Qt::white);
    painter.drawEllipse(grip, 10, 10);
    painter.setBrush(QColor(0x1a1c22));
    for (const double side : {-1.0, 1.0}) {
        painter.drawPolygon(
            QPolygonF{grip + QPointF(7 * side, 0), grip + QPointF(2 * side, -4), grip + QPointF(2 * side, 4)});
    }
    drawBadge(painter, QRectF(area.topLeft(), QPointF(x, area.bottom())), Qt::AlignLeft | Qt::AlignTop, "Before");
    drawBadge(painter, QRectF(QPointF(x, area.top()), area.bottomRight()), Qt::AlignRight | Qt::AlignTop, "After");
}

void drawVolumeFrame(QPainter& painter, const QSizeF& size, const ImageInfo& info, const Rendering& rendering) {
    const Projection projection(info, rendering.camera, size);
    // Only the corners are marked, as whole edges would cut across the volume.
    const auto cornerAt = [&](int corner) {
        Vector3 position{};
        for (int axis = 0; axis < 3; ++axis) {
            position[axis] = rendering.clip[2 * axis + (corner >> axis & 1)] * projection.extent[axis];
        }
        return projection.map(position, size);
    };
    painter.setPen(QColor(150, 160, 180, 110));
    for (int corner = 0; corner < 8; ++corner) {
        for (int axis = 0; axis < 3; ++axis) {
            const QLineF edge(cornerAt(corner), cornerAt(corner ^ (1 << axis)));
            painter.drawLine(edge.p1(), edge.pointAt(0.08));
        }
    }
    const QPointF origin(40, size.height() - 38);
    for (int plane = 0; plane < planeCount; ++plane) {
        const int axis = axesOf(info, plane).normal;
        const QPointF direction(projection.basis.right[axis], -projection.basis.up[axis]);
        painter.setPen(QPen(planeColour(plane), 1.6, Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(origin, origin + 21 * direction);
        const QPointF tip = origin + (21 + 8 / std::max(0.2, std::hypot(direction.x(), direction.y()))) * direction;
        painter.drawText(QRectF(tip - QPointF(15, 10), QSizeF(30, 20)), Qt::AlignCenter,
                         info.geometry.oriented ? sideLetters(info.geometry, axis, false) : QString(QChar('X' + axis)));
    }
}

}  // namespace voxlens::gui
