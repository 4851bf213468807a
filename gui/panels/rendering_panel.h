#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QList>
#include <QSlider>
#include <QWidget>
#include <array>

#include "gui/results/results.h"
#include "gui/widgets/range_slider.h"

namespace voxlens::gui {

/// How the 3D view looks: its mode, transfer function, clipping box and axes.
class RenderingPanel : public QWidget {
public:
    explicit RenderingPanel(Results& results);

private:
    void addClipRows(QGridLayout* form);
    void sync();

    Document& document_;
    QComboBox* mode_;
    QComboBox* preset_;
    QWidget* editor_;
    QSlider* iso_;
    QLabel* isoValue_;
    QList<QWidget*> isoRow_;
    std::array<RangeSlider*, 3> clips_{};
    QCheckBox* shaded_;
    QCheckBox* imageAround_;
    QCheckBox* axes_;
};

}  // namespace voxlens::gui
