#include "gui/panels/rendering_panel.h"

#include <QPushButton>
#include <algorithm>

#include "gui/display/wording.h"
#include "gui/document/aspects.h"
#include "gui/document/layer_images.h"
#include "gui/panels/transfer_editor.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/layouts.h"

namespace voxlens::gui {
namespace {

struct TransferPreset {
    const char* title;
    std::vector<OpacityPoint> points;
};

const std::vector<TransferPreset>& transferPresets() {
    static const std::vector<TransferPreset> presets{{"Solid", Rendering().opacity},
                                                     {"Translucent", {{0, 0}, {0.1, 0}, {0.5, 0.1}, {1, 0.35}}},
                                                     {"Brightest", {{0, 0}, {0.55, 0}, {0.8, 0.8}, {1, 1}}},
                                                     {"Mid-tones", {{0, 0}, {0.3, 0}, {0.5, 0.7}, {0.7, 0}, {1, 0}}},
                                                     {"Darkest", {{0, 1}, {0.2, 0.6}, {0.4, 0}, {1, 0}}}};
    return presets;
}

}  // namespace

RenderingPanel::RenderingPanel(Results& results)
    : document_(results.document()),
      mode_(compactCombo("Rendering mode")),
      preset_(compactCombo("Transfer function preset")),
      editor_(new TransferEditor(results)),
      iso_(compactSlider("Isosurface level")),
      isoValue_(plainLabel({}, "muted")),
      shaded_(named(new QCheckBox("Shading"), "Shading")),
      imageAround_(named(new QCheckBox("Show the image faintly around"), "Image around the objects")),
      axes_(named(new QCheckBox("Axes"), "Axes")) {
    QGridLayout* form = formLayout(this);
    form->setContentsMargins(8, 8, 10, 4);
    form->setColumnMinimumWidth(0, 40);
    form->setVerticalSpacing(4);
    mode_->addItems({"Composite", "Maximum projection", "Isosurface", "Solid, coloured by value"});
    preset_->setPlaceholderText("Custom");
    for (const TransferPreset& preset : transferPresets()) {
        preset_->addItem(preset.title);
    }
    form->addWidget(imageAround_, 0, 0, 1, 2);
    form->addWidget(inEqualRow({mode_, preset_}), 1, 0, 1, 2);
    form->addWidget(editor_, 2, 0, 1, 2);
    iso_->setRange(1, 199);
    isoValue_->setFixedWidth(52);
    isoValue_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    QWidget* iso = inRow({iso_, isoValue_});
    isoRow_ = {addRow(form, "Level", iso), iso};
    addClipRows(form);
    auto* reset = named(new QPushButton("Reset View"), "Reset the 3D view");
    form->addWidget(inRow({shaded_, axes_, reset}), form->rowCount(), 0, 1, 2);
    form->setRowStretch(form->rowCount(), 1);

    connect(mode_, &QComboBox::activated, this, [this](int mode) {
        document_.changeRendering([&](Rendering& rendering) { rendering.mode = static_cast<RenderMode>(mode); });
    });
    connect(preset_, &QComboBox::activated, this, [this](int preset) {
        document_.changeRendering(
            [&](Rendering& rendering) { rendering.opacity = transferPresets().at(preset).points; });
    });
    connect(iso_, &QSlider::valueChanged, this, [this](int notch) {
        document_.changeRendering([&](Rendering& rendering) { rendering.isoLevel = notch / 200.0; });
    });
    connect(shaded_, &QCheckBox::toggled, this,
            [this](bool on) { document_.changeRendering([&](Rendering& rendering) { rendering.shaded = on; }); });
    connect(imageAround_, &QCheckBox::toggled, this,
            [this](bool on) { document_.changeRendering([&](Rendering& rendering) { rendering.imageAround = on; }); });
    connect(axes_, &QCheckBox::toggled, this,
            [this](bool on) { document_.changeRendering([&](Rendering& rendering) { rendering.axes = on; }); });
    connect(reset, &QPushButton::clicked, this, [this] {
        document_.changeRendering([](Rendering& rendering) {
            rendering.camera = {};
            rendering.clip = Rendering().clip;
        });
    });
    for (const auto change : {&Document::renderingChanged, &Document::contrastChanged, &Document::pipelineChanged,
                              &Document::layersChanged}) {
        connect(&document_, change, this, &RenderingPanel::sync);
    }
    sync();
}

void RenderingPanel::addClipRows(QGridLayout* form) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const QString name = QString("Clip ") + "xyz"[axis];
        clips_[axis] = new RangeSlider(name);
        addRow(form, name, clips_[axis])->setFixedHeight(18);
        connect(clips_[axis], &RangeSlider::moved, this, [this, axis](double from, double to) {
            document_.changeRendering([&](Rendering& rendering) {
                rendering.clip[2 * axis] = from;
                rendering.clip[2 * axis + 1] = to;
            });
        });
    }
}

void RenderingPanel::sync() {
    const Rendering& rendering = document_.rendering();
    const bool objects = !solidLayersOf(document_).empty();
    const bool hasImage = document_.before().info().content == Content::Intensity;
    const bool composite = objects ? hasImage && rendering.imageAround : rendering.mode == RenderMode::Composite;
    imageAround_->setVisible(objects && hasImage);
    showQuietly(imageAround_, rendering.imageAround);
    mode_->setVisible(!objects);
    setEnabled(isVolume(document_.shown().info()));
    mode_->setCurrentIndex(static_cast<int>(rendering.mode));
    const auto preset = std::ranges::find(transferPresets(), rendering.opacity, &TransferPreset::points);
    preset_->setCurrentIndex(preset == transferPresets().end() ? -1
                                                               : static_cast<int>(preset - transferPresets().begin()));
    preset_->setVisible(composite);
    editor_->setVisible(composite);
    showRow(isoRow_, rendering.mode == RenderMode::Isosurface && !objects);
    showQuietly(iso_, qRound(200 * rendering.isoLevel));
    isoValue_->setText(numberText(isosurfaceLevel(document_), 4));
    for (std::size_t axis = 0; axis < 3; ++axis) {
        clips_[axis]->showRange(rendering.clip[2 * axis], rendering.clip[2 * axis + 1]);
    }
    shaded_->setEnabled(composite && !objects);
    showQuietly(shaded_, rendering.shaded || objects);
    showQuietly(axes_, rendering.axes);
}

}  // namespace voxlens::gui
