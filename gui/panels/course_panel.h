#pragma once

#include <QPushButton>

#include "gui/charts/chart_view.h"
#include "gui/results/results.h"

namespace voxlens::gui {

/// The value at the crosshair, or the region's mean, against time. It is found only while the panel is visible.
class CoursePanel : public QWidget {
    Q_OBJECT

public:
    explicit CoursePanel(Results& results);

signals:
    void saveRequested(const voxlens::gui::Chart& chart);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void copy() const;
    void sync();

    Results& results_;
    Document& document_;
    ChartView* plot_;
    QPushButton* copy_;
    QPushButton* save_;
};

}  // namespace voxlens::gui
