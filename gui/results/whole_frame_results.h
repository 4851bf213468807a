#pragma once

#include <QElapsedTimer>
#include <QObject>
#include <QString>
#include <QTimer>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gui/results/live_update.h"
#include "gui/results/preview.h"
#include "gui/results/time_course.h"
#include "workflow/tabulation.h"

namespace voxlens::gui {

/// How far something on show is from what the document asks for.
enum class Freshness {
    Stale,     ///< It is of other steps, or there is none.
    Estimate,  ///< It is of these steps, but not from all of their voxels.
    Exact,
};

/// Keeps what needs whole frames up to date with a document: statistics, objects and the 3D view's volumes.
///
/// A live update follows each set of slices. Once the sliders rest, jobs work through whatever is not exact yet.
class WholeFrameResults : public QObject {
    Q_OBJECT

public:
    WholeFrameResults(Document& document, Preview& preview, Worker& worker, std::int64_t byteLimit);

    /// Of the document's measured voxels. They linger until newer ones come.
    const std::optional<LiveUpdate::Figures>& figures() const { return figures_; }
    Freshness statisticsFreshness() const;

    /// Of a whole frame of the shown stage, of the stage before, or of the input of a step that takes an intensity.
    /// Null until they are computed, and never an estimate.
    const Statistics* statisticsOf(const Pipeline& pipeline, Frame frame) const;

    /// What the step at `index` has found in the chosen frame of its input. Null until that is known.
    const Findings* findings(std::size_t index) const;

    void setVolumeLimits(const VolumeLimits& limits);

    /// The latest of each part that the document shows.
    DisplayVolumes volumes() const;
    Freshness volumeFreshness() const;

    /// The latest, which may be out of date. It is only found while it is wanted.
    void setCourseWanted(bool wanted);
    const std::optional<TimeCourse>& course() const { return course_; }

    /// The objects that the document tabulates.
    void setObjectsWanted(const QObject* asker, bool wanted);
    const std::shared_ptr<const Table>& objects() const { return objects_; }
    bool objectsAreCurrent() const { return objects_ && objectsKey_ == objectsKeyOf(document_.tabulated()); }

    /// Another table of the shown stage. It is only found while it is wanted, and is null until then.
    void setAnalysis(const std::optional<Tabulation>& wanted);
    std::shared_ptr<const Table> analysis() const {
        return analysisKey() == analysis_.first ? analysis_.second : nullptr;
    }

    /// How many there are, once that is known. An image beyond memory is only counted along with its table.
    std::optional<std::int64_t> objectCount() const;

    bool settled() const;

    /// What the jobs have taken since the steps last changed.
    double spentMs() const { return spentMs_; }

    WorkerLane& lane() { return lane_; }
    void setPaused(bool paused);

signals:
    void changed();
    void failed(const QString& message);

private:
    using Store = std::function<void(WholeFrameResults&)>;

    struct Job {
        std::string key;
        bool done;
        std::function<Store(Engine&, const Progress&)> work;
    };

    void restart();
    void advance();
    LiveUpdate liveUpdate() const;
    void followSlices();
    void accept(const LiveUpdate::Figures& figures);
    void accept(DisplayVolume::Part part, const DisplayVolumePtr& volume);
    void dropEstimates();
    std::vector<VolumeRequest> wantedVolumes() const;
    bool beyondMemory() const;
    bool mayMoveAgain() const { return document_.inGesture() && holding_.isActive(); }
    std::string findingsKey(std::size_t index) const;
    std::string analysisKey() const;
    std::string objectsKeyOf(const std::optional<ObjectMeasurement>& measurement) const;

    // In whole_frame_jobs.cpp.
    std::optional<Job> nextAmong(const std::vector<Job>& wanted) const;
    std::vector<Job> wantedJobs() const;
    Job statisticsJob(const MeasuredVoxels& measuredVoxels) const;
    Job findingsJob(std::size_t index) const;
    Job courseJob() const;
    Job analysisJob(const Tabulation& wanted) const;
    Job volumeJob(const VolumeRequest& request) const;
    Job objectsJob(const ObjectMeasurement& measurement, bool onlyCounts) const;
    Job rehearsalJob(const std::string& key, const std::function<void(Engine&, const Progress&)>& work) const;

    Document& document_;
    Preview& preview_;
    std::int64_t byteLimit_;
    VolumeLimits limits_;
    VolumeLimits thinnedFor_;  ///< The latest limits of a visible view.
    WorkerLane lane_;
    WorkerLane live_;
    bool showedObjects_;
    QTimer resting_;
    QTimer pausing_;
    QTimer holding_;
    QElapsedTimer sinceLive_;
    double liveMs_ = 0;                       ///< What the latest live update took.
    std::set<const QObject*> objectsWanted_;  ///< By whom.
    bool courseWanted_ = false;
    bool paused_ = false;
    double spentMs_ = 0;
    bool quick_ = false;  ///< The last round of jobs was so short that the next need not wait for the sliders to rest.
    double msPerVoxel_ = 0;  ///< What the latest exact statistics took.

    /// By pipeline key, for the places that a slider has passed and the slices have yet to show.
    std::deque<std::pair<std::string, LiveUpdate>> passed_;

    std::set<std::string> failedKeys_;
    std::set<std::string> rehearsed_;
    std::map<std::string, Statistics> statistics_;
    std::map<std::string, Findings> findings_;
    std::optional<LiveUpdate::Figures> figures_;
    DisplayVolumes volumes_;
    std::optional<TimeCourse> course_;
    std::shared_ptr<const Table> objects_;
    std::string objectsKey_;
    std::optional<Tabulation> analysisWanted_;
    std::pair<std::string, std::shared_ptr<const Table>> analysis_;
    std::pair<std::string, std::int64_t> counted_;
};

}  // namespace voxlens::gui
