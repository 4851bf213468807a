#include "gui/panels/grid_model.h"

#include <QColor>
#include <algorithm>
#include <cmath>

#include "compute/image/text.h"
#include "gui/display/wording.h"

namespace voxlens::gui {

GridModel::GridModel(Grid grid, bool editable, QObject* parent)
    : QAbstractTableModel(parent),
      grid_(std::move(grid)),
      editable_(editable),
      plane_(static_cast<int>(grid_.size[2] / 2)) {
    measure();
}

void GridModel::setGrid(Grid grid) {
    beginResetModel();
    plane_ = grid.size[2] == grid_.size[2] ? plane_ : static_cast<int>(grid.size[2] / 2);
    grid_ = std::move(grid);
    measure();
    endResetModel();
    emit edited();
}

void GridModel::setPlane(int plane) {
    plane_ = plane;
    emit dataChanged(index(0, 0), index(rowCount({}) - 1, columnCount({}) - 1));
}

void GridModel::resize(const Index3& size) {
    Grid resized{size, {}};
    const Region old = Region::whole(grid_.size);
    for (std::int64_t cell = 0; cell < productOf(size); ++cell) {
        Index3 from{cell % size[0], cell / size[0] % size[1], cell / size[0] / size[1]};
        for (int axis = 0; axis < 3; ++axis) {
            from[axis] += grid_.size[axis] / 2 - size[axis] / 2;
        }
        resized.cells.push_back(old.contains(from) ? grid_.at(from[0], from[1], from[2]) : 0);
    }
    setGrid(std::move(resized));
}

void GridModel::fill(const QModelIndexList& cells, double value) {
    for (const QModelIndex& cell : cells) {
        grid_.cells[indexOf(cell)] = value;
    }
    measure();
    setPlane(plane_);
    emit edited();
}

void GridModel::paste(const Grid& pasted) {
    Grid merged = pasted;
    if (pasted.size == Index3{grid_.size[0], grid_.size[1], 1}) {
        merged = grid_;
        std::ranges::copy(pasted.cells, merged.cells.begin() + plane_ * std::ssize(pasted.cells));
    }
    setGrid(std::move(merged));
}

int GridModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(grid_.size[1]);
}

int GridModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(grid_.size[0]);
}

QVariant GridModel::data(const QModelIndex& cell, int role) const {
    const double value = grid_.cells[indexOf(cell)];
    switch (role) {
        case Qt::DisplayRole:
            return numberText(value, 3);
        case Qt::EditRole:
        case Qt::ToolTipRole:
            return qt(formatNumber(value));
        case Qt::TextAlignmentRole:
            return Qt::AlignCenter;
        case Qt::BackgroundRole: {
            const int alpha = value == 0 ? 0 : qRound(25 + 125 * std::abs(value) / largest_);
            return value > 0 ? QColor(240, 138, 50, alpha) : QColor(79, 168, 240, alpha);
        }
        case originRole:
            return Index3{cell.column(), cell.row(), plane_} ==
                   Index3{grid_.size[0] / 2, grid_.size[1] / 2, grid_.size[2] / 2};
        default:
            return {};
    }
}

QVariant GridModel::headerData(int section, Qt::Orientation orientation, int role) const {
    const auto origin = static_cast<int>(grid_.size[orientation == Qt::Horizontal ? 0 : 1] / 2);
    return role == Qt::DisplayRole ? QVariant(section - origin) : QVariant();
}

Qt::ItemFlags GridModel::flags(const QModelIndex& cell) const {
    return QAbstractTableModel::flags(cell).setFlag(Qt::ItemIsEditable, editable_);
}

bool GridModel::setData(const QModelIndex& cell, const QVariant& value, int /*role*/) {
    const auto number = parseNumber(value.toString().trimmed().replace(',', '.').toStdString());
    if (!number || !std::isfinite(*number)) {
        return false;
    }
    fill({cell}, *number);
    return true;
}

std::size_t GridModel::indexOf(const QModelIndex& cell) const {
    return cell.column() + grid_.size[0] * (cell.row() + grid_.size[1] * plane_);
}

void GridModel::measure() {
    const auto [least, most] = std::ranges::minmax(grid_.cells);
    largest_ = std::max(-least, most);
}

}  // namespace voxlens::gui
