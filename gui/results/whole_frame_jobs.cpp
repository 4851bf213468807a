// What WholeFrameResults computes once the sliders rest, and in which order.

#include <algorithm>

#include "compute/pipeline/rehearsal.h"
#include "gui/document/aspects.h"
#include "gui/results/net_time.h"
#include "gui/results/whole_frame_results.h"

namespace voxlens::gui {
namespace {

bool takesIntensity(const Step& step) {
    return std::ranges::any_of(step.operation().parameters, [](const Parameter& parameter) {
        return parameter.scale == Parameter::Scale::Intensity || parameter.scale == Parameter::Scale::Contrast;
    });
}

}  // namespace

std::optional<WholeFrameResults::Job> WholeFrameResults::nextAmong(const std::vector<Job>& wanted) const {
    for (const Job& job : wanted) {
        if (!job.done && !failedKeys_.contains(job.key)) {
            return job;
        }
    }
    return std::nullopt;
}

std::vector<WholeFrameResults::Job> WholeFrameResults::wantedJobs() const {
    std::vector<Job> all;
    const auto addStatistics = [&](const Pipeline& pipeline) {
        all.push_back(statisticsJob({pipeline.result(), chosenFrame(pipeline.info(), document_.view())}));
    };
    const auto addVolumes = [&] {
        for (const VolumeRequest& request : wantedVolumes()) {
            all.push_back(volumeJob(request));
        }
    };
    const std::size_t planned = std::min(document_.steps().size(), document_.pipeline().lastStage() + 1);
    const auto addWhatCardsShow = [&] {
        for (std::size_t index = 0; index < planned; ++index) {
            const Step& step = document_.steps()[index];
            if (takesIntensity(step)) {
                addStatistics(document_.inputOf(index));
            }
            if (step.enabled && step.operation().find && index < document_.pipeline().lastStage()) {
                all.push_back(findingsJob(index));
            }
        }
    };
    if (courseWanted_) {  // First, as it outlasts each time point of a playing series.
        all.push_back(courseJob());
    }
    if (!beyondMemory()) {
        addWhatCardsShow();
    }
    // A compiler can hold up the slices, so it is not started under a hand that may move again.
    const bool handsOff = !document_.inGesture();
    for (std::size_t index = 0; handsOff && index < std::min(planned, document_.stage()); ++index) {
        const Step& step = document_.steps()[index];
        const Pipeline input = document_.inputOf(index);
        if (step.enabled) {
            all.push_back(rehearsalJob(
                rehearsalKey(step, input.info()),
                [=, frame = chosenFrame(input.info(), document_.view())](Engine& engine, const Progress& progress) {
                    rehearse(engine, step, input, frame, progress);
                }));
        }
    }
    if (beyondMemory()) {  // Sampling it is far quicker than measuring it.
        addVolumes();
        addWhatCardsShow();
    }
    all.push_back(statisticsJob(measuredVoxelsOf(document_)));
    if (!document_.showsOverlay()) {
        addStatistics(document_.shown());
    }
    const std::optional<ObjectMeasurement>& measurement = document_.measurement();
    if (document_.tabulated() && (!objectsWanted_.empty() || !document_.wantedColours().empty())) {
        all.push_back(objectsJob(*document_.tabulated(), false));
    }
    if (analysisWanted_ && handsOff) {
        all.push_back(analysisJob(*analysisWanted_));
    }
    if (!mayMoveAgain()) {
        addVolumes();
    }
    addStatistics(document_.before());
    if (measurement && handsOff && !beyondMemory()) {
        all.push_back(objectsJob(*measurement, true));
    }
    if (handsOff) {
        all.push_back(rehearsalJob("display", rehearseDisplay));
    }
    return all;
}

WholeFrameResults::Job WholeFrameResults::statisticsJob(const MeasuredVoxels& measuredVoxels) const {
    const std::string key = measuredVoxels.key();
    return {key, statistics_.contains(key), [key, measuredVoxels](Engine& engine, const Progress& progress) {
                LiveUpdate::Figures figures{key, {}};
                const auto measure = [&](const Progress& timed) {
                    figures.statistics =
                        engine.statistics(measuredVoxels.image, measuredVoxels.frame, measuredVoxels.selection, timed);
                };
                figures.milliseconds = netTimeOf(measure, progress).value_or(0);
                return [figures](WholeFrameResults& wholeFrame) {
                    wholeFrame.statistics_[figures.key] = figures.statistics;
                    if (figures.key == measuredVoxelsOf(wholeFrame.document_).key()) {
                        wholeFrame.accept(figures);
                    }
                };
            }};
}

WholeFrameResults::Job WholeFrameResults::findingsJob(std::size_t index) const {
    const std::string key = findingsKey(index);
    const Pipeline input = document_.inputOf(index);
    return {key, findings_.contains(key),
            [key, input, step = document_.recipe().renumbered().steps()[index],
             frame = chosenFrame(input.info(), document_.view())](Engine& engine, const Progress& progress) {
                return [key, found = engine.findings(input, step, frame, progress)](WholeFrameResults& wholeFrame) {
                    wholeFrame.findings_[key] = found;
                };
            }};
}

WholeFrameResults::Job WholeFrameResults::courseJob() const {
    const TimeCourse wanted = TimeCourse::wantedBy(document_);
    return {wanted.key(), course_ && course_->key() == wanted.key(),
            [wanted](Engine& engine, const Progress& progress) {
                TimeCourse course = wanted;
                course.find(engine, progress);
                return [course](WholeFrameResults& wholeFrame) { wholeFrame.course_ = course; };
            }};
}

WholeFrameResults::Job WholeFrameResults::analysisJob(const Tabulation& wanted) const {
    const std::string key = analysisKey();
    return {
        key, analysis_.first == key,
        [=, frame = chosenFrame(wanted.subject().info(), document_.view())](Engine& engine, const Progress& progress) {
            return [key, table = std::make_shared<const Table>(wanted.ofFrame(engine, frame, progress))](
                       WholeFrameResults& wholeFrame) {
                wholeFrame.analysis_ = {key, table};
            };
        }};
}

WholeFrameResults::Job WholeFrameResults::volumeJob(const VolumeRequest& request) const {
    const DisplayVolumePtr& latest = volumes_.at(request.part);
    const std::string key = request.key();
    return {
        key, latest && latest->key == key && !latest->estimate,
        [request, limits = limits_, byteLimit = byteLimit_](Engine& engine, const Progress& progress) {
            const auto volume = std::make_shared<DisplayVolume>(request.fulfil(engine, limits, byteLimit, progress));
            return [part = request.part, volume](WholeFrameResults& wholeFrame) { wholeFrame.accept(part, volume); };
        }};
}

WholeFrameResults::Job WholeFrameResults::objectsJob(const ObjectMeasurement& measurement, bool onlyCounts) const {
    const std::string key = objectsKeyOf(measurement);
    const Frame frame = chosenFrame(measurement.info(), document_.view());
    if (onlyCounts) {
        return {"count " + key, counted_.first == key, [=](Engine& engine, const Progress& progress) {
                    return [key, count = measurement.countIn(engine, frame, progress)](WholeFrameResults& wholeFrame) {
                        wholeFrame.counted_ = {key, count};
                    };
                }};
    }
    return {key, objectsKey_ == key, [=](Engine& engine, const Progress& progress) {
                return [key, objects = std::make_shared<Table>(measurement.ofFrame(engine, frame, progress))](
                           WholeFrameResults& wholeFrame) {
                    wholeFrame.objects_ = objects;
                    wholeFrame.objectsKey_ = key;
                    if (key == wholeFrame.objectsKeyOf(wholeFrame.document_.measurement())) {
                        wholeFrame.counted_ = {key, objects->rowCount()};
                    }
                };
            }};
}

WholeFrameResults::Job WholeFrameResults::rehearsalJob(
    const std::string& key, const std::function<void(Engine&, const Progress&)>& work) const {
    return {key, rehearsed_.contains(key), [key, work](Engine& engine, const Progress& progress) {
                try {
                    work(engine, progress);
                } catch (const Error&) {  // Nobody has asked for these values; whoever does will hear what is wrong.
                }
                return [key](WholeFrameResults& wholeFrame) { wholeFrame.rehearsed_.insert(key); };
            }};
}

}  // namespace voxlens::gui
