#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QList>
#include <QSlider>
#include <QWidget>

#include "gui/results/results.h"
#include "gui/widgets/number_field.h"

namespace voxlens::gui {

/// How the slices look: channel, colour map, contrast, slab and overlay.
class DisplayPanel : public QWidget {
public:
    explicit DisplayPanel(Results& results);

private:
    void addChannelRow(QGridLayout* form);
    void addColourRow(QGridLayout* form);
    void addContrastRows(QGridLayout* form);
    void sync();
    void syncPresets();
    void syncLevels();

    Results& results_;
    Document& document_;
    QStringList channelTitles_;
    QComboBox* channel_;
    QCheckBox* composite_;
    QComboBox* map_;
    QComboBox* presets_;
    NumberField* low_;
    NumberField* high_;
    QSlider* slab_;
    QLabel* slabText_;
    QSlider* opacity_;
    QCheckBox* smooth_;
    QList<QWidget*> channelRow_;
    QList<QWidget*> slabRow_;
    QList<QWidget*> opacityRow_;
    bool isCt_ = false;
};

}  // namespace voxlens::gui
