#pragma once

#include <QLabel>
#include <QSlider>
#include <QSpinBox>
#include <QString>
#include <QTableView>
#include <QWidget>
#include <array>
#include <functional>

#include "gui/panels/grid_model.h"

namespace voxlens::gui {

/// Shows or edits a kernel or structuring element, plane by plane. It fits a card, so that it covers no view.
class GridEditor : public QWidget {
    Q_OBJECT

public:
    GridEditor(const Grid& grid, bool editable);

    const Grid& grid() const { return model_->grid(); }

    /// Shows another grid, without announcing it as an edit.
    void showGrid(const Grid& grid);

signals:
    void edited(const voxlens::Grid& grid);

private:
    QWidget* createSizeRow();
    QWidget* createEditRow();
    QWidget* createFileRow(bool editable);
    QWidget* createButton(const QString& text, const std::function<void()>& act);
    void attempt(const std::function<void()>& action);
    void sizeCells();
    void sync();

    GridModel* model_;
    QTableView* table_;
    std::array<QSpinBox*, 3> sides_{};
    QSlider* plane_;
    QLabel* planeText_;
    QWidget* planeRow_;
    QLabel* summary_;
};

/// Shows a grid in a window of its own.
void showGridDialog(QWidget* parent, const QString& title, const Grid& grid);

}  // namespace voxlens::gui
