#pragma once

#include <QString>
#include <QWidget>
#include <array>

namespace voxlens::gui {

/// A slider with two handles, between 0 and 1. The arrow keys move the upper one, with Shift the lower.
class RangeSlider : public QWidget {
    Q_OBJECT

public:
    explicit RangeSlider(const QString& name);

    void showRange(double from, double to);

signals:
    void moved(double from, double to);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    double shareAt(double x) const;
    void moveHandle(double share);

    std::array<double, 2> ends_{0, 1};
    bool upper_ = true;
};

}  // namespace voxlens::gui
