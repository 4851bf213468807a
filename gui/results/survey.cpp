#include "gui/results/survey.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "gui/document/layers.h"
#include "gui/results/sampling.h"

namespace voxlens::gui {
namespace {

constexpr int restMs = 200;
constexpr double quickSurveyMs = 40;

std::string frameKey(const Pipeline& pipeline, Frame frame) {
    return pipeline.key() + keyOf({frame.channel, frame.time, 0});
}

bool takesIntensity(const Step& step) {
    return std::ranges::any_of(step.operation().parameters, [](const Parameter& parameter) {
        return parameter.scale == Parameter::Scale::Intensity;
    });
}

/// The stage whose intensities the 3D view shows, and which of its channels.
std::pair<Pipeline, std::vector<int>> renderedIntensities(const Document& document) {
    const Pipeline& pipeline = document.showsOverlay() ? document.before() : document.shown();
    const ImageInfo& info = pipeline.info();
    std::vector<int> channels = shownChannels(info, document.view());
    std::erase_if(channels, [&](int channel) { return info.isAlpha(channel); });
    if (document.showsOverlay() || channels.empty()) {
        channels = {chosenFrame(info, document.view()).channel};
    }
    channels.resize(std::min(channels.size(), DisplayVolume::channelLimit));
    return {pipeline, channels};
}

}  // namespace

Survey::Survey(Document& document, Preview& preview, Worker& worker, std::int64_t byteLimit)
    : document_(document),
      preview_(preview),
      byteLimit_(byteLimit),
      line_(worker, Worker::Lane::Settle),
      probe_(worker, Worker::Lane::Probe) {
    resting_.setSingleShot(true);
    connect(&resting_, &QTimer::timeout, this, &Survey::advance);
    connect(&document, &Document::pipelineChanged, this, &Survey::restart);
    connect(&document, &Document::viewChanged, this, &Survey::advance);
    connect(&document, &Document::roiChanged, this, &Survey::advance);
    connect(&preview.line(), &JobLine::delivered, this, &Survey::advance);
    connect(&preview.line(), &JobLine::failed, this, &Survey::advance);
    connect(&line_, &JobLine::delivered, this, [this](double milliseconds) { spentMs_ += milliseconds; });
    for (JobLine* line : {&line_, &probe_}) {
        connect(line, &JobLine::delivered, this, &Survey::advance);
        connect(line, &JobLine::failed, this, [this, line](const QString& message) {
            failedKeys_.insert(line->key());
            emit failed(message);
            advance();
        });
    }
    resting_.start(0);
}

const Statistics* Survey::wholeStatistics(const Pipeline& pipeline, Frame frame) const {
    const auto found = wholeStatistics_.find(frameKey(pipeline, frame));
    return found == wholeStatistics_.end() ? nullptr : &found->second;
}

const Findings* Survey::findings(std::size_t index) const {
    const auto found = findings_.find(findingsKey(index));
    return found == findings_.end() ? nullptr : &found->second;
}

void Survey::setVolumeLimit(std::int64_t voxels) {
    if (std::exchange(volumeLimit_, voxels) != voxels) {
        advance();
    }
}

void Survey::setObjectsWanted(bool wanted) {
    if (std::exchange(objectsWanted_, wanted) != wanted) {
        advance();
    }
}

void Survey::setPaused(bool paused) {
    paused_ = paused;
    restart();
}

void Survey::restart() {
    line_.cancel();
    probe_.cancel();
    failedKeys_.clear();
    spentMs_ = 0;
    resting_.start(quick_ ? 0 : restMs);
    emit changed();
}

void Survey::advance() {
    const std::vector<Chore> wanted = chores();
    const auto isWanted = [&](const std::string& key) { return std::ranges::count(wanted, key, &Chore::key) > 0; };
    const std::string volumeKey = wantedVolumeKey();
    const bool volumeWaits =
        samplesFirst() && volumeKey != volumeKey_ && volumeKey != line_.key() && !failedKeys_.contains(volumeKey);
    if (line_.busy() && (!isWanted(line_.key()) || volumeWaits)) {
        line_.cancel();
    }
    if (!paused_ && !resting_.isActive() && !preview_.line().busy()) {
        std::erase_if(wholeStatistics_, [&](const auto& entry) { return !isWanted(entry.first); });
        std::erase_if(findings_, [&](const auto& entry) { return !isWanted(entry.first); });
        measureSelection();
        if (const auto chore = nextChore(); !chore) {
            quick_ = spentMs_ > 0 ? spentMs_ < quickSurveyMs : quick_;
        } else if (!line_.busy()) {
            line_.submit(chore->key, [this, work = chore->work](Engine& engine, const Progress& progress) {
                return [this, store = work(engine, progress)] { store(*this); };
            });
        }
    }
    emit changed();
}

std::optional<Survey::Chore> Survey::nextChore() const {
    for (const Chore& chore : chores()) {
        if (chore.key != volumeKey_ && chore.key != objectsKey_ && !wholeStatistics_.contains(chore.key) &&
            !findings_.contains(chore.key) && !failedKeys_.contains(chore.key)) {
            return chore;
        }
    }
    return std::nullopt;
}

std::vector<Survey::Chore> Survey::chores() const {
    std::vector<Chore> all;
    const auto addStatistics = [&](const Pipeline& pipeline) {
        all.push_back(statisticsChore(pipeline, chosenFrame(pipeline.info(), document_.view())));
    };
    for (std::size_t index = 0; index < document_.steps().size() && index <= document_.pipeline().lastStage();
         ++index) {
        if (takesIntensity(document_.steps()[index])) {
            addStatistics(document_.inputOf(index));
        }
        if (const Step& step = document_.steps()[index]; step.enabled && step.operation().find) {
            all.push_back(findingsChore(index));
        }
    }
    addStatistics(document_.shown());
    if (const auto& measurement = document_.measurement(); measurement && objectsWanted_) {
        all.push_back(objectsChore(*measurement));
    }
    if (!wantedVolumeKey().empty()) {
        all.insert(samplesFirst() ? all.begin() : all.end(), volumeChore());
    }
    addStatistics(document_.before());
    return all;
}

/// The 3D view samples an image that is too large for memory, which is far quicker than measuring it.
bool Survey::samplesFirst() const {
    return !wantedVolumeKey().empty() && document_.shown().info().region().voxelCount() > byteLimit_;
}

Survey::Chore Survey::statisticsChore(const Pipeline& pipeline, Frame frame) const {
    const std::string key = frameKey(pipeline, frame);
    return {key, [key, pipeline, frame](Engine& engine, const Progress& progress) {
                return [key, statistics = engine.statistics(pipeline, frame, {}, progress)](Survey& survey) {
                    survey.wholeStatistics_[key] = statistics;
                };
            }};
}

std::string Survey::findingsKey(std::size_t index) const {
    const Pipeline input = document_.inputOf(index);
    return "findings " + frameKey(input, chosenFrame(input.info(), document_.view())) + document_.steps()[index].text();
}

Survey::Chore Survey::findingsChore(std::size_t index) const {
    const std::string key = findingsKey(index);
    const Pipeline input = document_.inputOf(index);
    return {key, [key, input, step = document_.steps()[index], frame = chosenFrame(input.info(), document_.view())](
                     Engine& engine, const Progress& progress) {
                return [key, found = engine.findings(input, step, frame, progress)](Survey& survey) {
                    survey.findings_[key] = found;
                };
            }};
}

std::string Survey::wantedVolumeKey() const {
    const Pipeline& shown = document_.shown();
    if (volumeLimit_ == 0 || !isVolume(shown.info())) {
        return {};
    }
    const auto [pipeline, channels] = renderedIntensities(document_);
    const Frame frame = chosenFrame(shown.info(), document_.view());
    return frameKey(shown, {document_.showsOverlay() ? frame.channel : 0, frame.time}) + pipeline.key() +
           keyOf({channels.front(), std::ssize(channels), volumeLimit_});
}

Survey::Chore Survey::volumeChore() const {
    const std::string key = wantedVolumeKey();
    return {key, [key, intensities = renderedIntensities(document_), shown = document_.shown(), view = document_.view(),
                  voxelLimit = volumeLimit_, byteLimit = byteLimit_](Engine& engine, const Progress& progress) {
                const auto& [pipeline, channels] = intensities;
                auto volume = std::make_shared<DisplayVolume>();
                volume->info = pipeline.info();
                volume->channels = channels;
                volume->stride = strideWithin(volume->info, voxelLimit / std::ssize(channels));
                const bool fromLevels =
                    pipeline.unchangedInput() && !pipeline.unchangedInput()->reducedLevels().empty();
                for (std::int64_t& stride : volume->stride) {
                    stride = fromLevels ? static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>(stride)) : stride;
                }
                const auto sample = [&](const Pipeline& from, Frame frame) {
                    return Sampler{engine, from, frame, byteLimit, true}.sample(from.info().region(), volume->stride,
                                                                                progress);
                };
                std::vector<Volume> values;
                for (const int channel : channels) {
                    values.push_back(sample(pipeline, {channel, chosenFrame(pipeline.info(), view).time}));
                    progress.report(1);
                }
                volume->encode(values);
                if (shown.info().content != Content::Intensity) {
                    volume->overlay(sample(shown, chosenFrame(shown.info(), view)));
                }
                return [key, volume](Survey& survey) {
                    survey.volume_ = volume;
                    survey.volumeKey_ = key;
                };
            }};
}

std::string Survey::wantedObjectsKey() const {
    const Frame frame = chosenFrame(document_.shown().info(), document_.view());
    const std::optional<ObjectMeasurement>& measurement = document_.measurement();
    return measurement ? measurement->key() + keyOf({frame.channel, frame.time, 0}) : "";
}

Survey::Chore Survey::objectsChore(const ObjectMeasurement& measurement) const {
    const std::string key = wantedObjectsKey();
    return {key, [key, measurement, frame = chosenFrame(document_.shown().info(), document_.view())](
                     Engine& engine, const Progress& progress) {
                return [key, objects = std::make_shared<Table>(measurement.ofFrame(engine, frame, progress))](
                           Survey& survey) {
                    survey.objects_ = objects;
                    survey.objectsKey_ = key;
                };
            }};
}

std::string Survey::selectionKey() const {
    const Selection selection = document_.selection();
    std::string key = frameKey(document_.shown(), chosenFrame(document_.shown().info(), document_.view()));
    if (selection.region) {
        key += keyOf(selection.region->start) + keyOf(selection.region->size) + (selection.ellipsoid ? "round" : "box");
    }
    return selection.mask ? key + " mask " + document_.maskKey() : key;
}

void Survey::measureSelection() {
    const std::string key = selectionKey();
    const Selection selection = document_.selection();
    if (const auto whole = wholeStatistics_.find(key); whole != wholeStatistics_.end()) {
        probe_.cancel();
        statistics_ = whole->second;
        statisticsKey_ = key;
    }
    // A running job finishes, so that the figures keep coming while the region is dragged.
    if (key == statisticsKey_ || probe_.busy() || failedKeys_.contains(key) || !(selection.region || selection.mask)) {
        return;
    }
    const Pipeline& shown = document_.shown();
    probe_.submit(key, [this, key, shown, selection, frame = chosenFrame(shown.info(), document_.view())](
                           Engine& engine, const Progress& progress) {
        return [this, key, statistics = engine.statistics(shown, frame, selection, progress)] {
            statistics_ = statistics;
            statisticsKey_ = key;
        };
    });
}

}  // namespace voxlens::gui
