#pragma once

#include <QWidget>
#include <optional>
#include <vector>

#include "gui/charts/chart.h"

namespace voxlens::gui {

/// Evenly spaced values, and perhaps others to compare them with.
struct Curves {
    std::vector<double> values{};
    QString title{};
    std::vector<double> others{};
    QString othersTitle{};
    double end = 0;  ///< What the last value stands at. The first is at 0.
    QString unit{};
    QString quantity{};  ///< That runs from 0 to the end, such as "Time".
    std::optional<std::size_t> marked{};

    /// The same with whole axes, to be saved.
    Chart chart() const;
};

class CurvePlot : public QWidget {
public:
    explicit CurvePlot(const QString& name);

    /// With fewer than two values it shows the title alone.
    void showCurves(Curves curves);
    const Curves& curves() const { return curves_; }
    QSize sizeHint() const override { return {400, 140}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Curves curves_;
};

}  // namespace voxlens::gui
