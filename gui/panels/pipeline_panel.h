#pragma once

#include <QBoxLayout>
#include <QFrame>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>
#include <QWidget>
#include <vector>

#include "gui/panels/step_card.h"

namespace voxlens::gui {

/// The input and a card for each step.
class PipelinePanel : public QWidget {
    Q_OBJECT

public:
    PipelinePanel(Results& results, Tasks& tasks);

    /// Opens the searchable list of operations.
    void offerSteps();

private:
    void sync();
    void drag(std::size_t index, int y, bool dropped);

    Results& results_;
    Tasks& tasks_;
    Document& document_;
    QPushButton* input_;
    QLabel* description_;
    QPushButton* add_;
    QLabel* hint_;
    QPushButton* showLast_;
    QVBoxLayout* list_;
    QScrollArea* scroller_;
    QFrame* dropMark_;
    std::vector<StepCard*> cards_;
};

}  // namespace voxlens::gui
