#include "gui/views/view_grid.h"

#include <QBoxLayout>
#include <QSignalBlocker>
#include <QSizePolicy>
#include <algorithm>
#include <utility>

#include "gui/render/annotations.h"
#include "gui/views/brush_bar.h"
#include "gui/views/time_bar.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/theme.h"

namespace voxlens::gui {

ViewGrid::ViewGrid(Results& results, VolumeRenderer& renderer)
    : document_(results.document()), volumeView_(new VolumeView(results, renderer)), grid_(new QGridLayout) {
    setAccessibleName("Views");
    grid_->setContentsMargins(0, 0, 0, 0);
    grid_->setSpacing(4);
    for (int plane = 0; plane < planeCount; ++plane) {
        sliceViews_[plane] = new SliceView(results, plane);
        twins_[plane] = new SliceView(results, plane, true);
        for (const SliceView* view : {sliceViews_[plane], twins_[plane]}) {
            connect(view, &SliceView::probed, this, &ViewGrid::probed);
        }
        addPane(plane, sliceViews_[plane]);
    }
    addPane(volumePane, volumeView_);
    auto* brush = new BrushBar(document_, this);
    auto* time = new TimeBar(results, this);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(4);
    column->addWidget(brush);
    column->addLayout(grid_, 1);
    column->addWidget(time);
    connect(brush, &BrushBar::failed, &results, &Results::failed);
    connect(time, &TimeBar::courseRequested, this, &ViewGrid::courseRequested);
    connect(&document_, &Document::viewChanged, this, &ViewGrid::sync);
    connect(&document_, &Document::pipelineChanged, this, &ViewGrid::sync);
    sync();
}

void ViewGrid::zoom(double factor) {
    if (solePane() == volumePane) {
        document_.changeRendering(
            [&](Rendering& rendering) { rendering.camera.setZoom(rendering.camera.zoom * factor); });
    } else {
        zoomTo(document_, sliceViews_.at(std::max(0, solePane()))->mapping().magnification() * factor);
    }
}

void ViewGrid::fit() {
    if (solePane() == volumePane) {
        document_.changeRendering([](Rendering& rendering) {
            rendering.camera = {rendering.camera.azimuth, rendering.camera.elevation};
        });
    } else {
        zoomTo(document_, 0);
    }
}

QSizeF ViewGrid::sliceRoom() const {
    return solePane() == volumePane ? volumeView_->size() : sliceViews_.at(std::max(0, solePane()))->size();
}

int ViewGrid::solePane() const {
    return isVolume(document_.shown().info()) ? document_.view().maximised : 0;
}

void ViewGrid::addPane(int pane, QWidget* view) {
    Header& header = headers_.at(pane);
    header.frame = new QFrame(this);
    header.frame->setObjectName("pane");
    header.frame->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    header.title = plainLabel("3D", "strong");
    header.slider = compactSlider(QString("Slice %1").arg(pane + 1));
    header.slider->setObjectName("quiet");
    header.position = plainLabel({}, "muted");
    header.position->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    header.maximise = iconButton("maximise", "Maximise or restore " + view->accessibleName());
    QToolButton* camera = iconButton("camera", "Save a figure of " + view->accessibleName());
    QLabel* dot = plainLabel();
    dot->setFixedSize(8, 8);
    dot->setStyleSheet("border-radius: 4px; background: " + planeColour(pane).name());

    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(9, 1, 2, 1);
    bar->setSpacing(6);
    bar->addWidget(dot);
    bar->addWidget(header.title);
    bar->addWidget(header.slider, 100);
    bar->addStretch(1);
    bar->addWidget(header.position);
    bar->addWidget(camera);
    bar->addWidget(header.maximise);
    auto* column = new QVBoxLayout(header.frame);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addLayout(bar);
    auto* pair = new QHBoxLayout;
    pair->setSpacing(2);
    if (pane < planeCount) {
        pair->addWidget(twins_.at(pane), 1);
    }
    pair->addWidget(view, 1);
    column->addLayout(pair, 1);

    connect(header.slider, &QSlider::valueChanged, this, [this, pane](int slice) {
        document_.changeView(
            [&](ViewState& state) { state.cursor[axesOf(document_.shown().info(), pane).normal] = slice; });
    });
    connect(header.maximise, &QToolButton::clicked, this, [this, pane] {
        document_.changeView([&](ViewState& state) { state.maximised = state.maximised < 0 ? pane : -1; });
    });
    connect(camera, &QToolButton::clicked, this, [this, pane] { emit figureRequested(pane); });
}

void ViewGrid::sync() {
    const ImageInfo& info = document_.shown().info();
    const ViewState& view = document_.view();
    const bool volume = isVolume(info);
    const int only = solePane();
    const auto showIndex = [](QSlider* slider, QLabel* label, std::int64_t index, std::int64_t count) {
        const QSignalBlocker blocker(slider);
        slider->setMaximum(static_cast<int>(count - 1));
        showQuietly(slider, static_cast<int>(index));
        label->setText(QString("%1 / %2").arg(index).arg(count - 1));
        label->setFixedWidth(
            label->fontMetrics().horizontalAdvance(QString(2 * QString::number(count).size() + 2, '0')));
    };
    const std::pair arrangement(volume ? 4 : 1, only);
    const bool rearrange = std::exchange(laidOutFor_, arrangement) != arrangement;
    for (int pane = 0; pane <= volumePane; ++pane) {
        const Header& header = headers_[pane];
        if (pane < planeCount) {
            const int normal = axesOf(info, pane).normal;
            header.title->setText(planeTitle(info, pane));
            twins_[pane]->setVisible(view.comparison == Comparison::Beside);
            showIndex(header.slider, header.position, view.cursor[normal], info.size[normal]);
        }
        if (rearrange) {
            const int span = only < 0 ? 1 : 2;
            grid_->removeWidget(header.frame);
            grid_->addWidget(header.frame, only < 0 ? pane / 2 : 0, only < 0 ? pane % 2 : 0, span, span);
            header.frame->setVisible(only < 0 || only == pane);
            header.slider->setVisible(volume && pane < planeCount);
            header.position->setVisible(volume && pane < planeCount);
            header.maximise->setVisible(volume);
            header.maximise->setIcon(themedIcon(only < 0 ? "maximise" : "grid"));
        }
    }
    for (int line = 0; rearrange && line < 2; ++line) {
        grid_->setRowStretch(line, 1);
        grid_->setColumnStretch(line, 1);
    }
}

}  // namespace voxlens::gui
