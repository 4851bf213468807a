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

#include "gui/render/layer_painter.h"
#include "gui/results/results.h"
#include "gui/views/slice_input.h"

namespace voxlens::gui {

/// Paints one plane of the layers with its annotations.
class SliceView : public QWidget {
    Q_OBJECT

public:
    /// A `twin` stands beside the plane's own view, is as large, and shows the layer that is compared.
    SliceView(Results& results, int plane, bool twin = false);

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
    Pane pane() const { return {size(), devicePixelRatioF()}; }
    void drawAnnotations(QPainter& painter);
    QString badgeText() const;
    void trackPointer(const std::optional<QPointF>& position);
    void probe();

    Results& results_;
    Document& document_;
    int plane_;
    bool twin_;
    SliceInput input_;
    LayerPainter layers_;
    std::string paintedKey_;  ///< Of the slice on the screen; empty if that was out of date.
    std::optional<QPointF> pointer_;
    QTimer lagging_;  ///< Marking a view stale for a few milliseconds would only flicker.
};

}  // namespace voxlens::gui
