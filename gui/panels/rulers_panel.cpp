#include "gui/panels/rulers_panel.h"

#include <QApplication>
#include <QClipboard>
#include <QHBoxLayout>
#include <QHeaderView>
#include <QPushButton>

#include "compute/image/table.h"
#include "compute/image/text.h"
#include "gui/display/wording.h"
#include "gui/render/annotations.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/layouts.h"

namespace voxlens::gui {

RulersPanel::RulersPanel(Results& results)
    : results_(results),
      document_(results.document()),
      list_(named(new QTableWidget(0, 2), "Rulers")),
      plot_(new ChartView("Line profile", false)),
      save_(named(new QPushButton("Save…"), "Save the profile")) {
    list_->horizontalHeader()->hide();
    list_->horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
    list_->horizontalHeader()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    list_->verticalHeader()->hide();
    list_->verticalHeader()->setMinimumSectionSize(22);
    list_->verticalHeader()->setDefaultSectionSize(22);
    list_->setShowGrid(false);
    list_->setTabKeyNavigation(false);
    list_->setSelectionBehavior(QAbstractItemView::SelectRows);
    list_->setSelectionMode(QAbstractItemView::SingleSelection);
    list_->setEditTriggers(QAbstractItemView::DoubleClicked | QAbstractItemView::EditKeyPressed);
    list_->setToolTip("Click to go there. Double-click a name to change it.");
    list_->setFixedWidth(240);
    list_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Ignored);
    auto* remove = named(new QPushButton("Remove"), "Remove the ruler");
    auto* copyAll = named(new QPushButton("Copy All"), "Copy the rulers");
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(4, 0, 0, 2);
    grid->setSpacing(4);
    grid->addWidget(list_, 0, 0);
    grid->addWidget(inEqualRow({remove, copyAll, save_}), 1, 0);
    grid->addWidget(plot_, 0, 1, 2, 1);
    grid->setRowStretch(0, 1);
    grid->setColumnStretch(1, 1);

    connect(list_, &QTableWidget::cellClicked, this, &RulersPanel::goTo);
    connect(list_, &QTableWidget::itemChanged, this, [this](const QTableWidgetItem* item) {
        document_.changeView(
            [&](ViewState& view) { view.rulers.at(item->row()).name = item->text().simplified().toStdString(); });
    });
    connect(remove, &QPushButton::clicked, this, [this] {
        document_.changeView([](ViewState& view) {
            if (view.ruler() != nullptr) {
                view.rulers.erase(view.rulers.begin() + view.chosenRuler);
            }
        });
    });
    connect(save_, &QPushButton::clicked, this, [this] { emit saveRequested(plot_->chart()); });
    connect(copyAll, &QPushButton::clicked, this, &RulersPanel::copy);
    connect(&document_, &Document::viewChanged, this, &RulersPanel::syncList);
    connect(&document_, &Document::pipelineChanged, this, &RulersPanel::syncList);
    connect(&results.preview(), &Preview::changed, this, &RulersPanel::syncPlot);
    syncList();
    syncPlot();
}

void RulersPanel::goTo(int row) {
    document_.changeView([row](ViewState& view) {
        const Ruler& ruler = view.rulers.at(row);
        view.chosenRuler = row;
        view.tilt = ruler.tilt;
        view.cursor = ruler.to;
        view.centre = pointOf(ruler.to);
    });
}

void RulersPanel::copy() const {
    const Geometry& geometry = document_.shown().info().geometry;
    std::string text = "name\tvalue\tunit\n";
    for (const Ruler& ruler : document_.view().rulers) {
        text +=
            joined({csvText(ruler.name), formatNumber(ruler.third ? ruler.degrees(geometry) : ruler.length(geometry)),
                    ruler.third ? "degrees" : unitText(geometry.unit).toStdString()},
                   "\t") +
            '\n';
    }
    QApplication::clipboard()->setText(qt(text));
}

void RulersPanel::syncList() {
    const ViewState& view = document_.view();
    const QSignalBlocker blocker(list_);
    const int known = list_->rowCount();
    list_->setRowCount(static_cast<int>(view.rulers.size()));
    for (int row = 0; row < list_->rowCount(); ++row) {
        if (row >= known) {
            list_->setItem(row, 0, new QTableWidgetItem);
            list_->setItem(row, 1, new QTableWidgetItem);
            list_->item(row, 1)->setFlags(Qt::ItemIsEnabled | Qt::ItemIsSelectable);
            list_->item(row, 1)->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
        }
        list_->item(row, 0)->setText(qt(view.rulers[row].name));
        list_->item(row, 1)->setText(readingOf(view.rulers[row], document_.shown().info().geometry));
    }
    if (list_->currentRow() != view.chosenRuler) {
        list_->setCurrentCell(view.chosenRuler, 0);
    }
}

void RulersPanel::syncPlot() {
    const Profile& profile = results_.preview().profile();
    std::vector<Chart::Series> series{{profile.after, "After"}};
    if (profile.before != profile.after) {
        series.push_back({profile.before, "Before"});
    }
    const QString across = "Distance (" + unitText(document_.shown().info().geometry.unit) + ')';
    plot_->showChart(profile.after.size() > 1 ? Chart::linesOf(series, profile.length, across, "Value") : Chart(),
                     "Draw a line with the ruler (R) to see the values along it.");
    save_->setEnabled(profile.after.size() > 1);
}

}  // namespace voxlens::gui
