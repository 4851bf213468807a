#include "gui/panels/layers_panel.h"

#include <QMenu>
#include <QPushButton>
#include <QVBoxLayout>

#include "gui/document/aspects.h"
#include "gui/document/layer_images.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/layouts.h"
#include "gui/widgets/theme.h"

namespace voxlens::gui {

LayersPanel::LayersPanel(Document& document)
    : document_(document),
      list_(named(new QListWidget, "Layers")),
      form_(new LayerForm(document)),
      count_(document.layers().size()) {
    list_->setObjectName("layers");
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setTextElideMode(Qt::ElideMiddle);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(8, 6, 10, 4);
    column->setSpacing(4);
    column->addWidget(list_);
    column->addWidget(createButtons());
    column->addWidget(form_);
    column->addStretch(1);

    connect(list_, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
        chosen_ = item != nullptr ? item->data(Qt::UserRole).toInt() : chosen_;
        sync();
    });
    connect(list_, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) {
        changeLayer(document_, item->data(Qt::UserRole).toInt(),
                    [&](Layer& layer) { layer.visible = item->checkState() == Qt::Checked; });
    });
    connect(form_, &LayerForm::namesRequested, this, [this] { emit namesRequested(chosen_); });
    connect(form_, &LayerForm::tableRequested, this, &LayersPanel::tableRequested);
    for (const auto change :
         {&Document::layersChanged, &Document::pipelineChanged, &Document::viewChanged, &Document::roiChanged}) {
        connect(&document, change, this, &LayersPanel::sync);
    }
    sync();
}

QWidget* LayersPanel::createButtons() {
    auto* add = named(new QPushButton(themedIcon("plus"), " Add"), "Add a layer");
    auto* menu = new QMenu(add);
    connect(menu, &QMenu::aboutToShow, this, [this, menu] { offerSources(menu); });
    connect(add, &QPushButton::clicked, menu, [add, menu] { menu->popup(add->mapToGlobal(add->rect().bottomLeft())); });
    up_ = iconButton("up", "Move the layer up");
    down_ = iconButton("down", "Move the layer down");
    remove_ = iconButton("close", "Remove the layer");
    connect(up_, &QToolButton::clicked, this, [this] { move(1); });
    connect(down_, &QToolButton::clicked, this, [this] { move(-1); });
    connect(remove_, &QToolButton::clicked, this, [this] {
        document_.changeView([this](ViewState& view) {  // The next layer may get its identity.
            view.beside = view.beside == chosen_ ? Layer::beforeId : view.beside;
            view.tabulated = view.tabulated == chosen_ ? Layer::resultId : view.tabulated;
            view.children = view.children == chosen_ ? -1 : view.children;
        });
        document_.changeLayers([this](Layers& layers) {
            std::erase_if(layers, [this](const Layer& layer) { return layer.id == chosen_; });
        });
    });
    return inRow({add, new QWidget, up_, down_, remove_}, 1);
}

void LayersPanel::offerSources(QMenu* menu) {
    menu->clear();
    menu->addAction("A File…", this, &LayersPanel::fileRequested);
    for (std::size_t stage = 0; stage <= document_.pipeline().lastStage(); ++stage) {
        menu->addAction(withoutMnemonics(stageTitle(document_, stage)), this,
                        [this, step = document_.recipe().idOf(stage)] {
                            try {
                                addLayer(document_, {step});
                            } catch (const Error& error) {
                                emit failed(error.what());
                            }
                        });
    }
}

void LayersPanel::move(int upwards) {
    document_.changeLayers([&](Layers& layers) {
        const auto found = std::ranges::find(layers, chosen_, &Layer::id);
        std::iter_swap(found, found + upwards);
    });
}

void LayersPanel::sync() {
    const Layers& layers = document_.layers();
    if (std::exchange(count_, layers.size()) < layers.size()) {
        chosen_ = layers.back().id;
        emit added();
    }
    // Without steps, before and the result are one image.
    std::vector<const Layer*> listed;
    for (std::size_t index = layers.size(); index-- > 0;) {
        if (layers[index].id != Layer::beforeId || document_.before().lastStage() != document_.stage()) {
            listed.push_back(&layers[index]);
        }
    }
    chosen_ = std::ranges::count(listed, chosen_, &Layer::id) > 0 ? chosen_ : Layer::resultId;
    const QSignalBlocker blocker(list_);
    while (list_->count() != std::ssize(listed)) {
        list_->count() < std::ssize(listed) ? list_->addItem(QString()) : delete list_->takeItem(0);
    }
    for (int row = 0; row < list_->count(); ++row) {
        const Layer& layer = *listed[row];
        QListWidgetItem* item = list_->item(row);
        item->setText(titleOf(document_, layer) + (layer.id == Layer::beforeId   ? "  (before)"
                                                   : layer.id == Layer::resultId ? "  (on show)"
                                                                                 : ""));
        item->setData(Qt::UserRole, layer.id);
        item->setCheckState(layer.visible ? Qt::Checked : Qt::Unchecked);
        if (layer.id == chosen_) {
            list_->setCurrentRow(row);
        }
    }
    list_->setFixedHeight(4 + std::clamp(list_->count(), 2, 5) * list_->sizeHintForRow(0));
    const Layer& chosen = *layerOf(document_, chosen_);
    up_->setEnabled(chosen_ != Layer::beforeId && &chosen != &layers.back());
    down_->setEnabled(&chosen - layers.data() > 1);  // Before stays at the bottom.
    remove_->setEnabled(!chosen.isBuiltIn());
    form_->showLayer(chosen_);
}

}  // namespace voxlens::gui
