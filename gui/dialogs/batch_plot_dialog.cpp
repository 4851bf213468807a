#include "gui/dialogs/batch_plot_dialog.h"

#include <QComboBox>
#include <QLabel>
#include <cmath>

#include "gui/charts/chart_view.h"
#include "gui/dialogs/form_dialog.h"
#include "gui/display/table_wording.h"
#include "gui/display/wording.h"
#include "gui/widgets/controls.h"

namespace voxlens::gui {
namespace {

/// A length in pixels cannot be compared with one in millimetres.
bool unitsAgree(const Table& table, const Table& first) {
    return (table.unit == Unit::None) == (first.unit == Unit::None);
}

/// A histogram of `x`, or with `y` a scatter. A few files each get a series of their own.
Chart chartOfBatch(const BatchTables& tables, const QComboBox& x, const QComboBox& y) {
    constexpr std::size_t mostSeries = 8;
    const Table& first = tables->front().second;
    const auto valuesOf = [&](const QComboBox& axis, const Table* only) {
        std::vector<double> values;
        for (const auto& [path, table] : *tables) {
            const Column* column = table.find(axis.currentData().toString().toStdString());
            if (column != nullptr && (only == nullptr || only == &table) &&
                (column->lengthPower == 0 || unitsAgree(table, first))) {
                const double scale = std::pow(unitRatio(table.unit, first.unit), column->lengthPower);
                std::ranges::transform(column->values, std::back_inserter(values),
                                       [scale](double value) { return value * scale; });
            } else {
                values.resize(values.size() + table.rowCount(), NAN);
            }
        }
        return values;
    };
    if (y.currentIndex() == 0) {
        Chart chart = Chart::histogramOf(valuesOf(x, nullptr), x.currentText());
        chart.yTitle = y.currentText();
        return chart;
    }
    Chart chart{Chart::Kind::Points, valuesOf(x, nullptr), {}, x.currentText(), y.currentText()};
    if (tables->size() > mostSeries) {
        chart.series.push_back({valuesOf(y, nullptr)});
        return chart;
    }
    for (const auto& [path, table] : *tables) {
        chart.series.push_back({valuesOf(y, &table), qtPath(std::filesystem::path(path).filename())});
    }
    return chart;
}

}  // namespace

void showBatchPlot(QWidget* parent, const BatchTables& tables, const ImageInfo& info,
                   const std::function<void(const Chart&)>& save) {
    const Table& first = tables->front().second;
    QString introduction = QString("The rows of all %1 files.").arg(tables->size());
    if (!std::ranges::all_of(*tables, [&](const auto& file) { return unitsAgree(file.second, first); })) {
        introduction += first.unit == Unit::None ? " Sizes are left out for the files that have a unit."
                                                 : " Sizes are left out for the files without a unit.";
    }
    auto* dialog = new FormDialog(parent, "Plot of the Batch", introduction, "Save…");
    QComboBox* x = compactCombo("Batch plot across");
    QComboBox* y = compactCombo("Batch plot up");
    auto* view = new ChartView("Batch plot", false);
    view->setMinimumSize(560, 340);
    y->addItem("Count");
    for (const Column& column : first.columns) {
        for (QComboBox* axis : {x, y}) {
            axis->addItem(columnTitle(first, column, info, info), qt(column.name));
        }
    }
    x->setCurrentIndex(std::max({0, x->findData("volume"), x->findData("length"), x->findData("depth"),
                                 x->findData("BV/TV"), x->findData("porosity")}));
    y->setCurrentIndex(std::max(0, y->findData("mean")));
    dialog->add("Up", y);
    dialog->add("Across", x);
    dialog->add({}, view);
    const auto plot = [=] { view->showChart(chartOfBatch(tables, *x, *y)); };
    QObject::connect(x, &QComboBox::activated, dialog, plot);
    QObject::connect(y, &QComboBox::activated, dialog, plot);
    QObject::connect(dialog->acceptAndStay(), &QPushButton::clicked, parent, [=] { save(view->chart()); });
    plot();
    dialog->open();
}

}  // namespace voxlens::gui
