#include "gui/panels/display_panel.h"

#include <QIcon>
#include <QImage>
#include <QPixmap>
#include <QPushButton>
#include <algorithm>
#include <array>
#include <utility>

#include "gui/display/wording.h"
#include "gui/document/aspects.h"
#include "gui/widgets/colour_choice.h"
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
    addTiltRows(form);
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
    connect(&results.wholeFrame(), &WholeFrameResults::changed, this, &DisplayPanel::syncPresets);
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
    offerColourMaps(map_, ColourMap::Automatic);
    addRow(form, "Colours", map_);
    connect(map_, &QComboBox::activated, this, [this](int index) {
        document_.changeView([&](ViewState& view) {
            const std::size_t channel =
                chosenFrame(pipelineOf(document_, adjustedAspect(document_)).info(), view).channel;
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
            adjustLevels(document_, withOneLevel(chosenStyle(document_, adjustedAspect(document_)).levels,
                                                 field == high_, field->value()));
        });
    }
    connect(automatic, &QPushButton::clicked, &results_, &Results::fitContrast);
    connect(presets_, &QComboBox::activated, this,
            [this](int index) { adjustLevels(document_, ctWindows.at(index).levels()); });
}

void DisplayPanel::addTiltRows(QGridLayout* form) {
    oblique_ = named(new QCheckBox("Oblique slices"), "Oblique slices");
    oblique_->setToolTip("Turn the slices about the crosshair");
    obliqueRow_ = {addRow(form, {}, oblique_), oblique_};
    for (int axis = 0; axis < 3; ++axis) {
        const QString name = QString("Tilt ") + "xyz"[axis];
        Tilting& tilt = tilts_.at(axis);
        tilt.slider = compactSlider(name);
        tilt.slider->setRange(-90, 90);
        tilt.text = plainLabel({}, "muted");
        tilt.text->setFixedWidth(34);
        tilt.text->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        QWidget* row = inRow({tilt.slider, tilt.text});
        tilt.row = {addRow(form, name, row), row};
        connect(tilt.slider, &QSlider::valueChanged, this, [this, axis](int angle) {
            Vector3 degrees = document_.view().tilt.degrees;
            degrees.at(axis) = angle;
            document_.tiltTo(degrees);
        });
    }
    connect(oblique_, &QCheckBox::toggled, this, [this](bool on) {
        if (!on) {
            document_.tiltTo({});
        }
        sync();
    });
}

void DisplayPanel::sync() {
    const ViewState& view = document_.view();
    const ImageInfo& info = pipelineOf(document_, adjustedAspect(document_)).info();
    showRow(channelRow_, info.channels > 1);
    showRow(slabRow_, isVolume(info));
    showRow(opacityRow_, document_.showsOverlay());
    showRow(obliqueRow_, isVolume(info));
    showQuietly(oblique_, oblique_->isChecked() || view.tilt.isOblique());
    for (int axis = 0; axis < 3; ++axis) {
        showRow(tilts_[axis].row, isVolume(info) && oblique_->isChecked());
        showQuietly(tilts_[axis].slider, qRound(view.tilt.degrees[axis]));
        tilts_[axis].text->setText(numberText(view.tilt.degrees[axis]) + "°");
    }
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
    map_->setEnabled(adjustedAspect(document_) != Aspect::Difference);  // A difference has colours of its own.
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
            results_.wholeFrame().statisticsOf(before, chosenFrame(before.info(), document_.view()))) {
        isCt_ = looksLikeCt(before.info(), *statistics);
    }
    // A difference or an edge map of a CT is no longer in Hounsfield units.
    const Contrast contrast = document_.contrast(adjustedAspect(document_), 0);
    presets_->setVisible(isCt_ && !contrast.centred && contrast.fittedTo.low < 0);
}

void DisplayPanel::syncLevels() {
    syncPresets();
    const ChannelStyle style = chosenStyle(document_, adjustedAspect(document_));
    low_->showQuietly(style.levels.low);
    high_->showQuietly(style.levels.high);
    const auto window = std::ranges::find(ctWindows, style.levels, &CtWindow::levels);
    presets_->setCurrentIndex(window == ctWindows.end() ? -1 : static_cast<int>(window - ctWindows.begin()));
    if (const QVariant look = QVariantList{static_cast<int>(style.map), style.tint};
        map_->currentIndex() == 0 && map_->itemData(0) != look) {
        map_->setItemData(0, look);
        map_->setItemIcon(0, swatchOf(style.colours()));
    }
}

}  // namespace voxlens::gui
