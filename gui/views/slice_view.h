#pragma once

#include <QImage>
#include <QPainter>
#include <QPoint>
#include <QString>
#include <QTimer>
#include <QWidget>
#include <map>
#include <optional>
#include <vector>

#include "gui/results/results.h"
#include "gui/views/slice_input.h"

namespace voxlens::gui {

/// Paints one plane of the result with its annotations.
class SliceView : public QWidget {
    Q_OBJECT

public:
    SliceView(Results& results, int plane);

    SliceMapping mapping() const;

signals:
    /// The position and values under the pointer; empty when there are none.
    void probed(const QString& text);

    /// The tiles that the document now asks for have been painted.
    void paintedCurrent();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    /// A coloured tile, kept until the tile or its colours change.
    struct Picture {
        TilePtr tile;
        std::vector<ChannelStyle> styles;
        double opacity = 0;  ///< Of an overlay.
        QImage image;
    };

    Pane pane() const { return {size(), devicePixelRatioF()}; }
    void drawLayer(QPainter& painter, const SliceMapping& mapping, Layer layer);
    void drawLayers(QPainter& painter);
    void drawAnnotations(QPainter& painter);
    void probe();

    Results& results_;
    Document& document_;
    int plane_;
    SliceInput input_;
    std::map<Layer, Picture> pictures_;
    std::optional<QPointF> pointer_;
    QTimer lagging_;  ///< Marking a view stale for a few milliseconds would only flicker.
};

}  // namespace voxlens::gui
