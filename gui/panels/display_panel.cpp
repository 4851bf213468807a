#include "gui/panels/display_panel.h"

#include <QIcon>
#include <QImage>
#include <QPixmap>
#include <QPushButton>
#include <algorithm>
#include <array>
#include <utility>

#include "gui/display/wording.h"
#include "gui/document/layers.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/layouts.h"

namespace voxlens::gui {
namespace {

constexpr int levelCharacters = 9;

struct CtWindow {
    const char* title;
    double width;  ///< In Hounsfield units.
    double level;

    Levels levels() const { return {level - width / 2, level + width / 2}; }
};

constexpr std::array<CtWindow, 5> ctWindows{
    {{"Brain", 80, 40}, {"Soft tissue", 400, 50}, {"Liver", 150, 60}, {"Lung", 1500, -600}, {"Bone", 1800, 400}}};

/// Few files say what took them, but only Hounsfield units put air so far below 0 on a grid in millimetres.
bool looksLikeCt(const ImageInfo& info, const Statistics& statistics) {
    return info.geometry.unit == Unit::Millimetre && info.channels == 1 && statistics.min <= -500 &&
           statistics.max >= 100 && statistics.histogram.quantile(0.995) < 5000;
}

QIcon swatchOf(const ColourTable& colours) {
    const QImage strip(reinterpret_cast<const uchar*>(colours.data()), 256, 1, QImage::Format_RGB32);
    return QPixmap::fromImage(strip.scaled(88, 24));
}

}  // namespace

DisplayPanel::DisplayPanel(Results& results)
    : results_(results),
      document_(results.document()),
      channel_(compactCombo("Channel")),
      composite_(named(new QCheckBox("Blend all"), "Composite")),
      map_(compactCombo("Colour map")),
      presets_(compactCombo("CT window")),
      low_(new NumberField("Lowest level", levelCharacters)),
      high_(new NumberField("Highest level", levelCharacters)),
      slab_(compactSlider("Slab")),
      slabText_(plainLabel({}, "muted")),
      opacity_(compactSlider("Overlay opacity")),
      smooth_(named(new QCheckBox("Smooth interpolation"), "Smooth interpolation")) {
    QGridLayout* form = formLayout(this);
    form->setContentsMargins(8, 8, 10, 4);
    addChannelRow(form);
    addColourRow(form);
    addContrastRows(form);

    slab_->setRange(0, 32);
    slab_->setPageStep(4);
    slab_->setToolTip("Show the maximum over several slices");
    slabText_->setFixedWidth(58);
    slabText_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    QWidget* slab = inRow({slab_, slabText_});
    slabRow_ = {addRow(form, "Slab", slab), slab};
    opacity_->setRange(0, 100);
    opacityRow_ = {addRow(form, "Overlay", opacity_), opacity_};
    addRow(form, {}, smooth_);
    form->setRowStretch(form->rowCount(), 1);

    connect(slab_, &QSlider::valueChanged, this,
            [this](int reach) { document_.changeView([&](ViewState& view) { view.slab = 2 * reach + 1; }); });
    connect(opacity_, &QSlider::valueChanged, this, [this](int percent) {
        document_.changeView([&](ViewState& view) { view.overlayOpacity = percent / 100.0; });
    });
    connect(smooth_, &QCheckBox::toggled, this,
            [this](bool on) { document_.changeView([&](ViewState& view) { view.smooth = on; }); });
    connect(&document_, &Document::viewChanged, this, &DisplayPanel::sync);
    connect(&document_, &Document::pipelineChanged, this, &DisplayPanel::sync);
    connect(&document_, &Document::contrastChanged, this, &DisplayPanel::syncLevels);
    connect(&results.survey(), &Survey::changed, this, &DisplayPanel::syncPresets);
    sync();
}

void DisplayPanel::addChannelRow(QGridLayout* form) {
    channel_->setToolTip("The channel that the colours, levels and statistics refer to");
    QWidget* row = inRow({channel_, composite_});
    channelRow_ = {addRow(form, "Channel", row), row};
    connect(channel_, &QComboBox::activated, this,
            [this](int channel) { document_.changeView([&](ViewState& view) { view.channel = channel; }); });
    connect(composite_, &QCheckBox::toggled, this,
            [this](bool on) { document_.changeView([&](ViewState& view) { view.composite = on; }); });
}

void DisplayPanel::addColourRow(QGridLayout* form) {
    map_->setIconSize({44, 12});
    for (int index = 0; index < colourMapCount; ++index) {
        map_->addItem(swatchOf(tableOf(static_cast<ColourMap>(index))), titleOf(static_cast<ColourMap>(index)));
    }
    addRow(form, "Colours", map_);
    connect(map_, &QComboBox::activated, this, [this](int index) {
        document_.changeView([&](ViewState& view) {
            const std::size_t channel =
                chosenFrame(pipelineOf(document_, adjustedLayer(document_)).info(), view).channel;
            view.maps.resize(std::max(view.maps.size(), channel + 1));
            view.maps[channel] = static_cast<ColourMap>(index);
        });
    });
}

void DisplayPanel::addContrastRows(QGridLayout* form) {
    auto* automatic = named(new QPushButton("Auto"), "Auto contrast");
    automatic->setToolTip("Fit the levels to the values (A)");
    presets_->setPlaceholderText("CT window");
    for (const CtWindow& window : ctWindows) {
        presets_->addItem(window.title);
    }
    addRow(form, "Levels", inEqualRow({low_, high_}));
    presets_->setFixedWidth(116);
    addRow(form, {}, inRow({automatic, presets_}));
    for (NumberField* field : {low_, high_}) {
        connect(field, &NumberField::valueChanged, this, [this, field] {
            // A level typed past the other one takes that along.
            const double width = chosenStyle(document_, adjustedLayer(document_)).levels.width();
            const Levels typed{low_->value(), high_->value()};
            adjustLevels(document_, typed.width() > 0 ? typed
                                    : field == low_   ? Levels{typed.low, typed.low + width}
                                                      : Levels{typed.high - width, typed.high});
        });
    }
    connect(automatic, &QPushButton::clicked, &results_, &Results::fitContrast);
    connect(presets_, &QComboBox::activated, this,
            [this](int index) { adjustLevels(document_, ctWindows.at(index).levels()); });
}

void DisplayPanel::sync() {
    const ViewState& view = document_.view();
    const ImageInfo& info = pipelineOf(document_, adjustedLayer(document_)).info();
    const auto showRow = [](const QList<QWidget*>& row, bool visible) {
        for (QWidget* part : row) {
            part->setVisible(visible);
        }
    };
    showRow(channelRow_, info.channels > 1);
    showRow(slabRow_, isVolume(info));
    showRow(opacityRow_, document_.showsOverlay());
    QStringList titles;
    for (int channel = 0; channel < info.channels; ++channel) {
        titles << channelTitle(info, channel);
    }
    if (std::exchange(channelTitles_, titles) != titles) {
        channel_->clear();
        channel_->addItems(titles);
    }
    const int channel = chosenFrame(info, view).channel;
    channel_->setCurrentIndex(channel);
    map_->setCurrentIndex(channel < std::ssize(view.maps) ? static_cast<int>(view.maps[channel]) : 0);
    map_->setEnabled(adjustedLayer(document_) != Layer::Difference);  // A difference has colours of its own.
    showQuietly(composite_, view.composite);
    showQuietly(smooth_, view.smooth);
    showQuietly(slab_, view.slab / 2);
    slabText_->setText(view.slab == 1 ? "1 slice" : QString("%1 slices").arg(view.slab));
    showQuietly(opacity_, qRound(100 * view.overlayOpacity));
    syncLevels();
}

void DisplayPanel::syncPresets() {
    const Pipeline& before = document_.before();
    if (const Statistics* statistics =
            results_.survey().wholeStatistics(before, chosenFrame(before.info(), document_.view()))) {
        isCt_ = looksLikeCt(before.info(), *statistics);
    }
    // A difference or an edge map of a CT is no longer in Hounsfield units.
    const Contrast contrast = document_.contrast(adjustedLayer(document_), 0);
    presets_->setVisible(isCt_ && !contrast.centred && contrast.fittedTo.low < 0);
}

void DisplayPanel::syncLevels() {
    syncPresets();
    const ChannelStyle style = chosenStyle(document_, adjustedLayer(document_));
    low_->showQuietly(style.levels.low);
    high_->showQuietly(style.levels.high);
    const auto* window = std::ranges::find(ctWindows, style.levels, &CtWindow::levels);
    presets_->setCurrentIndex(window == ctWindows.end() ? -1 : static_cast<int>(window - ctWindows.begin()));
    if (const QVariant look = QVariantList{static_cast<int>(style.map), style.tint};
        map_->currentIndex() == 0 && map_->itemData(0) != look) {
        map_->setItemData(0, look);
        map_->setItemIcon(0, swatchOf(style.colours()));
    }
}

}  // namespace voxlens::gui
