#include "gui/panels/objects_panel.h"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QHeaderView>
#include <QItemSelectionModel>
#include <QScopedValueRollback>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "compute/ops/selection.h"
#include "gui/display/table_wording.h"
#include "gui/display/wording.h"
#include "gui/document/aspects.h"
#include "gui/document/layer_images.h"
#include "gui/document/object_choice.h"
#include "gui/panels/column_menu.h"
#include "gui/panels/table_view.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/layouts.h"
#include "workflow/hand_edits.h"

namespace voxlens::gui {
namespace {

QString totalsOf(const Table& table, const ImageInfo& info, const Selection& selection) {
    const bool restricted = selection.region || selection.mask;
    const QString scope = restricted ? " in the region" : "";
    const auto sum = [&](std::string_view column) {
        return std::accumulate(table[column].begin(), table[column].end(), 0.0);
    };
    const auto count = static_cast<std::int64_t>(table.rowCount());
    if (count == 0) {
        return "No objects" + scope;
    }
    const QString percent = numberText(100 * sum("voxels") / boundsOf(selection, info).voxelCount(), 3);
    const bool boxed = !selection.mask && !selection.ellipsoid && selection.corners.empty();
    return QString("%1 %2 · %3 %4%5 · mean diameter %6 %7")
        .arg(countText(count), (count == 1 ? "object" : "objects") + scope + (restricted ? ", cut at its edge" : ""),
             amountText(sum("volume")), unitText(table, "volume"),
             boxed ? ", " + percent + (restricted ? "% of the box" : "% of the image") : "",
             numberText(sum("equivalent_diameter") / count, 3), unitText(table.unit));
}

}  // namespace

ObjectsPanel::ObjectsPanel(Results& results)
    : results_(results),
      document_(results.document()),
      model_(new ObjectModel(this)),
      table_(createTableView("Objects", model_)),
      summary_(named(plainLabel(), "Object count")),
      warning_(named(plainLabel({}, "caution"), "Intensity warning")),
      source_(named(elidedLabel({}, "muted"), "Tabulated layer")),
      intensity_(compactCombo("Intensities from")),
      export_(named(new QPushButton("Export…"), "Export the objects as CSV")) {
    summary_->setWordWrap(true);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(4, 0, 0, 0);
    column->setSpacing(4);
    intensity_->setFixedWidth(110);
    intensity_->setToolTip("The stage in which each object's minimum, maximum and mean are measured");
    column->addWidget(summary_);
    intensityRow_ = inRow({plainLabel("Intensities", "muted"), intensity_});
    columns_ = named(new QPushButton("Columns"), "Choose columns");
    columns_->setMenu(createColumnMenu(document_, columns_));
    auto* plot = named(new QPushButton("Plot"), "Plot the objects");
    column->addWidget(inRow({intensityRow_, source_, columns_, plot, export_}, 1));
    connect(plot, &QPushButton::clicked, this, &ObjectsPanel::plotRequested);
    warning_->setWordWrap(true);
    column->addWidget(warning_);
    column->addWidget(table_, 1);

    connect(intensity_, &QComboBox::activated, this, [this] {
        const QVariant chosen = intensity_->currentData();
        document_.changeRecipe("Choose Intensities", [&](Recipe& recipe) {
            recipe.intensity = chosen.isValid() ? std::optional(chosen.toInt()) : std::nullopt;
        });
    });
    connect(&document_, &Document::pipelineChanged, this, &ObjectsPanel::syncIntensity);
    connect(&document_, &Document::layersChanged, this, &ObjectsPanel::syncLegend);
    connect(&document_, &Document::pipelineChanged, this, &ObjectsPanel::syncLegend);
    connect(export_, &QPushButton::clicked, this, &ObjectsPanel::exportRequested);
    connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &ObjectsPanel::showObjectAt);
    connect(table_, &QTableView::clicked, this, &ObjectsPanel::showObjectAt);
    connect(model_, &ObjectModel::modelReset, this, [this] {
        selected_ = 0;
        selectChosenObject();
    });
    connect(&results.wholeFrame(), &WholeFrameResults::changed, this, &ObjectsPanel::sync);
    connect(&document_, &Document::viewChanged, this, &ObjectsPanel::selectChosenObject);
    connect(&document_, &Document::viewChanged, this, &ObjectsPanel::syncLegend);
    syncIntensity();
    syncLegend();
    sync();
}

void ObjectsPanel::syncIntensity() {
    const Pipeline& pipeline = document_.pipeline();
    const std::optional<ObjectMeasurement>& measurement = document_.measurement();
    const std::optional<std::size_t> used = measurement ? measurement->intensityStage() : std::nullopt;
    intensity_->clear();
    if (!used || pipeline.upTo(0).info().content != Content::Intensity) {
        intensity_->addItem("No stage");
    }
    for (std::size_t stage = 0; stage <= pipeline.lastStage(); ++stage) {
        if (stage == used || pipeline.upTo(stage).info().content == Content::Intensity) {
            intensity_->addItem(stageTitle(document_, stage), document_.recipe().idOf(stage));
        }
    }
    intensity_->setCurrentIndex(used ? intensity_->findData(document_.recipe().idOf(*used)) : 0);
    intensity_->setEnabled(document_.showsOverlay() && intensity_->count() > 1);
}

void ObjectsPanel::syncLegend() {
    const std::optional<ObjectMeasurement>& measurement = document_.tabulated();
    const Layer& layer = *layerOf(document_, document_.tabulatedLayer());
    model_->setLegend(measurement ? measurement->names() : nullptr,
                      {.table = layer.table, .byValue = document_.objectColours(layer.id)});
    std::vector<std::string> warnings = document_.imageOf(layer).warnings;
    for (const auto& more : {measurement ? measurement->warnings() : std::vector<std::string>(),
                             measurement && measurement->names() && listsResult() ? doubtsAboutNames(document_.recipe())
                                                                                  : std::vector<std::string>()}) {
        warnings.insert(warnings.end(), more.begin(), more.end());
    }
    warning_->setText(warningsText(warnings));
    warning_->setVisible(!warnings.empty());
    if (measurement && measurement->names() &&
        !measurement->names()->empty()) {  // Those out of sight may be the longest.
        const std::string& longest = std::ranges::max_element(*measurement->names(), {}, [](const auto& entry) {
                                         return entry.second.size();
                                     })->second;
        table_->setColumnWidth(0, std::min(260, fontMetrics().horizontalAdvance(qt(longest)) + 66));
    }
}

void ObjectsPanel::showEvent(QShowEvent* /*event*/) {
    results_.wholeFrame().setObjectsWanted(this, true);
}

void ObjectsPanel::hideEvent(QHideEvent* /*event*/) {
    results_.wholeFrame().setObjectsWanted(this, false);
}

void ObjectsPanel::sync() {
    const WholeFrameResults& wholeFrame = results_.wholeFrame();
    const ImageInfo& info = document_.shown().info();
    const std::optional<ObjectMeasurement>& measurement = document_.tabulated();
    const bool current = measurement && wholeFrame.objectsAreCurrent();
    if (current && wholeFrame.objects() != model_->table()) {
        model_->setTable(wholeFrame.objects(), info, measuredImageOf(document_));
        table_->resizeColumnsToContents();
        syncLegend();
        totals_ = totalsOf(*wholeFrame.objects(), info, document_.selection());
        if (const std::uint32_t label = document_.view().chosenLabel;
            label != 0 && listsResult() && model_->rowOf(label) < 0) {
            document_.changeView([](ViewState& view) { view.chosenLabel = 0; });
        }
    } else if (!measurement && model_->table()) {
        model_->setTable({});
    }
    intensityRow_->setVisible(listsResult() || document_.showsOverlay());
    const QString objects = "Objects of " + titleOf(document_, *layerOf(document_, document_.tabulatedLayer()));
    source_->setText(
        listsResult()
            ? ""
            : objects + (document_.showsOverlay() ? "" : ", measured in " + stageTitle(document_, document_.stage())));
    table_->setEnabled(current);
    export_->setEnabled(current);
    columns_->setEnabled(measurement.has_value());
    summary_->setText(current                                     ? totals_
                      : !document_.measurementProblem().isEmpty() ? document_.measurementProblem()
                      : !measurement ? "Objects are listed here when the step on show, or a layer, is a mask or labels."
                      : results_.paused() ? "Out of date"
                                          : "Measuring…");
}

void ObjectsPanel::selectChosenObject() {
    const std::uint32_t label = chosenObjectOf(document_);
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
    const std::shared_ptr<const Table> table = model_->table();
    const std::size_t row = model_->sourceRow(cell.row());
    const QScopedValueRollback guard(selecting_, true);
    chooseObject(document_, *table, row);
}

}  // namespace voxlens::gui
