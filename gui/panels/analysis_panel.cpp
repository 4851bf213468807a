#include "gui/panels/analysis_panel.h"

#include <QCheckBox>
#include <QGridLayout>

#include "gui/display/table_wording.h"
#include "gui/display/wording.h"
#include "gui/document/object_choice.h"
#include "gui/panels/table_view.h"
#include "gui/results/measured_voxels.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/layouts.h"

namespace voxlens::gui {
namespace {

const ImageInfo& analysedImageOf(const Document& document) {
    return intensitiesOf(document) ? intensitiesOf(document)->info : document.shown().info();
}

}  // namespace

AnalysisPanel::AnalysisPanel(Results& results)
    : results_(results),
      document_(results.document()),
      kind_(compactCombo("Analysis")),
      material_(compactCombo("The mask is")),
      axis_(compactCombo("Slices along")),
      plotted_(compactCombo("Plotted column")),
      channels_{compactCombo("First channel"), compactCombo("Second channel")},
      ownLevels_(named(new QCheckBox("Levels"), "Own levels")),
      levels_{new NumberField("First level", 7), new NumberField("Second level", 7)},
      save_(named(new QPushButton("Save Plot…"), "Save the analysis's plot")),
      export_(named(new QPushButton("Export…"), "Export the analysis as CSV")),
      note_(named(plainLabel({}, "muted"), "Analysis note")),
      figures_(named(new QWidget, "Analysis figures")),
      model_(new ObjectModel(this)),
      table_(createTableView("Analysis rows", model_)),
      chart_(new ChartView("Analysis plot", false)) {
    kind_->addItems({"Summary", "Slices", "Branches", "Colocalisation"});
    material_->addItems({"of bone", "of pores"});
    axis_->addItems({"along x", "along y", "along z"});
    axis_->setCurrentIndex(2);
    ownLevels_->setToolTip(
        "Manders' shares count what lies above a level in each channel. Unless you set them, they are Otsu's.");
    note_->setWordWrap(true);
    auto* row = new QHBoxLayout;
    for (QComboBox* combo : {kind_, material_, axis_, plotted_, channels_[0], channels_[1]}) {
        combo->setFixedWidth(combo == kind_ || combo == plotted_ ? 132 : 100);
        row->addWidget(combo);
        connect(combo, &QComboBox::activated, this, combo == plotted_ ? &AnalysisPanel::plot : &AnalysisPanel::ask);
    }
    row->addWidget(ownLevels_);
    for (NumberField* level : levels_) {
        row->addWidget(level);
        connect(level, &NumberField::valueChanged, this, &AnalysisPanel::ask);
    }
    row->addStretch();
    row->addWidget(save_);
    row->addWidget(export_);
    auto* body = new QHBoxLayout;
    for (QWidget* part : std::initializer_list<QWidget*>{figures_, table_, chart_}) {
        body->addWidget(part, 1);
    }
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(4, 0, 4, 2);
    column->setSpacing(4);
    column->addLayout(row);
    column->addWidget(note_);
    column->addLayout(body, 1);
    column->addStretch();

    connect(ownLevels_, &QCheckBox::toggled, this, &AnalysisPanel::ask);
    connect(export_, &QPushButton::clicked, this, [this] { emit exportRequested(choice()); });
    connect(save_, &QPushButton::clicked, this, [this] { emit saveRequested(chart_->chart()); });
    connect(table_, &QTableView::clicked, this,
            [this](const QModelIndex& cell) { goToRow(model_->sourceRow(cell.row())); });
    connect(chart_, &ChartView::clicked, this, [this](const QPointF& values) {
        const std::vector<double>& x = chart_->chart().x;
        if (chart_->chart().kind == Chart::Kind::Lines) {
            goToRow(std::ranges::min_element(x, {}, [&](double at) { return std::abs(at - values.x()); }) - x.begin());
        }
    });
    connect(&document_, &Document::pipelineChanged, this, &AnalysisPanel::ask);
    connect(&document_, &Document::roiChanged, this, &AnalysisPanel::ask);
    connect(&results.wholeFrame(), &WholeFrameResults::changed, this, &AnalysisPanel::sync);
    offerChoices();
}

void AnalysisPanel::showKind(TableKind kind) {
    kind_->setCurrentIndex(static_cast<int>(kind) - 1);
    ask();
}

TableChoice AnalysisPanel::choice() const {
    TableChoice wanted{static_cast<TableKind>(kind_->currentIndex() + 1),
                       static_cast<Material>(material_->currentIndex()),
                       axis_->currentIndex(),
                       {std::max(channels_[0]->currentIndex(), 0), std::max(channels_[1]->currentIndex(), 0)}};
    if (ownLevels_->isChecked()) {
        wanted.levels = {levels_[0]->value(), levels_[1]->value()};
    }
    return wanted;
}

void AnalysisPanel::showEvent(QShowEvent* /*event*/) {
    ask();
}

void AnalysisPanel::hideEvent(QHideEvent* /*event*/) {
    results_.wholeFrame().setAnalysis({});
}

void AnalysisPanel::offerChoices() {
    const ImageInfo& info = analysedImageOf(document_);
    const TableKind kind = choice().kind;
    for (int side = 0; side < 2; ++side) {
        const int chosen = channels_[side]->count() > 1 ? channels_[side]->currentIndex() : side;
        channels_[side]->clear();
        for (int channel = 0; channel < info.channels; ++channel) {
            channels_[side]->addItem(channelTitle(info, channel));
        }
        channels_[side]->setCurrentIndex(std::min(chosen, info.channels - 1));
        channels_[side]->setVisible(kind == TableKind::Colocalisation && info.channels > 1);
        levels_[side]->setVisible(channels_[side]->isVisibleTo(this) && ownLevels_->isChecked());
    }
    ownLevels_->setVisible(channels_[0]->isVisibleTo(this));
    material_->setVisible(kind == TableKind::Summary);
    axis_->setVisible(kind == TableKind::Slices);
    const bool rows = kind == TableKind::Slices || kind == TableKind::Branches;
    showRow({plotted_, save_, table_, chart_}, rows);
    figures_->setVisible(!rows);
}

void AnalysisPanel::ask() {
    if (!isVisible()) {
        return;
    }
    offerChoices();
    std::optional<Tabulation> wanted;
    try {
        problem_.clear();
        wanted = tabulationOf(document_, choice());
        problem_ = warningsText(wanted->warnings());
    } catch (const Error& error) {
        problem_ = warningsText({error.what()});
    }
    results_.wholeFrame().setAnalysis(wanted);
    sync();
}

void AnalysisPanel::sync() {
    if (!isVisible()) {
        return;
    }
    const std::shared_ptr<const Table> table = results_.wholeFrame().analysis();
    const bool inObjects = choice().kind == TableKind::Colocalisation && document_.showsOverlay();
    setLook(note_, "role", problem_.isEmpty() ? "muted" : "caution");
    note_->setText(!problem_.isEmpty()        ? problem_
                   : !table                   ? (results_.settled() ? "Out of date" : "Measuring…")
                   : document_.isRestricted() ? (inObjects ? "Within the objects in the region" : "Within the region")
                   : inObjects                ? "Within the objects"
                                              : "Of the whole image");
    export_->setEnabled(table != nullptr);
    save_->setEnabled(table && table->rowCount() > 0);
    if (std::exchange(shown_, table) == table) {
        return;
    }
    showFigures();
    const QVariant chosen = plotted_->currentData();
    plotted_->clear();
    const bool rows = table && table_->isVisibleTo(this);
    model_->setTable(rows ? table : nullptr, document_.shown().info(), analysedImageOf(document_));
    table_->resizeColumnsToContents();
    for (std::size_t index = 3; rows && index < table->columns.size(); ++index) {  // The first three only count.
        if (const std::string& name = table->columns[index].name;
            !name.starts_with("start") && !name.starts_with("end")) {
            plotted_->addItem(columnName(name, document_.shown().info(), analysedImageOf(document_)), qt(name));
        }
    }
    const bool grey = !document_.showsOverlay();
    plotted_->setCurrentIndex(
        std::max({0, plotted_->findData(chosen),
                  chosen.isValid() || !grey ? 0 : plotted_->findText("Mean", Qt::MatchStartsWith)}));
    plot();
}

void AnalysisPanel::showFigures() {
    qDeleteAll(figures_->children());
    if (!shown_ || !figures_->isVisibleTo(this)) {
        return;
    }
    auto* grid = new QGridLayout(figures_);
    grid->setContentsMargins(4, 2, 4, 0);
    grid->setHorizontalSpacing(10);
    grid->setVerticalSpacing(4);
    const int rows = shown_->columns.size() > 6 ? 5 : 3;
    for (int index = 0; index < std::ssize(shown_->columns); ++index) {
        const Column& column = shown_->columns[index];
        const double value = column.values.front();
        const QString name = columnName(column.name, document_.shown().info(), {});
        QLabel* figure =
            named(plainLabel(std::isnan(value) ? "—"
                                               : ((std::abs(value) >= 1e4 ? amountText(value) : numberText(value, 4)) +
                                                  ' ' + unitText(*shown_, column.name))
                                                     .trimmed()),
                  name);
        figure->setTextInteractionFlags(Qt::TextSelectableByMouse);
        grid->addWidget(plainLabel(name, "muted"), index % rows, 2 * (index / rows));
        grid->addWidget(figure, index % rows, 2 * (index / rows) + 1);
        grid->setColumnStretch(2 * (index / rows) + 1, 1);
    }
    grid->setRowStretch(rows, 1);
    if (shown_->find("level_1") != nullptr && !ownLevels_->isChecked()) {
        levels_[0]->showQuietly(roundedToDigits((*shown_)["level_1"].front(), 6));
        levels_[1]->showQuietly(roundedToDigits((*shown_)["level_2"].front(), 6));
    }
}

void AnalysisPanel::plot() {
    const Column* column = shown_ ? shown_->find(plotted_->currentData().toString().toStdString()) : nullptr;
    if (column == nullptr || column->values.empty()) {
        chart_->showChart({});
        return;
    }
    const auto title = [&](const Column& of) {
        return columnTitle(*shown_, of, document_.shown().info(), analysedImageOf(document_));
    };
    const Column* depth = shown_->find("depth");
    Chart chart = depth != nullptr
                      ? Chart{Chart::Kind::Lines, depth->values, {{column->values}}, title(*depth), title(*column)}
                      : Chart::histogramOf(column->values, title(*column));
    chart.yTitle = depth != nullptr ? chart.yTitle : "Branches";
    chart_->showChart(std::move(chart));
    chart_->mark({});
}

void AnalysisPanel::goToRow(std::size_t row) {
    const std::shared_ptr<const Table> table = shown_;
    if (!table) {
        return;
    }
    const auto at = [&](const char* column) { return std::llround((*table)[column][row]); };
    Index3 voxel = document_.cursorVoxel();
    if (table->find("slice") != nullptr) {
        voxel.at(axis_->currentIndex()) = at("slice");
        chart_->mark(QPointF((*table)["depth"][row], 0));
    } else {
        voxel = {at("start_x"), at("start_y"), at("start_z")};
    }
    document_.jumpTo(voxel);
}

}  // namespace voxlens::gui
