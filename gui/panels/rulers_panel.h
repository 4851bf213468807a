#pragma once

#include <QPushButton>
#include <QTableWidget>

#include "gui/charts/chart_view.h"
#include "gui/results/results.h"

namespace voxlens::gui {

/// The rulers and angles by name, beside the values along the chosen one, before and after the steps.
class RulersPanel : public QWidget {
    Q_OBJECT

public:
    explicit RulersPanel(Results& results);

signals:
    void saveRequested(const voxlens::gui::Chart& chart);

private:
    void goTo(int row);
    void copy() const;
    void syncList();
    void syncPlot();

    Results& results_;
    Document& document_;
    QTableWidget* list_;
    ChartView* plot_;
    QPushButton* save_;
};

}  // namespace voxlens::gui
