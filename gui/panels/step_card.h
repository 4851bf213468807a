#pragma once

#include <QCheckBox>
#include <QFrame>
#include <QLabel>
#include <QLayout>
#include <QPoint>
#include <QPushButton>
#include <QString>
#include <QToolButton>
#include <QWidget>
#include <optional>
#include <vector>

#include "gui/panels/parameter_control.h"
#include "gui/widgets/histogram_view.h"

namespace voxlens::gui {

/// One step in the pipeline panel: a header to choose, move and remove it by, and a control for each parameter.
class StepCard : public QFrame {
    Q_OBJECT

public:
    StepCard(Results& results, Tasks& tasks, std::size_t index);

    const Operation& operation() const { return operation_; }

    /// Shows the step: folded, as one line with a summary of its settings.
    void showStep(bool folded);

    /// Cuts the card off from the document, whose step of this number is now another, and deletes it later.
    void retire();

signals:
    /// The card is being dragged by its header to this height of its parent, or was dropped there.
    void dragged(int y, bool dropped);
    void foldClicked();

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    struct Row {
        const Parameter* parameter;
        QLabel* caption;
        ParameterControl* control;
    };

    void sync();
    QLayout* createHeader();
    QWidget* createBody();
    ParameterControl::Binding bindingOf(const Parameter& parameter);
    void change(const Parameter& parameter, const std::function<Step()>& changed);
    void refuse(const Error& error);
    bool shows(const Parameter& parameter) const;
    void syncHeader();
    void syncHistogram();
    void showStencil();
    void takeRegion();

    Results& results_;
    Tasks& tasks_;
    Document& document_;
    std::size_t index_;
    Step step_;  ///< As of the last sync.
    const Operation& operation_;
    std::vector<Row> rows_;
    std::vector<const Parameter*> handled_;  ///< The parameters behind the histogram's handles.
    QCheckBox* enabled_ = nullptr;
    QToolButton* fold_ = nullptr;
    QLabel* summary_ = nullptr;
    QList<QWidget*> tools_;  ///< The buttons that give way to the summary.
    QToolButton* down_ = nullptr;
    QWidget* body_ = nullptr;
    HistogramView* histogram_ = nullptr;
    QPushButton* fromRegion_ = nullptr;
    QToolButton* more_ = nullptr;
    QLabel* problem_ = nullptr;
    QLabel* warning_ = nullptr;
    QString refusal_;                  ///< Why the last value typed was not taken. It shows until the step changes.
    std::optional<QPoint> pressedAt_;  ///< Unset for the moves that a button passes on when the pointer slides off it.
    bool folded_ = false;
    bool dragging_ = false;
    bool syncing_ = false;
    bool retired_ = false;
};

}  // namespace voxlens::gui
