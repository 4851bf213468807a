#include "gui/results/whole_frame_results.h"

#include <QPointer>
#include <algorithm>
#include <utility>

#include "gui/document/aspects.h"

namespace voxlens::gui {
namespace {

constexpr int restMs = 200;

/// A graphics driver can take 0.3 s over a large texture, and hold up OpenCL meanwhile. While the slider is still held,
/// the full 3D view waits for a longer rest.
constexpr int heldRestMs = 1000;

constexpr double quickJobsMs = 40;

/// Live updates that take longer than this slow the slices down. They wait for a short pause in the drag, but come a
/// few times a second without one.
constexpr double costlyLiveMs = 40;
constexpr int livePauseMs = 20;
constexpr std::int64_t liveIntervalMs = 300;

/// After this long, a live update for an earlier value is dropped rather than finished.
constexpr std::int64_t livePatienceMs = 2000;

}  // namespace

WholeFrameResults::WholeFrameResults(Document& document, Preview& preview, Worker& worker, std::int64_t byteLimit)
    : document_(document),
      preview_(preview),
      byteLimit_(byteLimit),
      lane_(worker, Worker::Lane::Settle),
      live_(worker, Worker::Lane::Live),
      showedObjects_(document.showsOverlay()) {
    for (QTimer* timer : {&resting_, &pausing_, &holding_}) {
        timer->setSingleShot(true);
        connect(timer, &QTimer::timeout, this, &WholeFrameResults::advance);
    }
    connect(&document, &Document::pipelineChanged, this, &WholeFrameResults::restart);
    connect(&document, &Document::marksChanged, this, [this] {
        if (document_.stroking()) {  // The stroke is about to outdate their work, and the brush needs the cores.
            lane_.cancel();
            live_.cancel();
        }
    });
    for (const auto change : {&Document::viewChanged, &Document::roiChanged, &Document::renderingChanged,
                              &Document::layersChanged, &Document::gestureEnded}) {
        connect(&document, change, this, &WholeFrameResults::advance);
    }
    connect(
        &document, &Document::contrastChanged, this,
        [this] {
            if (document_.rendering().mode == RenderMode::Painted) {
                advance();
            }
        },
        Qt::QueuedConnection);
    connect(&preview.lane(), &WorkerLane::delivered, this, [this] {
        if (liveMs_ > costlyLiveMs && (live_.busy() || !sinceLive_.hasExpired(liveIntervalMs))) {
            pausing_.start(livePauseMs);
        } else {
            pausing_.stop();
            followSlices();  // Even if newer slices are on their way.
        }
        advance();
    });
    connect(&live_, &WorkerLane::delivered, this, [this](double milliseconds) {
        liveMs_ = milliseconds;
        sinceLive_.start();
    });
    connect(&preview.lane(), &WorkerLane::failed, this, &WholeFrameResults::advance);
    for (WorkerLane* lane : {&lane_, &live_}) {
        connect(lane, &WorkerLane::delivered, this, [this](double milliseconds) {
            spentMs_ += milliseconds;
            advance();
        });
    }
    connect(&live_, &WorkerLane::failed, this,
            &WholeFrameResults::advance);  // The job that follows says what is wrong.
    connect(&lane_, &WorkerLane::failed, this, [this](const QString& message) {
        failedKeys_.insert(lane_.key());
        dropEstimates();
        emit failed(message);
        advance();
    });
    resting_.start(0);
}

Freshness WholeFrameResults::statisticsFreshness() const {
    return !figures_ || figures_->key != measuredVoxelsOf(document_).key() ? Freshness::Stale
           : figures_->estimate                                            ? Freshness::Estimate
                                                                           : Freshness::Exact;
}

const Statistics* WholeFrameResults::statisticsOf(const Pipeline& pipeline, Frame frame) const {
    const auto found = statistics_.find(MeasuredVoxels{pipeline.result(), frame}.key());
    return found == statistics_.end() ? nullptr : &found->second;
}

const Findings* WholeFrameResults::findings(std::size_t index) const {
    const auto found = findings_.find(findingsKey(index));
    return found == findings_.end() ? nullptr : &found->second;
}

void WholeFrameResults::setVolumeLimits(const VolumeLimits& limits) {
    if (std::exchange(limits_, limits) != limits) {
        if (limits.still > 0 && std::exchange(thinnedFor_, limits) != limits) {
            volumes_ = {};
            live_.cancel();
        }
        advance();
    }
}

DisplayVolumes WholeFrameResults::volumes() const {
    DisplayVolumes shown;
    for (const VolumeRequest& request : wantedVolumes()) {
        const DisplayVolumePtr& latest = volumes_.at(request.part);
        // A grey result must not stand in for the image around objects, nor one chosen object for another.
        const bool lingers = request.part == DisplayVolume::Objects || request.part == DisplayVolume::Shells ||
                             (request.part == DisplayVolume::Image && !document_.showsOverlay());
        shown.at(request.part) = latest && (lingers || latest->key == request.key()) ? latest : nullptr;
    }
    return shown;
}

Freshness WholeFrameResults::volumeFreshness() const {
    Freshness least = Freshness::Exact;
    for (const VolumeRequest& request : wantedVolumes()) {
        const DisplayVolumePtr& latest = volumes_.at(request.part);
        least = std::min(least, !latest || latest->key != request.key() ? Freshness::Stale
                                : latest->estimate                      ? Freshness::Estimate
                                                                        : Freshness::Exact);
    }
    return least;
}

void WholeFrameResults::setObjectsWanted(const QObject* asker, bool wanted) {
    if (wanted ? objectsWanted_.insert(asker).second : objectsWanted_.erase(asker) > 0) {
        advance();
    }
}

void WholeFrameResults::setAnalysis(const std::optional<Tabulation>& wanted) {
    const std::string earlier = analysisKey();
    analysisWanted_ = wanted;
    if (analysisKey() != earlier) {
        advance();
    }
}

std::string WholeFrameResults::analysisKey() const {
    return analysisWanted_ ? analysisWanted_->key() + objectsKeyOf(analysisWanted_->subject()) : "";
}

void WholeFrameResults::setCourseWanted(bool wanted) {
    if (std::exchange(courseWanted_, wanted) != wanted) {
        advance();
    }
}

std::optional<std::int64_t> WholeFrameResults::objectCount() const {
    return document_.measurement() && counted_.first == objectsKeyOf(document_.measurement())
               ? std::optional(counted_.second)
               : std::nullopt;
}

bool WholeFrameResults::settled() const {
    return !resting_.isActive() && !mayMoveAgain() && !lane_.busy() && !live_.busy() && !nextAmong(wantedJobs());
}

void WholeFrameResults::setPaused(bool paused) {
    paused_ = paused;
    live_.cancel();
    restart();
}

void WholeFrameResults::restart() {
    constexpr std::size_t mostPassed = 64;
    lane_.cancel();
    failedKeys_.clear();
    spentMs_ = 0;
    if (std::exchange(showedObjects_, document_.showsOverlay()) != document_.showsOverlay()) {
        live_.cancel();
        passed_.clear();
        figures_.reset();  // They would stand under other captions.
    }
    if (passed_.size() == mostPassed) {
        passed_.pop_front();
    }
    passed_.emplace_back(document_.shown().key(), liveUpdate());
    resting_.start(quick_ ? 0 : restMs);
    holding_.start(heldRestMs);
    emit changed();
}

void WholeFrameResults::advance() {
    if (objectsAreCurrent()) {
        document_.setObjectColours(*objects_);
    }
    const std::vector<Job> wanted = wantedJobs();
    const auto isWanted = [&](const std::string& key) { return std::ranges::count(wanted, key, &Job::key) > 0; };
    const std::optional<Job> next = nextAmong(wanted);
    // Beyond memory a job can take minutes, which one that has come before it should not wait for.
    if (lane_.busy() && (!isWanted(lane_.key()) || (beyondMemory() && next && next->key != lane_.key()))) {
        lane_.cancel();
    }
    const std::string measured = measuredVoxelsOf(document_).key();
    if (const auto known = statistics_.find(measured); known != statistics_.end()) {
        figures_ = {measured, known->second};
    }
    const bool slicesDone = !preview_.lane().busy() && !pausing_.isActive();
    if (slicesDone) {
        followSlices();
    }
    if (!paused_ && !document_.stroking() && !resting_.isActive() && slicesDone && !live_.busy()) {
        std::erase_if(statistics_, [&](const auto& entry) { return !isWanted(entry.first); });
        std::erase_if(findings_, [&](const auto& entry) { return !isWanted(entry.first); });
        if (!next) {
            quick_ = spentMs_ > 0 ? spentMs_ < quickJobsMs : quick_;
        } else if (!lane_.busy()) {
            lane_.submit(next->key, [this, work = next->work](Engine& engine, const Progress& progress) {
                return [this, store = work(engine, progress)] { store(*this); };
            });
        }
    }
    emit changed();
}

LiveUpdate WholeFrameResults::liveUpdate() const {
    const MeasuredVoxels measuredVoxels = measuredVoxelsOf(document_);
    const std::int64_t voxels = measuredVoxels.bounds().voxelCount();
    LiveUpdate update{.limits = limits_, .expectedMs = msPerVoxel_ * voxels, .mayEstimate = !beyondMemory()};
    if (update.mayEstimate || voxels <= byteLimit_ / 16) {
        update.measuredVoxels = measuredVoxels;
    }
    if (update.mayEstimate) {
        update.volumes = wantedVolumes();
    }
    return update;
}

void WholeFrameResults::followSlices() {
    const std::string& shown = preview_.pipelineKey();
    const auto passed = std::ranges::find(passed_, shown, &decltype(passed_)::value_type::first);
    const bool current = shown == document_.shown().key();
    if (paused_ || document_.stroking() || !failedKeys_.empty() || (!current && passed == passed_.end())) {
        return;
    }
    LiveUpdate update = current ? liveUpdate() : passed->second;
    passed_.erase(passed_.begin(), current ? passed_.end() : passed);
    std::string key = update.measuredVoxels ? update.measuredVoxels->key() : "";
    for (VolumeRequest& request : update.volumes) {
        key += request.key();
        if (request.pipeline.key() == shown &&
            request.part == DisplayVolume::Image) {  // They have followed the slices.
            request.styles = stylesOf(document_, Aspect::Result, request.pipeline.info(), request.channels);
        }
    }
    if (key == live_.key()) {
        return;
    }
    std::erase_if(update.volumes, [this](const VolumeRequest& request) {
        return volumes_.at(request.part) && volumes_.at(request.part)->key == request.key();
    });
    if (update.measuredVoxels && statistics_.contains(update.measuredVoxels->key())) {
        update.measuredVoxels.reset();
    }
    if (!update.measuredVoxels && update.volumes.empty()) {
        live_.cancel();
        return;
    }
    if (live_.waitedMs() > livePatienceMs) {
        live_.cancel();
    }
    live_.submit(key, [this, self = QPointer<QObject>(this), update](Engine& engine, const Progress& progress) {
        update.run(
            engine, progress,
            [&](const LiveUpdate::Figures& figures) { deliver(self, [this, figures] { accept(figures); }); },
            [&](DisplayVolume::Part part, const DisplayVolumePtr& volume) {
                deliver(self, [this, part, volume] { accept(part, volume); });
            });
        return [] {};
    });
}

void WholeFrameResults::accept(const LiveUpdate::Figures& figures) {
    const MeasuredVoxels measuredVoxels = measuredVoxelsOf(document_);
    if (!figures.estimate) {
        statistics_[figures.key] = figures.statistics;
    }
    msPerVoxel_ = figures.milliseconds / std::max<double>(1, measuredVoxels.bounds().voxelCount());
    if (statisticsFreshness() == Freshness::Stale || (figures.key == measuredVoxels.key() && !figures.estimate)) {
        figures_ = figures;
    }
    emit changed();
}

void WholeFrameResults::accept(DisplayVolume::Part part, const DisplayVolumePtr& volume) {
    const std::vector<VolumeRequest> wanted = wantedVolumes();
    const auto request = std::ranges::find(wanted, part, &VolumeRequest::part);
    DisplayVolumePtr& latest = volumes_.at(part);
    if (request != wanted.end() &&
        (!latest || latest->key != request->key() || (volume->key == latest->key && !volume->estimate))) {
        latest = volume;
        emit changed();
    }
}

/// For when nothing exact is going to replace them.
void WholeFrameResults::dropEstimates() {
    if (figures_ && figures_->estimate) {
        figures_.reset();
    }
    for (DisplayVolumePtr& volume : volumes_) {
        volume = volume && volume->estimate ? nullptr : volume;
    }
}

std::vector<VolumeRequest> WholeFrameResults::wantedVolumes() const {
    return limits_.still > 0 ? volumeRequestsOf(document_) : std::vector<VolumeRequest>();
}

bool WholeFrameResults::beyondMemory() const {
    const ImageSource& image = *document_.image();
    const std::int64_t voxels =
        std::max(image.info().region().voxelCount(), document_.shown().info().region().voxelCount());
    return voxels > (image.resident({}).empty() ? byteLimit_ / 8 : 2 * byteLimit_);
}

std::string WholeFrameResults::findingsKey(std::size_t index) const {
    const Pipeline input = document_.inputOf(index);
    return "findings " + MeasuredVoxels{input.result(), chosenFrame(input.info(), document_.view())}.key() +
           (document_.steps()[index].strokes() != nullptr ? document_.pipeline().upTo(index + 1).key()
                                                          : document_.steps()[index].text());
}

std::string WholeFrameResults::objectsKeyOf(const std::optional<ObjectMeasurement>& measurement) const {
    const Frame frame = measurement ? chosenFrame(measurement->info(), document_.view()) : Frame();
    return measurement ? measurement->key() + keyOf({frame.channel, frame.time, 0}) : "";
}

}  // namespace voxlens::gui
