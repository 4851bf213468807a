#pragma once

#include <QBoxLayout>
#include <QDeadlineTimer>
#include <QFrame>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>
#include <QWidget>
#include <set>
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
    void revealNewCard();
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
    std::set<StepId> folded_;
    QDeadlineTimer revealing_;  ///< A new card takes several passes of the layouts to find its size.
};

}  // namespace voxlens::gui
