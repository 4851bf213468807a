#pragma once

#include <QColor>
#include <QPainter>
#include <QRect>
#include <QString>

#include "gui/document/document.h"
#include "gui/document/slice_mapping.h"

namespace voxlens::gui {

/// The colour that stands for a plane, in its header and where it crosses the other views.
QColor planeColour(int plane);

/// A word or two on a dark lozenge, against the sides of `area` that `alignment` names.
void drawBadge(QPainter& painter, const QRectF& area, Qt::Alignment alignment, const QString& text,
               const QColor& colour = {0xe3, 0xe6, 0xec});

/// Says that the picture lags behind the steps, and whether work on it has stopped.
void drawStaleBadge(QPainter& painter, const QRectF& area, bool stopped);

/// Says that the picture is not made from all of the result.
void drawEstimateBadge(QPainter& painter, const QRectF& area);

void drawCrosshair(QPainter& painter, const QRectF& area, const SliceMapping& mapping, const ImageInfo& info,
                   const Index3& cursor);

/// `scale` is the pane units for one unit of length.
void drawScaleBar(QPainter& painter, const QRectF& area, double scale, Unit unit);
void drawSideLetters(QPainter& painter, const QRectF& area, const PlaneAxes& axes, const Geometry& geometry);

/// The outline of the region where the slice cuts it, or dotted where the slice misses it.
void drawRegion(QPainter& painter, const SliceMapping& mapping, const Selection& selection, const Index3& cursor,
                bool withHandle);

/// The rulers that lie in the slice, each with its length or angle.
void drawRulers(QPainter& painter, const SliceMapping& mapping, const ViewState& view, const Geometry& geometry);

/// "12.5 mm" or "37.2°".
QString readingOf(const Ruler& ruler, const Geometry& geometry);

/// An unfinished shape, with a line on to the pointer.
void drawSketch(QPainter& painter, const SliceMapping& mapping, const std::vector<Index3>& points,
                const std::optional<QPointF>& pointer);

/// What a brush of these radii covers at the pointer.
QRectF brushOutline(const SliceMapping& mapping, const QPointF& pointer, const Vector3& radii);
void drawBrush(QPainter& painter, const SliceMapping& mapping, const QPointF& pointer, const Vector3& radii);

void drawSplitter(QPainter& painter, const QRectF& area, double x);

/// The corners of a volume's box, and its axes, as the 3D view has them.
void drawVolumeFrame(QPainter& painter, const QSizeF& size, const ImageInfo& info, const Rendering& rendering);

}  // namespace voxlens::gui
