#include "gui/panels/layer_form.h"

#include <QGridLayout>

#include "compute/image/content.h"
#include "gui/display/wording.h"
#include "gui/document/aspects.h"
#include "gui/document/layer_images.h"
#include "gui/widgets/colour_choice.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/layouts.h"

namespace voxlens::gui {
namespace {

enum LayerLook { Filled, Outlines, Grey };

bool sameSource(const Operand& a, const Operand& b) {
    return a.path == b.path && a.step == b.step && a.channel == b.channel;
}

}  // namespace

LayerForm::LayerForm(Document& document)
    : document_(document),
      remarks_(named(plainLabel({}, "caution"), "Layer warning")),
      opacity_(compactSlider("Layer opacity")),
      look_(compactCombo("Layer look")),
      blending_(compactCombo("Layer blending")),
      channel_(compactCombo("Layer channel")),
      map_(compactCombo("Layer colours")),
      low_(new NumberField("Layer's lowest level", 7)),
      high_(new NumberField("Layer's highest level", 7)),
      fit_(named(new QPushButton("Auto"), "Fit the layer's levels")),
      names_(named(new QPushButton("Names…"), "Load label names")),
      table_(named(new QPushButton("Table"), "Tabulate the layer")),
      beside_(named(new QCheckBox("Side by side"), "Show the layer beside")),
      mask_(named(new QCheckBox("As mask"), "Restrict the statistics to the layer")) {
    remarks_->setWordWrap(true);
    opacity_->setRange(0, 100);
    blending_->addItems({"Normal", "Above low level", "Add", "Multiply", "Lighten"});
    offerColourMaps(map_, ColourMap::Grey);
    names_->setToolTip("Take the labels' names and colours from a colour table, or from a list of numbers and names");
    table_->setToolTip("Measure the image on show under each of this layer's objects");
    beside_->setToolTip("Show this layer in views of its own, at the same place and zoom");
    mask_->setToolTip("Restrict the statistics to where this layer is not zero");
    QGridLayout* form = formLayout(this);
    form->setVerticalSpacing(4);
    form->addWidget(remarks_, 0, 0, 1, 2);
    const auto add = [&](const QString& caption, const QList<QWidget*>& controls) {
        QWidget* row = inEqualRow(controls);
        rows_[controls.front()] = {addRow(form, caption, row), row};
    };
    add("Opacity", {opacity_});
    add("Show as", {look_});
    add("Blending", {blending_});
    add("Channel", {channel_});
    add("Colours", {map_});
    add("Levels", {low_, high_, fit_});
    add("Labels", {names_, table_});
    form->addWidget(inEqualRow({beside_, mask_}), form->rowCount(), 0, 1, 2);
    connectStyle();
    connectUses();
}

void LayerForm::change(const std::function<void(Layer&)>& edit) {
    changeLayer(document_, id_, edit);
}

void LayerForm::connectStyle() {
    connect(opacity_, &QSlider::valueChanged, this, [this](int percent) {
        if (const Layer& layer = *layerOf(document_, id_); layer.isBuiltIn() && hasObjects(document_, layer)) {
            document_.changeView([&](ViewState& view) { view.overlayOpacity = percent / 100.0; });
        } else {
            change([&](Layer& changed) { changed.opacity = percent / 100.0; });
        }
    });
    connect(look_, &QComboBox::activated, this, &LayerForm::chooseLook);
    connect(blending_, &QComboBox::activated, this,
            [this](int mode) { change([&](Layer& layer) { layer.blending = static_cast<Blending>(mode); }); });
    connect(channel_, &QComboBox::activated, this,
            [this](int channel) { change([&](Layer& layer) { layer.channel = channel; }); });
    connect(map_, &QComboBox::activated, this, [this] {
        change([this](Layer& layer) { layer.map = static_cast<ColourMap>(map_->currentData().toInt()); });
    });
    for (NumberField* field : {low_, high_}) {
        connect(field, &NumberField::valueChanged, this, [this, field] { setLevel(field); });
    }
    connect(fit_, &QPushButton::clicked, this, [this] { change([](Layer& layer) { layer.fittedTo = ""; }); });
}

void LayerForm::connectUses() {
    connect(names_, &QPushButton::clicked, this, &LayerForm::namesRequested);
    connect(table_, &QPushButton::clicked, this, [this] {
        document_.changeView([this](ViewState& view) { view.tabulated = id_; });
        emit tableRequested();
    });
    connect(beside_, &QCheckBox::toggled, this, [this](bool on) {
        document_.changeView([&](ViewState& view) {
            view.comparison = on ? Comparison::Beside : Comparison::Off;
            view.beside = on ? id_ : Layer::beforeId;
        });
    });
    connect(mask_, &QCheckBox::toggled, this, [this](bool on) {
        Roi roi = document_.roi();
        roi.mask = on ? std::optional(operandOf(document_, *layerOf(document_, id_))) : std::nullopt;
        document_.setRoi(roi, "Choose Mask");
    });
}

void LayerForm::chooseLook(int look) {
    const bool objects = hasObjects(document_, *layerOf(document_, id_));
    change([&](Layer& layer) {
        layer.outlines = look == Outlines;
        if (layer.source.image && objects == (look == Grey)) {
            layer.source.image = declaredAs(layer.source.image, objects ? Content::Intensity : Content::Labels);
        }
    });
}

void LayerForm::setLevel(const NumberField* typed) {
    change([&](Layer& layer) {
        if (const Levels levels = withOneLevel(layer.levels, typed == high_, typed->value()); levels.usable()) {
            layer.levels = levels;
            layer.fittedTo.reset();
        }
    });
}

void LayerForm::showLayer(int id) {
    id_ = id;
    const Layer& layer = *layerOf(document_, id);
    const SecondImage& image = document_.imageOf(layer);
    const bool objects = hasObjects(document_, layer);
    remarks_->setText(warningsText(image.warnings).replace(capitalised(qt(formatValue(layer.source))) + ' ', "It "));
    remarks_->setVisible(!image.warnings.empty());
    showQuietly(opacity_, qRound(100 * opacityOf(document_, layer)));

    const bool canDeclare = layer.source.image && !isColour(layer.source.image->info());
    showRow(rows_.at(look_), objects || canDeclare);
    if (look_->count() != (canDeclare ? 3 : 2)) {
        look_->clear();
        look_->addItems(QStringList{"Filled objects", "Outlines", "Intensities"}.mid(0, canDeclare ? 3 : 2));
    }
    look_->setCurrentIndex(!objects ? Grey : layer.outlines ? Outlines : Filled);
    blending_->setCurrentIndex(static_cast<int>(layer.blending));

    const ImageInfo own = ownInfoOf(document_, layer);
    const bool oneChannel = image.node && image.node->info.channels == 1;
    showRow(rows_.at(channel_), !layer.isBuiltIn() && own.channels > 1 && oneChannel);
    QStringList channels;
    for (int channel = 0; !layer.isBuiltIn() && channel < own.channels; ++channel) {
        channels << channelTitle(own, channel);
    }
    if (channel_->property("titles") != channels) {
        channel_->setProperty("titles", channels);
        channel_->clear();
        channel_->addItems(channels);
    }
    channel_->setCurrentIndex(layer.channel);

    // The built-in layers have theirs on the Slices page.
    showRow(rows_.at(map_), !layer.isBuiltIn() && !objects && oneChannel);
    showRow(rows_.at(low_), !layer.isBuiltIn() && !objects && image.node);
    map_->setCurrentIndex(map_->findData(static_cast<int>(layer.map)));
    low_->showQuietly(layer.levels.low);
    high_->showQuietly(layer.levels.high);

    showRow(rows_.at(names_), objects && id != Layer::beforeId);
    beside_->setEnabled(id != Layer::resultId);
    showQuietly(beside_, document_.view().comparison == Comparison::Beside && document_.view().beside == id);
    const std::optional<Operand>& mask = document_.roi().mask;
    showQuietly(mask_, mask && sameSource(*mask, operandOf(document_, layer)));
}

}  // namespace voxlens::gui
