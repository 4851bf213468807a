#include "gui/panels/plot_panel.h"

#include <QLabel>
#include <QVBoxLayout>

#include "compute/ops/label_code.h"
#include "gui/display/table_wording.h"
#include "gui/display/wording.h"
#include "gui/document/object_choice.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/layouts.h"

namespace voxlens::gui {

PlotPanel::PlotPanel(Results& results)
    : results_(results),
      document_(results.document()),
      x_(compactCombo("Plot across")),
      y_(compactCombo("Plot up")),
      save_(named(new QPushButton("Save…"), "Save the plot")),
      view_(new ChartView("Plot", true)) {
    view_->setToolTip("Click to see an object. Drag over a range to keep only its objects.");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(2, 0, 4, 2);
    column->setSpacing(4);
    auto* row = new QHBoxLayout;
    row->addWidget(y_, 1);
    row->addWidget(plainLabel("by", "muted"));
    row->addWidget(x_, 1);
    row->addWidget(save_);
    column->addLayout(row);
    column->addWidget(view_, 1);
    for (QComboBox* axis : {x_, y_}) {
        axis->setMaxVisibleItems(24);
        connect(axis, &QComboBox::activated, this, [this, axis] {
            if (!columnIn(axis).empty()) {
                wantColumn(document_, columnIn(axis), true);
            }
            sync();
        });
    }
    connect(save_, &QPushButton::clicked, this, [this] { emit saveRequested(view_->chart()); });
    connect(view_, &ChartView::clicked, this, &PlotPanel::chooseNearest);
    connect(view_, &ChartView::dragged, this, &PlotPanel::select);
    connect(&results.wholeFrame(), &WholeFrameResults::changed, this, &PlotPanel::sync);
    connect(&document_, &Document::viewChanged, this, &PlotPanel::markChosen);
}

void PlotPanel::showEvent(QShowEvent* /*event*/) {
    results_.wholeFrame().setObjectsWanted(this, true);
    sync();
}

void PlotPanel::hideEvent(QHideEvent* /*event*/) {
    results_.wholeFrame().setObjectsWanted(this, false);
}

void PlotPanel::offerColumns() {
    const std::vector<std::string> columns = possibleColumnsOf(document_);
    QStringList titles;
    for (const std::string& column : columns) {
        titles << columnName(column, document_.shown().info(), measuredImageOf(document_));
    }
    if (titles.isEmpty() || std::exchange(offered_, titles) == titles) {
        return;
    }
    for (QComboBox* axis : {x_, y_}) {
        const QVariant chosen = axis->currentData();
        axis->clear();
        if (axis == y_) {
            axis->addItem("Count", QString());
        }
        for (std::size_t index = 0; index < columns.size(); ++index) {
            axis->addItem(titles[static_cast<qsizetype>(index)], qt(columns[index]));
        }
        axis->setCurrentIndex(axis->findData(chosen) >= 0 ? axis->findData(chosen)
                              : axis == x_                ? axis->findData("volume")
                                                          : 0);
    }
}

void PlotPanel::sync() {
    if (!isVisible()) {
        return;
    }
    offerColumns();
    const WholeFrameResults& wholeFrame = results_.wholeFrame();
    const std::shared_ptr<const Table> table =
        document_.tabulated() && wholeFrame.objectsAreCurrent() ? wholeFrame.objects() : nullptr;
    const Column* x = table ? table->find(columnIn(x_)) : nullptr;
    const Column* y = table ? table->find(columnIn(y_)) : nullptr;
    const bool ready = x != nullptr && (y != nullptr || columnIn(y_).empty()) && table->rowCount() > 0;
    const auto colours = document_.objectColours(document_.tabulatedLayer());
    view_->setEnabled(ready);
    save_->setEnabled(ready);
    if (!ready) {
        if (table || !document_.tabulated()) {  // While a slider moves, the earlier plot stays.
            view_->showChart({},
                             !table ? "Objects are plotted here when the step on show, or a layer, is a mask or labels."
                             : table->rowCount() == 0 ? "No objects"
                                                      : "The table no longer has this column. Choose it again.");
        }
        table_ = nullptr;
        return;
    }
    const std::string plotted = x->name + ' ' + columnIn(y_) + ' ' + (colours ? colours->key : "");
    if (table_ == table && plotted_ == plotted) {
        return;
    }
    table_ = table;
    plotted_ = plotted;
    const auto title = [&](const Column* column) {
        return columnTitle(*table, *column, document_.shown().info(), measuredImageOf(document_));
    };
    Chart chart = y == nullptr ? Chart::histogramOf(x->values, title(x))
                               : Chart{Chart::Kind::Points, x->values, {{y->values}}, title(x), title(y)};
    for (std::size_t row = 0; y != nullptr && colours && row < colours->entries.size(); ++row) {
        chart.colours.push_back(ObjectColours::palette()[colours->entries[row] - 1]);
    }
    if (!chart.colours.empty()) {
        chart.colourBar = ColourBar{colours->title, {colours->levels, ObjectColours::map}};
    }
    view_->showChart(std::move(chart));
    marked_ = 0;
    view_->mark({});
    markChosen();
}

void PlotPanel::markChosen() {
    if (!table_ || std::exchange(marked_, chosenObjectOf(document_)) == chosenObjectOf(document_)) {
        return;
    }
    const std::vector<double>& labels = (*table_)["label"];
    const std::size_t row = std::ranges::find(labels, marked_, labelCode) - labels.begin();
    const Column* y = table_->find(columnIn(y_));
    view_->mark(row < labels.size()
                    ? std::optional(QPointF((*table_)[columnIn(x_)][row], y != nullptr ? y->values[row] : 0))
                    : std::nullopt);
}

void PlotPanel::chooseNearest(const QPointF& values, const QSizeF& pixel) {
    const std::shared_ptr<const Table> table = table_;
    if (!table) {
        return;
    }
    const std::vector<double>& x = (*table)[columnIn(x_)];
    const Column* y = table->find(columnIn(y_));
    constexpr double reach = 16;
    std::pair<double, std::size_t> nearest{reach * reach, x.size()};
    for (std::size_t row = 0; row < x.size(); ++row) {
        const double across = (x[row] - values.x()) / pixel.width();
        const double up = y != nullptr ? (y->values[row] - values.y()) / pixel.height() : 0;
        nearest = across * across + up * up < nearest.first ? std::pair(across * across + up * up, row) : nearest;
    }
    if (nearest.second < x.size()) {
        chooseObject(document_, *table, nearest.second);
        view_->mark(QPointF(x[nearest.second], y != nullptr ? y->values[nearest.second] : 0));
    }
}

void PlotPanel::select(const std::optional<Levels>& x, const std::optional<Levels>& y) {
    std::vector<std::pair<std::string, Levels>> ranges;
    for (const auto& [axis, range] : {std::pair(x_, x), std::pair(y_, y)}) {
        if (range) {
            const double digit = std::pow(10, std::floor(std::log10(range->width())) - 2);
            const auto rounded = [digit](double value) {
                return roundedToDigits(std::round(value / digit) * digit, 12);
            };
            ranges.emplace_back(columnIn(axis), Levels{rounded(range->low), rounded(range->high)});
        }
    }
    try {
        selectObjects(document_, ranges);
    } catch (const Error& error) {
        emit results_.failed(error.what());
    }
}

}  // namespace voxlens::gui
