#include "compute/pipeline/engine.h"

#include "compute/ops/frame_survey.h"
#include "compute/pipeline/evaluator.h"
#include "compute/pipeline/stopwatch.h"

namespace voxlens {
namespace {

class ComputedImage final : public ImageSource {
public:
    ComputedImage(Engine& engine, Pipeline pipeline)
        : ImageSource(pipeline.info()), engine_(engine), pipeline_(std::move(pipeline)) {}

    Volume read(Frame frame, const Region& region, const Progress& progress) const override {
        return engine_.compute(pipeline_, frame, region, progress);
    }

private:
    Engine& engine_;
    Pipeline pipeline_;
};

/// Does `work` again with smaller tiles for as long as the device runs out of memory.
template <class Work>
auto retryingSmaller(Evaluator& evaluator, const Progress& progress, Work work) {
    double farthest = 0;  // Branches of a pipeline report the same stretch twice.
    const Progress forwards([&](double fraction) { progress.report(farthest = std::max(farthest, fraction)); });
    for (;;) {
        try {
            return work(forwards);
        } catch (const DeviceError& error) {
            if (!error.outOfMemory() || !evaluator.shrink()) {
                throw;
            }
        }
    }
}

void requireFrame(const ImageInfo& info, Frame frame) {
    if (frame.channel < 0 || frame.channel >= info.channels || frame.time < 0 || frame.time >= info.times) {
        throw Error("the result has no channel " + std::to_string(frame.channel) + " at time " +
                    std::to_string(frame.time));
    }
}

}  // namespace

Engine::Engine(const EngineOptions& options) : Engine(options, {}) {}

Engine::Engine(const EngineOptions& options, const DeviceOverrides& overrides)
    : evaluator_(std::make_unique<Evaluator>(chooseDevice(options.device), overrides, options.memoryBytes)) {}

Engine::~Engine() = default;

const DeviceInfo& Engine::device() const {
    return evaluator_->device().info();
}

Volume Engine::compute(const Pipeline& pipeline, Frame frame, const Region& region, const Progress& progress) {
    const Node& result = *pipeline.result();
    requireFrame(result.info, frame);
    if (region.empty() || !result.info.region().contains(region)) {
        throw Error("the region does not lie within the image, which is " + formatSize(result.info.size));
    }
    if (result.source) {
        return result.source->read(frame, region, progress);
    }
    return retryingSmaller(*evaluator_, progress, [&](const Progress& forwards) {
        Volume voxels;
        evaluator_->forEachTile(result, frame, region, forwards, [&](const DeviceVolume& tile, const Progress& part) {
            Volume piece = evaluator_->device().download(tile);
            if (tile.region == region) {
                voxels = std::move(piece);
            } else {
                voxels = voxels.empty() ? Volume(piece.type(), region.size) : voxels;
                voxels.paste(piece, tile.region.relativeTo(region.start).start);
            }
            part.report(1);
        });
        return voxels;
    });
}

Statistics Engine::statistics(const Pipeline& pipeline, Frame frame, const Selection& selection,
                              const Progress& progress) {
    requireFrame(pipeline.info(), frame);
    return retryingSmaller(*evaluator_, progress, [&](const Progress& forwards) {
        return statisticsOfFrame(*evaluator_, *pipeline.result(), frame, selection, forwards);
    });
}

ObjectTable Engine::objects(const Pipeline& pipeline, Frame frame, const std::optional<Pipeline>& intensity,
                            const Progress& progress) {
    requireFrame(pipeline.info(), frame);
    const ImagePtr labels = imageOf(pipeline.info().content == Content::Mask ? pipeline.then(Step("label")) : pipeline);
    return measureObjects(*labels, frame, intensity ? imageOf(*intensity).get() : nullptr, progress);
}

ImagePtr Engine::imageOf(const Pipeline& pipeline) {
    return pipeline.result()->source ? pipeline.result()->source : std::make_shared<ComputedImage>(*this, pipeline);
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
