#pragma once

#include <QFrame>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QListWidgetItem>
#include <QRect>
#include <QString>
#include <QWidget>

#include "compute/ops/operation.h"

namespace voxlens::gui {

/// A pop-up list of the operations, narrowed by typing. It deletes itself when it closes.
class StepPicker : public QFrame {
    Q_OBJECT

public:
    explicit StepPicker(QWidget* parent);

    /// Shows the list beside `anchor`, in screen coordinates.
    void popUp(const QRect& anchor);

signals:
    void picked(const voxlens::Operation* operation, const voxlens::NamedValues& values);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void fill(const QString& query);
    void pick(const QListWidgetItem* item);

    QLineEdit* search_;
    QListWidget* list_;
    QLabel* help_;
};

}  // namespace voxlens::gui
