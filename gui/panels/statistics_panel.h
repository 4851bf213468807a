#pragma once

#include <QLabel>
#include <QString>
#include <QTimer>
#include <QToolButton>
#include <QWidget>
#include <array>
#include <string>
#include <utility>

#include "gui/results/results.h"
#include "gui/widgets/histogram_view.h"

namespace voxlens::gui {

/// The histogram and figures of the document's measured voxels. The handles set the contrast.
class StatisticsPanel : public QWidget {
    Q_OBJECT

public:
    explicit StatisticsPanel(Results& results);

signals:
    void maskRequested();
    void exportRequested();

private:
    struct Row {
        QLabel* caption = nullptr;
        QWidget* field = nullptr;
        QLabel* figure = nullptr;

        /// An estimate is marked, and cannot be selected and copied.
        void show(bool visible, const QString& text, bool estimate) const;
    };

    void sync();
    void syncObjects(const Statistics& statistics, bool estimate);
    void syncHandles();
    void moveHandle(int handle, double value);
    bool handlesSetContrast() const;
    QString scopeText() const;

    Results& results_;
    Document& document_;
    HistogramView* histogram_;
    QLabel* scope_;
    QLabel* remarks_;
    QToolButton* clear_;
    QWidget* figures_;
    std::array<QToolButton*, 2> places_{};
    Row objects_;
    Row total_;
    Row source_;
    std::array<Row, 2> extremes_{};
    Row mean_;
    Row deviation_;
    Row count_;
    std::pair<std::string, bool> shown_;  ///< The key of the figures, and whether they are stale.
    QTimer patience_;
};

}  // namespace voxlens::gui
