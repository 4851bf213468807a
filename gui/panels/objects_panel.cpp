#include "gui/panels/objects_panel.h"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QHeaderView>
#include <QItemSelectionModel>
#include <QScopedValueRollback>
#include <QSizePolicy>
#include <algorithm>
#include <cmath>
#include <utility>

#include "gui/display/wording.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/layouts.h"

namespace voxlens::gui {
namespace {

QString totalsOf(const ObjectTable& table, const ImageInfo& info) {
    double voxels = 0;
    double size = 0;
    double diameters = 0;
    for (const MeasuredObject& object : table.objects) {
        voxels += object.voxels;
        size += object.volume;
        diameters += object.diameter;
    }
    const std::int64_t count = std::ssize(table.objects);
    if (count == 0) {
        return "No objects";
    }
    return QString("%1 %2 · %3 %4, %5% of the image · mean diameter %6 %7")
        .arg(countText(count), count == 1 ? "object" : "objects", numberText(size, 4),
             sizeUnitText(table.unit, !isVolume(info)), numberText(100 * voxels / info.region().voxelCount(), 3),
             numberText(diameters / count, 3), unitText(table.unit));
}

}  // namespace

ObjectsPanel::ObjectsPanel(Results& results)
    : results_(results),
      document_(results.document()),
      model_(new ObjectModel(this)),
      table_(named(new QTableView, "Objects")),
      summary_(named(plainLabel(), "Object count")),
      export_(named(new QPushButton("Export CSV…"), "Export the objects as CSV")) {
    table_->setModel(model_);
    table_->setSelectionBehavior(QAbstractItemView::SelectRows);
    table_->setSelectionMode(QAbstractItemView::SingleSelection);
    table_->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    table_->setTabKeyNavigation(false);
    table_->setShowGrid(false);
    table_->setIconSize({10, 10});
    table_->verticalHeader()->hide();
    table_->verticalHeader()->setMinimumSectionSize(20);
    table_->verticalHeader()->setDefaultSectionSize(20);
    table_->horizontalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    table_->horizontalHeader()->setHighlightSections(false);
    table_->horizontalHeader()->setResizeContentsPrecision(0);
    table_->horizontalHeader()->setMinimumSectionSize(72);
    table_->horizontalHeader()->setSortIndicator(0, Qt::AscendingOrder);
    table_->setSortingEnabled(true);
    summary_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(4, 0, 0, 0);
    column->setSpacing(4);
    column->addWidget(inRow({summary_, export_}));
    column->addWidget(table_, 1);

    connect(export_, &QPushButton::clicked, this, &ObjectsPanel::exportRequested);
    connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &ObjectsPanel::showObjectAt);
    connect(table_, &QTableView::clicked, this, &ObjectsPanel::showObjectAt);
    connect(model_, &ObjectModel::modelReset, this, [this] {
        selected_ = 0;
        selectChosenObject();
    });
    connect(&results.survey(), &Survey::changed, this, &ObjectsPanel::sync);
    connect(&document_, &Document::viewChanged, this, &ObjectsPanel::selectChosenObject);
    sync();
}

void ObjectsPanel::showEvent(QShowEvent* /*event*/) {
    results_.survey().setObjectsWanted(true);
}

void ObjectsPanel::hideEvent(QHideEvent* /*event*/) {
    results_.survey().setObjectsWanted(false);
}

void ObjectsPanel::sync() {
    const Survey& survey = results_.survey();
    const ImageInfo& info = document_.shown().info();
    const bool current = document_.showsOverlay() && survey.objectsAreCurrent();
    if (current && survey.objects() != model_->table()) {
        model_->setTable(survey.objects(), info.size[2] == 1);
        table_->resizeColumnsToContents();
        totals_ = totalsOf(*survey.objects(), info);
    } else if (!document_.showsOverlay() && model_->table()) {
        model_->setTable({}, false);
    }
    table_->setEnabled(current);
    export_->setEnabled(current);
    summary_->setText(current ? totals_
                      : !document_.showsOverlay()
                          ? "Objects are listed here when the step on show gives a mask or labels."
                      : results_.paused() ? "Out of date"
                                          : "Measuring…");
}

void ObjectsPanel::selectChosenObject() {
    const std::uint32_t label = document_.view().chosenLabel;
    if (std::exchange(selected_, label) == label) {
        return;
    }
    const QScopedValueRollback guard(selecting_, true);
    table_->setCurrentIndex(model_->index(model_->rowOf(label), std::max(0, table_->columnAt(0))));
}

void ObjectsPanel::showObjectAt(const QModelIndex& cell) {
    if (selecting_ || !cell.isValid() || !table_->isEnabled()) {
        return;
    }
    const MeasuredObject& object = model_->objectAt(cell.row());
    document_.jumpTo(
        {std::llround(object.centroid[0]), std::llround(object.centroid[1]), std::llround(object.centroid[2])});
    if (document_.shown().info().content == Content::Labels) {
        selected_ = static_cast<std::uint32_t>(object.label);
        document_.changeView([this](ViewState& view) { view.chosenLabel = selected_; });
    }
}

}  // namespace voxlens::gui
