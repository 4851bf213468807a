#pragma once

#include <QObject>
#include <QString>
#include <QTimer>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gui/display/display_volume.h"
#include "gui/document/document.h"
#include "gui/results/preview.h"

namespace voxlens::gui {

/// Keeps what needs whole frames up to date with a document: statistics, objects and the 3D view's volume.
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

    /// What the step at `index` has found in the chosen frame of its input. Null until that is known.
    const Findings* findings(std::size_t index) const;

    /// How many voxels the 3D view can take; 0 while it wants none.
    void setVolumeLimit(std::int64_t voxels);
    const DisplayVolumePtr& volume() const { return volume_; }
    bool volumeIsCurrent() const { return volumeKey_ == wantedVolumeKey(); }

    /// The objects of a mask or label result, as the document measures them.
    void setObjectsWanted(bool wanted);
    const std::shared_ptr<const Table>& objects() const { return objects_; }
    bool objectsAreCurrent() const { return objects_ && objectsKey_ == wantedObjectsKey(); }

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
        std::function<std::function<void(Survey&)>(Engine&, const Progress&)>
            work;  ///< Returns what stores its result.
    };

    void restart();
    void advance();
    std::optional<Chore> nextChore() const;
    std::vector<Chore> chores() const;
    bool samplesFirst() const;
    Chore statisticsChore(const Pipeline& pipeline, Frame frame) const;
    Chore findingsChore(std::size_t index) const;
    Chore volumeChore() const;
    Chore objectsChore(const ObjectMeasurement& measurement) const;
    void measureSelection();
    std::string selectionKey() const;
    std::string findingsKey(std::size_t index) const;
    std::string wantedVolumeKey() const;
    std::string wantedObjectsKey() const;

    Document& document_;
    Preview& preview_;
    std::int64_t byteLimit_;
    std::int64_t volumeLimit_ = 0;
    JobLine line_;
    JobLine probe_;
    QTimer resting_;
    bool objectsWanted_ = false;
    bool paused_ = false;
    double spentMs_ = 0;
    bool quick_ = false;  ///< The last survey was so short that the next need not wait for the sliders to rest.

    std::set<std::string> failedKeys_;
    std::map<std::string, Statistics> wholeStatistics_;
    std::map<std::string, Findings> findings_;
    std::optional<Statistics> statistics_;
    std::string statisticsKey_;
    DisplayVolumePtr volume_;
    std::string volumeKey_;
    std::shared_ptr<const Table> objects_;
    std::string objectsKey_;
};

}  // namespace voxlens::gui
