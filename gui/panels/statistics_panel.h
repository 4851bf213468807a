#pragma once

#include <QLabel>
#include <QString>
#include <QToolButton>
#include <QWidget>
#include <array>

#include "gui/results/results.h"
#include "gui/widgets/histogram_view.h"

namespace voxlens::gui {

/// The histogram and figures of the shown stage, within the region of interest. The handles set the contrast.
class StatisticsPanel : public QWidget {
    Q_OBJECT

public:
    explicit StatisticsPanel(Results& results);

signals:
    void maskRequested();
    void exportRequested();

private:
    void sync();
    void syncHandles();
    void moveHandle(int handle, double value);
    QString scopeText() const;

    Results& results_;
    Document& document_;
    HistogramView* histogram_;
    QLabel* scope_;
    QLabel* remarks_;
    QToolButton* clear_;
    QWidget* figures_;
    std::array<QLabel*, 2> extremes_{};
    std::array<QToolButton*, 2> places_{};
    QLabel* mean_ = nullptr;
    QLabel* deviation_ = nullptr;
    QLabel* count_ = nullptr;
};

}  // namespace voxlens::gui
