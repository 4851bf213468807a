#include "compute/pipeline/engine.h"

#include <cmath>
#include <utility>

#include "compute/device/driver_cache.h"
#include "compute/device/stopwatch.h"
#include "compute/image/host_memory.h"
#include "compute/image/text.h"
#include "compute/ops/arguments.h"
#include "compute/ops/frame_statistics.h"
#include "compute/ops/object_table.h"
#include "compute/pipeline/evaluation.h"

namespace voxlens {
namespace {

void await(std::future<void>& transfer) {
    if (transfer.valid()) {
        transfer.get();
    }
}

void requireFrame(const ImageInfo& info, Frame frame) {
    if (frame.channel < 0 || frame.channel >= info.channels || frame.time < 0 || frame.time >= info.times) {
        throw Error("the result has no channel " + std::to_string(frame.channel) + " at time " +
                    std::to_string(frame.time));
    }
}

/// What one of an operation's functions says of a frame of its input; nothing if it has no such function.
template <class Answer>
Answer askOperation(Engine& engine, const std::function<Answer(const Request&, const Arguments&)>& ask,
                    const Pipeline& input, const Step& step, Frame frame, const Progress& progress) {
    const Node asker{.signature = Signature("asker"), .info = input.info(), .inputs = {{input.result()}}};
    Answer answer;
    engine.inspect(
        [&](Upstream& upstream, const Progress& part) {
            const Request request{upstream, upstream.device(), asker, frame, asker.info.region(), part, {}};
            answer = ask ? ask(request, input.argumentsOf(step)) : Answer();
        },
        progress);
    return answer;
}

/// Gives a device a pace until this goes. Work that interrupts other work has its own.
class PaceScope {
public:
    PaceScope(Device& device, Pace pace) : device_(device), earlier_(std::move(pace)) { device_.swapPace(earlier_); }
    ~PaceScope() { device_.swapPace(earlier_); }
    PaceScope(const PaceScope&) = delete;
    PaceScope& operator=(const PaceScope&) = delete;

private:
    Device& device_;
    Pace earlier_;
};

}  // namespace

class Engine::ComputedImage final : public ImageSource {
public:
    ComputedImage(Engine& engine, NodePtr result)
        : ImageSource(result->info), engine_(engine), result_(std::move(result)) {}

    Volume read(Frame frame, const Region& region, const Progress& progress) const override {
        return engine_.compute(*result_, {frame, region}, progress, std::exchange(expected_, std::nullopt));
    }

    void expect(const Block& block) const override { expected_ = block; }

private:
    Engine& engine_;
    NodePtr result_;
    mutable std::optional<Block> expected_;
};

EngineOptions optionsOfProcess(EngineOptions options, const DeviceInfo& chosen, std::vector<DeviceInfo> devices,
                               int rank, int count) {
    const bool anyGpu = chosen.gpu && !parseNumber(options.device);
    std::erase_if(devices, [&](const DeviceInfo& device) {
        return anyGpu ? !device.gpu || device.platform != chosen.platform : device.index != chosen.index;
    });
    const DeviceInfo& own = devices[rank % devices.size()];
    options.device = std::to_string(own.index);
    if (const std::int64_t sharers = divideUp(count, std::ssize(devices)); sharers > 1 && options.memoryBytes == 0) {
        options.memoryBytes =
            (own.sharesHostMemory ? std::min(own.memoryBytes, usableHostBytes()) : own.memoryBytes) / 2 / sharers;
    }
    return options;
}

Engine::Engine(const EngineOptions& options) : Engine(options, {}) {}

Engine::Engine(const EngineOptions& options, const DeviceOverrides& overrides)
    : options_(options),
      evaluator_(std::make_shared<Evaluator>(chooseDevice(options.device, options.notify), overrides,
                                             options.memoryBytes, options.notify)) {}

Engine::~Engine() = default;

void Engine::withRemedies(const Progress& progress, const Work& work) {
    using enum DeviceError::Kind;
    double farthest = 0;  // Branches of a pipeline, and second tries, report the same stretch twice.
    const Progress forwards([&](double fraction) { progress.report(farthest = std::max(farthest, fraction)); });
    if (requestsUntilRetry_ > 0 && --requestsUntilRetry_ == 0) {
        evaluator_->restoreBudget();
        if (standby_) {
            standby_->restoreBudget();
        }
    }
    std::shared_ptr<Evaluator> standby;
    for (int losses = 0, shortages = 0;;) {
        // Held here, because more urgent work that runs during a progress report may replace it.
        const std::shared_ptr<Evaluator> tried = standby ? standby : evaluator_;
        try {
            const PaceScope pace(tried->device(), {interruptible_, [&] { forwards.report(0); }});
            work(*tried, forwards);
            retryInterval_ = requestsUntilRetry_ > 0 ? retryInterval_ : 0;
            return;
        } catch (const DeviceError& error) {
            const bool lost = error.kind() != OutOfMemory && error.kind() != Unable && !tried->device().responds();
            const bool mayBeShort =
                !lost && (error.kind() == OutOfMemory || (error.kind() == OutOfResources && shortages < 2));
            // A CPU does not fail, but its driver does on a damaged program.
            const bool damaged =
                !tried->device().info().gpu && !tried->device().gpuSchedule() && error.kind() == Failed;
            if (damaged) {
                DriverCache::discard();
            }
            if ((!standby && tried != evaluator_) || ((lost || damaged) && !standby && replaceDevice(++losses)) ||
                (mayBeShort && shrinkTiles(*tried, ++shortages == 1))) {
                continue;
            }
            if (!standby && !lost && error.kind() != OutOfMemory) {
                standby = standbyAfter(error);
                tried->restoreBudget();  // Memory was not the cause.
            }
            if (!standby || standby == tried) {
                throw;
            }
        }
    }
}

bool Engine::shrinkTiles(Evaluator& evaluator, bool firstTime) {
    retryInterval_ = firstTime ? std::clamp(2 * retryInterval_, 1, 64) : retryInterval_;
    requestsUntilRetry_ = std::max(retryInterval_, 1);
    const bool shrunk = evaluator.shrink();
    if (shrunk && firstTime && retryInterval_ == 1) {
        options_.notify(evaluator.device().info().name + " ran out of memory; the work goes on in smaller tiles");
    }
    return shrunk;
}

std::shared_ptr<Evaluator> Engine::standbyAfter(const DeviceError& error) {
    const Device& usual = evaluator_->device();
    try {
        const DeviceInfo cpu = standby_ ? standby_->device().info() : chooseDevice("cpu");
        if (!cpu.fp64 || (cpu.index == usual.info().index && usual.hasFp64() && !usual.gpuSchedule())) {
            return nullptr;
        }
        standby_ = standby_
                       ? standby_
                       : std::make_shared<Evaluator>(cpu, DeviceOverrides{}, options_.memoryBytes, options_.notify);
    } catch (const Error&) {
        return nullptr;
    }
    if (causesTold_.insert(error.cause()).second) {
        options_.notify(usual.info().name + ": " + error.cause() + "; such work goes to " +
                        standby_->device().info().name);
    }
    return standby_;
}

bool Engine::replaceDevice(int losses) {
    const DeviceInfo lost = device();

    const auto moveTo = [&](const std::string& choice, const std::string& remedy) {
        try {
            evaluator_ = std::make_shared<Evaluator>(chooseDevice(choice), DeviceOverrides{}, options_.memoryBytes,
                                                     options_.notify);
        } catch (const Error&) {
            return false;
        }
        options_.notify(lost.name + " stopped working; " + remedy);
        return true;
    };
    return (losses == 1 && moveTo(std::to_string(lost.index), "it was set up again")) ||
           (lost.gpu && moveTo("cpu", "the work goes on with the CPU"));
}

const DeviceInfo& Engine::device() const {
    return evaluator_->device().info();
}

Volume Engine::compute(const Pipeline& pipeline, Frame frame, const Region& region, const Progress& progress,
                       const std::optional<Block>& sequel) {
    return compute(*pipeline.result(), {frame, region}, progress, sequel);
}

Volume Engine::compute(const Node& result, const Block& block, const Progress& progress,
                       const std::optional<Block>& sequel) {
    const Frame frame = block.frame;
    const Region& region = block.region;
    requireFrame(result.info, frame);
    if (region.empty() || !result.info.region().contains(region)) {
        throw Error("the region does not lie within the image, which is " + formatSize(result.info.size));
    }
    if (result.source) {
        return result.source->read(frame, region, progress);
    }
    Volume voxels;
    withRemedies(progress, [&](Evaluator& on, const Progress& forwards) {
        const Plan plan(result, on.limits());
        if (region != result.info.region() && !sequel) {
            for (const Plan::Entry& entry : plan.entries()) {
                on.device().prepareMoves(entry.node->info.type);
            }
        }
        std::future<void> lastTile;
        on.forEachTile(plan, block, sequel, forwards, [&](const DeviceVolume& tile, const Progress& part) {
            if (tile.region == region) {
                voxels = on.device().download(tile);
            } else {
                voxels = voxels.empty() ? Volume(tile.type, region.size) : voxels;
                await(lastTile);
                lastTile = on.device().startDownload(tile, voxels, tile.region.relativeTo(region.start).start);
            }
            part.report(1);
        });
        await(lastTile);
    });
    return voxels;
}

Statistics Engine::statistics(const Pipeline& pipeline, Frame frame, const Selection& selection,
                              const Progress& progress) {
    return statistics(pipeline.result(), frame, selection, progress);
}

Statistics Engine::statistics(const NodePtr& result, Frame frame, const Selection& selection,
                              const Progress& progress) {
    requireFrame(result->info, frame);
    Statistics found;
    inspect([&](Upstream& upstream,
                const Progress& part) { found = statisticsOfFrame(upstream, result, frame, selection, part); },
            progress);
    return found;
}

void Engine::keep(const Node& result, Frame frame, const Progress& progress) {
    requireFrame(result.info, frame);
    withRemedies(progress, [&](Evaluator& on, const Progress& forwards) {
        on.forEachTile(result, frame, result.info.region(), forwards, [](const DeviceVolume&, const Progress&) {});
    });
}

Engine::Fleeting::~Fleeting() {
    engine_.evaluator_->cache().forgetSince(start_);
    if (engine_.standby_) {
        engine_.standby_->cache().forgetSince(start_);
    }
}

ValueRange Engine::range(const NodePtr& result, Frame frame, const Progress& progress) {
    requireFrame(result->info, frame);
    ValueRange found;
    inspect([&](Upstream& upstream, const Progress& part) { found = rangeOfFrame(upstream, result, frame, {}, part); },
            progress);
    return found;
}

Table Engine::objects(const Pipeline& pipeline, Frame frame, const NodePtr& intensity, const Progress& progress,
                      const Selection& selection) {
    Table all;
    objectsInPieces(pipeline, frame, {.intensity = intensity, .selection = selection},
                    std::bind_front(&Table::append, &all), progress);
    return all;
}

void Engine::objectsInPieces(const Pipeline& pipeline, Frame frame, const ObjectQuery& query, const TableSink& take,
                             const Progress& progress) {
    requireFrame(pipeline.info(), frame);
    measureObjects(std::bind_front(&Engine::inspect, this), objectsOf(pipeline.result()), frame, query, take, progress);
}

std::int64_t Engine::objectCount(const Pipeline& pipeline, Frame frame, const Selection& selection,
                                 const Progress& progress) {
    if (pipeline.info().content == Content::Mask && !selection.region && !selection.mask) {
        return std::llround(
            range(objectsOf(pipeline.result()), frame, progress).high);  // They are numbered without gaps.
    }
    std::int64_t count = 0;
    objectsInPieces(
        pipeline, frame, {.selection = selection},
        [&](const Table& piece) { count += static_cast<std::int64_t>(piece.rowCount()); }, progress);
    return count;
}

Findings Engine::findings(const Pipeline& input, const Step& step, Frame frame, const Progress& progress) {
    requireFrame(input.info(), frame);
    Findings found = askOperation(*this, step.operation().find, input, step, frame, progress);
    std::erase_if(found, [](const auto& finding) { return !std::isfinite(finding.second); });
    return found;
}

Step Engine::learned(const Pipeline& input, Step step, const Progress& progress) {
    step.setEach(askOperation(*this, step.operation().learn, input, step, {}, progress));
    return step;
}

void Engine::inspect(const std::function<void(Upstream&, const Progress&)>& work, const Progress& progress) {
    withRemedies(progress, [&](Evaluator& on, const Progress& forwards) {
        Evaluation upstream(on);
        work(upstream, forwards);
    });
}

ImagePtr Engine::imageOf(const Pipeline& pipeline) {
    return imageOf(pipeline.result());
}

ImagePtr Engine::imageOf(const NodePtr& result) {
    return result->source ? result->source : std::make_shared<ComputedImage>(*this, result);
}

Timings Engine::measure(const Pipeline& pipeline, Frame frame) {
    const Region region = pipeline.info().region();
    const auto hostToHost = [&] { compute(pipeline, frame, region); };
    const auto onDevice = [&] {
        evaluator_->forEachTile(*pipeline.result(), frame, region, {}, [](const DeviceVolume&, const Progress&) {});
        evaluator_->device().finish();
    };
    const auto forgetResults = [&, input = pipeline.upTo(0).key()] { evaluator_->keepOnly(input); };
    Timings timings;
    evaluator_->keepOnly();
    timings.firstMs = millisecondsOf(hostToHost);
    while (evaluator_->device().awaitPrograms()) {
        forgetResults();
        onDevice();
    }
    timings.residentMs = medianMilliseconds(onDevice, forgetResults);
    timings.withTransfersMs = medianMilliseconds(hostToHost, [&] { evaluator_->keepOnly(); });
    return timings;
}

}  // namespace voxlens
