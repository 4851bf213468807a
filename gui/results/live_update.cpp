#include "gui/results/live_update.h"

#include <algorithm>
#include <cmath>

#include "compute/image/error.h"
#include "compute/ops/display.h"
#include "compute/ops/selection.h"
#include "gui/results/net_time.h"

namespace voxlens::gui {
namespace {

constexpr double exactBudgetMs = 60;
constexpr double sampledStatisticsBudgetMs = 12;
constexpr double sampledVolumeBudgetMs = 45;

/// The axis across the layers that estimates sample: z, or y in a 2D image.
int layerAxisOf(const Region& region) {
    return region.size[2] > 1 ? 2 : 1;
}

NodePtr layersOf(const NodePtr& image, const Lattice& lattice, int axis) {
    return gatheredNode(image, lattice, Region::whole(lattice.size).slab(axis, 0).size, true);
}

/// About `layers` layers of `region`, each in the middle of its share, with no more voxels than a histogram needs.
Lattice sampleOf(const Region& region, std::int64_t layers) {
    constexpr double voxels = 200'000;
    const int axis = layerAxisOf(region);
    const std::int64_t apart = divideUp(region.size[axis], layers);
    const double surplus = static_cast<double>(region.voxelCount()) / static_cast<double>(apart) / voxels;
    // Odd, so as not to fall in step with a pattern of the detector.
    const std::int64_t within = std::llround(std::pow(surplus, 1.0 / axis)) | 1;
    Index3 stride{within, within, 1};
    stride[axis] = apart;
    return Lattice::over(region.slab(axis, region.start[axis] + apart / 2, region.size[axis] - apart / 2), stride);
}

Statistics sampledStatistics(Engine& engine, const MeasuredVoxels& measuredVoxels, std::int64_t layers,
                             const Progress& progress) {
    const Region bounds = measuredVoxels.bounds();
    const Lattice lattice = sampleOf(bounds, layers);
    const NodePtr selected = selectedVoxels(measuredVoxels.selection, measuredVoxels.image->info, measuredVoxels.frame);
    const int axis = layerAxisOf(bounds);
    Statistics found = engine.statistics(layersOf(measuredVoxels.image, lattice, axis), measuredVoxels.frame,
                                         {.mask = selected ? layersOf(selected, lattice, axis) : nullptr}, progress);
    const double share = static_cast<double>(productOf(lattice.size)) / static_cast<double>(bounds.voxelCount());
    for (std::int64_t* count : {&found.count, &found.nanCount}) {
        *count = std::llround(static_cast<double>(*count) / share);
    }
    return found;
}

/// What the middle layer of `region` takes.
double layerMs(Engine& engine, const NodePtr& image, Frame frame, const Region& region, const Progress& progress) {
    Node layer = *thinnedNode(image, sampleOf(region, 1));
    layer.fleeting = true;
    const auto compute = [&](const Progress& timed) { engine.compute(layer, {frame, layer.info.region()}, timed); };
    return std::max(netTimeOf(compute, progress).value_or(0), 0.01);
}

/// A stencil is larger on a coarser grid, and a derivative steeper. This makes the values spread as the sample's do.
void matchSpread(DisplayVolume& volume, const Statistics& coarse, const Statistics& sampled) {
    const double gain = sampled.deviation / coarse.deviation;
    if (std::isnormal(gain) && std::abs(std::log2(gain)) > 0.5) {
        for (double* end : {&volume.ranges.front().low, &volume.ranges.front().high}) {
            *end = sampled.mean + gain * (*end - coarse.mean);
        }
    }
}

/// `sampled` are statistics of the whole result, if known. Throws Error when a step does not work on such a grid.
DisplayVolume coarseVolume(Engine& engine, const VolumeRequest& request, std::int64_t voxelLimit,
                           const Statistics* sampled, const Progress& progress) {
    const Pipeline& exact = request.pipeline;
    const NodePtr coarse = exact.coarsened(request.strideFor(exact.upTo(0).info(), 8 * voxelLimit)).result();
    const Lattice lattice = Lattice::over(coarse->info.region(), request.strideFor(coarse->info, voxelLimit));
    const NodePtr sample = gatheredNode(coarse, lattice, lattice.size, true);
    Vector3 stride{};
    for (int axis = 0; axis < 3; ++axis) {
        stride[axis] = sample->info.geometry.spacing[axis] / exact.info().geometry.spacing[axis];
    }
    DisplayVolume volume = request.fromSample(engine, sample, stride, progress);
    if (sampled != nullptr && volume.ranges.size() == 1) {
        matchSpread(volume, engine.statistics(sample, {request.channels.front(), request.time}, {}, progress),
                    *sampled);
    }
    return volume;
}

/// `layers` is how many layers of the exact result there is time for.
DisplayVolume estimatedVolume(Engine& engine, const VolumeRequest& request, std::int64_t voxelLimit, double layers,
                              const Statistics* sampled, const Progress& progress) {
    const ImageInfo& info = request.pipeline.info();
    Index3 stride = request.strideFor(info, voxelLimit);
    const auto wanted = static_cast<double>(divideUp(info.size[2], stride[2]));
    if (layers < wanted / 2) {
        try {
            return coarseVolume(engine, request, voxelLimit, sampled, progress);
        } catch (const Error&) {  // Such as a second image that only fits the full grid.
            layers = std::max(layers, 8.0);
        }
    }
    stride[2] = std::max(stride[2], divideUp(info.size[2], std::llround(std::min(layers, wanted))));
    return request.fromSample(engine, layersOf(request.pipeline.result(), Lattice::over(info.region(), stride), 2),
                              pointOf(stride), progress);
}

}  // namespace

void LiveUpdate::run(Engine& engine, const Progress& progress, const std::function<void(const Figures&)>& measured,
                     const std::function<void(DisplayVolume::Part, const DisplayVolumePtr&)>& encoded) const {
    Figures figures;
    if (measuredVoxels) {
        const auto measure = [&](const Progress& timed) {
            figures.statistics =
                engine.statistics(measuredVoxels->image, measuredVoxels->frame, measuredVoxels->selection, timed);
        };
        // A GPU has nothing else to do, and what it last took may have been a compiler's time.
        const bool tries = !mayEstimate || expectedMs < exactBudgetMs || engine.device().gpu;
        const auto taken = tries ? netTimeOf(measure, progress, mayEstimate ? exactBudgetMs : INFINITY) : std::nullopt;
        if (!taken) {
            const double each =
                layerMs(engine, measuredVoxels->image, measuredVoxels->frame, measuredVoxels->bounds(), progress);
            const std::int64_t layers = std::llround(std::clamp(sampledStatisticsBudgetMs / each, 2.0, 16.0));
            figures.statistics = sampledStatistics(engine, *measuredVoxels, layers, progress);
        }
        figures = {measuredVoxels->key(), figures.statistics, !taken,
                   taken.value_or(std::max(expectedMs, exactBudgetMs))};
        measured(figures);
    }
    for (const VolumeRequest& request : volumes) {
        const NodePtr& image = request.pipeline.result();
        const Frame frame{request.channels.front(), request.time};
        const Region whole = image->info.region();
        const bool measuredWhole = figures.key == MeasuredVoxels{image, frame}.key();
        const Index3 stride = request.strideFor(image->info, limits.live);
        DisplayVolume volume;
        const auto thin = [&](const Progress& timed) {
            const Lattice lattice = Lattice::over(whole, stride);
            volume =
                request.fromSample(engine, gatheredNode(image, lattice, lattice.size, false), pointOf(stride), timed);
        };
        if (!figures.estimate && netTimeOf(thin, progress, 2 * exactBudgetMs)) {
            volume.estimate = productOf(stride) > 1;
        } else {
            const double each = layerMs(engine, image, frame, whole, progress) * std::ssize(request.channels);
            volume = estimatedVolume(engine, request, limits.live, sampledVolumeBudgetMs / each,
                                     measuredWhole ? &figures.statistics : nullptr, progress);
            volume.estimate = true;
        }
        encoded(request.part, std::make_shared<DisplayVolume>(std::move(volume)));
    }
}

}  // namespace voxlens::gui
