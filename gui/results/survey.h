#pragma once

#include <QObject>
#include <QString>
#include <QTimer>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gui/display/display_volume.h"
#include "gui/document/document.h"
#include "gui/results/preview.h"

namespace voxlens::gui {

/// Keeps what needs whole frames up to date with a document: statistics, and the volume for the 3D view.
///
/// It works through whatever is out of date, one job at a time, once the slices are done and the sliders rest.
class Survey : public QObject {
    Q_OBJECT

public:
    Survey(Document& document, Preview& preview, Worker& worker, std::int64_t byteLimit);

    /// Of the chosen frame of the shown stage, within the region of interest. They linger until newer ones come.
    const std::optional<Statistics>& statistics() const { return statistics_; }
    bool statisticsAreCurrent() const { return statisticsKey_ == selectionKey(); }

    /// Of a whole frame of the shown stage, of the stage before, or of the input of a step that takes an intensity.
    /// Null until they are computed.
    const Statistics* wholeStatistics(const Pipeline& pipeline, Frame frame) const;

    /// How many voxels the 3D view can take; 0 while it wants none.
    void setVolumeLimit(std::int64_t voxels);
    const DisplayVolumePtr& volume() const { return volume_; }
    bool volumeIsCurrent() const { return volumeKey_ == wantedVolumeKey(); }

    bool settled() const { return !resting_.isActive() && !line_.busy() && !probe_.busy() && !nextChore(); }

    /// What the jobs have taken since the steps last changed.
    double spentMs() const { return spentMs_; }

    JobLine& line() { return line_; }
    void setPaused(bool paused);

signals:
    void changed();
    void failed(const QString& message);

private:
    struct Chore {
        std::string key;
        JobLine::Work work;
    };

    void restart();
    void advance();
    std::optional<Chore> nextChore() const;
    std::vector<Chore> chores() const;
    Chore statisticsChore(const Pipeline& pipeline, Frame frame) const;
    Chore volumeChore() const;
    void measureSelection();
    std::string selectionKey() const;
    std::string wantedVolumeKey() const;

    Document& document_;
    Preview& preview_;
    std::int64_t byteLimit_;
    std::int64_t volumeLimit_ = 0;
    JobLine line_;
    JobLine probe_;
    QTimer resting_;
    bool paused_ = false;
    double spentMs_ = 0;
    bool quick_ = false;  ///< The last survey was so short that the next need not wait for the sliders to rest.

    std::set<std::string> failedKeys_;
    std::map<std::string, Statistics> wholeStatistics_;
    std::optional<Statistics> statistics_;
    std::string statisticsKey_;
    DisplayVolumePtr volume_;
    std::string volumeKey_;
};

}  // namespace voxlens::gui
