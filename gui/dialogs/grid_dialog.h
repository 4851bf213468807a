#pragma once

#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QLayout>
#include <QSlider>
#include <QSpinBox>
#include <QString>
#include <QTableView>
#include <QWidget>
#include <array>
#include <functional>

#include "gui/dialogs/grid_model.h"

namespace voxlens::gui {

/// Shows or edits a kernel or structuring element, plane by plane. It deletes itself when it closes.
class GridDialog : public QDialog {
    Q_OBJECT

public:
    GridDialog(QWidget* parent, const QString& title, const Grid& grid, bool editable);

    const Grid& grid() const { return model_->grid(); }

signals:
    void edited(const voxlens::Grid& grid);

private:
    QLayout* createEditBar();
    void addFileButtons(QDialogButtonBox* buttons, bool editable);
    void attempt(const std::function<void()>& action);
    void sync();

    GridModel* model_;
    QTableView* table_;
    std::array<QSpinBox*, 3> sides_{};
    QSlider* plane_;
    QLabel* planeText_;
    QWidget* planeRow_;
    QLabel* summary_;
};

}  // namespace voxlens::gui
