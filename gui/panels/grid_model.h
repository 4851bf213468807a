#pragma once

#include <QAbstractTableModel>
#include <QModelIndex>
#include <QModelIndexList>
#include <QObject>
#include <QVariant>

#include "compute/ops/parameter.h"

namespace voxlens::gui {

/// One plane of a kernel or structuring element, as a table. Its headers count from the origin.
class GridModel : public QAbstractTableModel {
    Q_OBJECT

public:
    GridModel(Grid grid, bool editable, QObject* parent);

    const Grid& grid() const { return grid_; }
    void setGrid(Grid grid);
    int plane() const { return plane_; }
    void setPlane(int plane);

    /// Changes the size about the origin; new cells are 0.
    void resize(const Index3& size);
    void fill(const QModelIndexList& cells, double value);

    /// Takes `pasted` for the current plane if it is one of the same size, else for the whole grid.
    void paste(const Grid& pasted);

    int rowCount(const QModelIndex& parent) const override;
    int columnCount(const QModelIndex& parent) const override;
    QVariant data(const QModelIndex& cell, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& cell) const override;
    bool setData(const QModelIndex& cell, const QVariant& value, int role) override;

    /// The role that is true for the origin's cell.
    static constexpr int originRole = Qt::UserRole;

signals:
    void edited();

private:
    std::size_t indexOf(const QModelIndex& cell) const;
    void measure();

    Grid grid_;
    bool editable_;
    int plane_;
    double largest_ = 0;
};

}  // namespace voxlens::gui
