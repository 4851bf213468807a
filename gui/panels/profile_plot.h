#pragma once

#include <QSize>
#include <QWidget>

#include "gui/results/results.h"

namespace voxlens::gui {

/// The values along the ruler, before and after the steps.
class ProfilePlot : public QWidget {
public:
    explicit ProfilePlot(Results& results);

    QSize sizeHint() const override { return {400, 140}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Results& results_;
};

}  // namespace voxlens::gui
