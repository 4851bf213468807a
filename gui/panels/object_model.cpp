#include "gui/panels/object_model.h"

#include <QRegularExpression>
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "gui/display/colour_map.h"
#include "gui/display/wording.h"

namespace voxlens::gui {
namespace {

QString columnTitle(const QString& name, Unit unit, bool flat) {
    if (name == "volume") {
        return (flat ? "Area (" : "Volume (") + sizeUnitText(unit, flat) + ')';
    }
    const QString title = name == "equivalent_diameter" ? "Diameter" : capitalised(name).replace('_', ' ');
    return title == "Diameter" || name.startsWith("position") ? title + " (" + unitText(unit) + ')' : title;
}

}  // namespace

QString sizeUnitText(Unit unit, bool flat) {
    return unitText(unit) + (flat ? "²" : "³");
}

void ObjectModel::setTable(std::shared_ptr<const ObjectTable> table, bool flat) {
    beginResetModel();
    table_ = std::move(table);
    columns_.clear();
    const std::vector<std::string> names = table_ ? table_->columns() : std::vector<std::string>();
    for (std::size_t source = 0; source < names.size(); ++source) {
        if (!flat || !(names[source].ends_with("_z") || names[source].ends_with("_depth"))) {
            columns_.push_back({source, columnTitle(qt(names[source]), table_->unit, flat)});
        }
    }
    // Sizes and intensities matter more than places, and a narrow panel shows only the first columns.
    std::stable_partition(columns_.begin(), columns_.end(), [&](const Column& column) {
        return !qt(names[column.source]).contains(QRegularExpression("^(centroid|position|box)_"));
    });
    orderRows();
    endResetModel();
}

int ObjectModel::rowOf(std::int64_t label) const {
    const auto found = std::ranges::find(rows_, label, [this](std::size_t row) { return table_->objects[row].label; });
    return found == rows_.end() ? -1 : static_cast<int>(found - rows_.begin());
}

QVariant ObjectModel::data(const QModelIndex& cell, int role) const {
    const MeasuredObject& object = objectAt(cell.row());
    if (role == Qt::DisplayRole) {
        return numberText(ObjectTable::valuesOf(object)[columns_[cell.column()].source]);
    }
    if (role == Qt::DecorationRole && cell.column() == 0) {
        return QColor(labelColour(static_cast<std::uint32_t>(object.label)));
    }
    return role == Qt::TextAlignmentRole ? QVariant(Qt::AlignRight | Qt::AlignVCenter) : QVariant();
}

QVariant ObjectModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section >= columnCount({})) {
        return {};
    }
    return role == Qt::DisplayRole ? columns_[section].title : QVariant();
}

void ObjectModel::sort(int column, Qt::SortOrder order) {
    beginResetModel();
    sortColumn_ = column;
    sortOrder_ = order;
    orderRows();
    endResetModel();
}

void ObjectModel::orderRows() {
    rows_.resize(table_ ? table_->objects.size() : 0);
    std::iota(rows_.begin(), rows_.end(), 0);
    if (sortColumn_ < 0 || sortColumn_ >= std::ssize(columns_)) {
        return;
    }
    std::vector<double> keys;
    keys.reserve(rows_.size());
    for (const MeasuredObject& object : table_->objects) {
        const double value = ObjectTable::valuesOf(object)[columns_[sortColumn_].source];
        keys.push_back(std::isnan(value)                  ? std::numeric_limits<double>::infinity()
                       : sortOrder_ == Qt::AscendingOrder ? value
                                                          : -value);
    }
    std::ranges::stable_sort(rows_, {}, [&](std::size_t row) { return keys[row]; });
}

}  // namespace voxlens::gui
