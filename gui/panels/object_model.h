#pragma once

#include <QAbstractTableModel>
#include <QModelIndex>
#include <QString>
#include <QVariant>
#include <memory>
#include <vector>

#include "compute/ops/object_table.h"

namespace voxlens::gui {

/// An object table for a view. Sorting only reorders row numbers, so it stays quick with very many objects.
class ObjectModel : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    const std::shared_ptr<const ObjectTable>& table() const { return table_; }

    /// With `flat`, volumes are areas and the columns about z are left out.
    void setTable(std::shared_ptr<const ObjectTable> table, bool flat);

    const MeasuredObject& objectAt(int row) const { return table_->objects[rows_[row]]; }

    /// -1 if there is no such object.
    int rowOf(std::int64_t label) const;

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(rows_.size());
    }
    int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(columns_.size());
    }
    QVariant data(const QModelIndex& cell, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    struct Column {
        std::size_t source;  ///< Its place among the table's own columns.
        QString title;
    };

    void orderRows();

    std::shared_ptr<const ObjectTable> table_;
    std::vector<Column> columns_;
    std::vector<std::size_t> rows_;
    int sortColumn_ = 0;
    Qt::SortOrder sortOrder_ = Qt::AscendingOrder;
};

/// The unit of an object's size: "µm²" for a flat image, "µm³" for a volume.
QString sizeUnitText(Unit unit, bool flat);

}  // namespace voxlens::gui
