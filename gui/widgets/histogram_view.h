#pragma once

#include <QColor>
#include <QPainter>
#include <QRect>
#include <QString>
#include <QWidget>
#include <optional>
#include <vector>

#include "compute/ops/statistics.h"
#include "gui/display/colour_map.h"

namespace voxlens::gui {

/// Draws the bins of `histogram` that fall within `span`, with heights on a cube-root scale.
void drawHistogram(QPainter& painter, const QRectF& area, const Histogram& histogram, const Levels& span,
                   const QColor& colour);

/// A histogram with handles to drag along it. While it has none, a drag is reported as one of handle 0.
class HistogramView : public QWidget {
    Q_OBJECT

public:
    explicit HistogramView(const QString& name);

    void setHistogram(const Histogram& histogram, bool stale);
    void setHandles(const std::vector<double>& values);

    /// Shows under the bars the colours that their values get.
    void setColours(const std::optional<ChannelStyle>& style);

    /// Where a value lies in the widget.
    double positionOf(double value) const;

signals:
    void dragStarted();
    void handleMoved(int handle, double value);
    void dragEnded();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    QRectF plotArea() const;
    void rescale();

    Histogram histogram_;
    bool stale_ = false;
    std::vector<double> handles_;
    std::optional<ChannelStyle> style_;
    Levels span_;
    int dragged_ = -1;
};

}  // namespace voxlens::gui
