#include "compute/algorithms/feature_strips.h"

#include "compute/image/voxel_set.h"

namespace voxlens {
namespace {

/// Twin of the struct in classify.cl.
struct Strips {
    std::array<std::int32_t, 3> start{};
    std::int32_t across = 0;
    std::int32_t down = 0;
    std::int32_t count = 0;
    std::int32_t stripPitch = 0;
    std::int32_t featurePitch = 0;
};

/// The launches that give the features of a few strips at a time. A CPU finds them again in its cache.
class StripWork {
public:
    StripWork(Device& device, std::optional<int> flat, std::span<const BlurredScale> scales = {})
        : device_(device),
          scales_(scales),
          axes_(axesAcross(flat.value_or(2))),
          program_(ProgramSource("classify.cl").define("LANES", lanes()).define("FLAT", flat.has_value())) {}

    const ProgramSource& program() const { return program_; }
    std::int32_t lanes() const { return device_.gpuSchedule() ? 1 : 8; }
    std::int32_t featureCount() const { return featureGroup * static_cast<std::int32_t>(scales_.size()); }
    std::int64_t stripBytes() const { return std::int64_t{4} * lanes() * featureCount(); }
    std::int64_t mostStrips() const {
        const double bytes = device_.gpuSchedule() ? std::min(device_.workPerLaunch() / 16, 0x1.9p28) : 6 << 20;
        return std::max<std::int64_t>(
            1, std::min(device_.spareBytes() / 2, static_cast<std::int64_t>(bytes)) / stripBytes());
    }

    std::array<std::int32_t, 4> stepAlong(int index) const {
        return {axes_.at(index) == 0, axes_.at(index) == 1, axes_.at(index) == 2};
    }
    std::array<float, 4> scaleOf(const Vector3& voxels) const {
        return {static_cast<float>(voxels[axes_[0]]), static_cast<float>(voxels[axes_[1]]),
                static_cast<float>(voxels[2])};
    }

    Strips laidOut(Strips strips) const {
        strips.stripPitch = device_.gpuSchedule() ? 1 : lanes() * featureCount();
        strips.featurePitch = device_.gpuSchedule() ? strips.count : lanes();
        return strips;
    }

    LaunchGrid gridFor(const Strips& strips) const {
        const std::int64_t group = device_.gpuSchedule() ? std::min<std::int64_t>(128, device_.largestGroup()) : 1;
        return {{device_.gpuSchedule()
                     ? divideUp(strips.count, group)
                     : std::min<std::int64_t>(strips.count, std::int64_t{4} * device_.info().computeUnits),
                 1, 1},
                {group, 1, 1}};
    }

    void describe(const BufferPtr& features, const Strips& strips, const BufferPtr& points) const {
        std::int32_t first = 0;
        for (const BlurredScale& scale : scales_) {
            device_.launch(program_, "describe", gridFor(strips), features, strips, points, first,
                           std::int32_t{scale.follows}, scale.blurred, scale.busy, stepAlong(0), stepAlong(1),
                           scaleOf(scale.sigma));
            first += featureGroup;
        }
    }

private:
    Device& device_;
    std::span<const BlurredScale> scales_;
    std::array<int, 2> axes_;
    ProgramSource program_;
};

}  // namespace

void findEdges(Device& device, const DeviceVolume& in, std::optional<int> flat, const Vector3& unit,
               const DeviceVolume& out, const Progress& progress) {
    const StripWork work(device, flat);
    device.launchOverRows({work.program(), "findEdges", 128, work.lanes()}, out, progress, in, work.stepAlong(0),
                          work.stepAlong(1), work.scaleOf(unit));
}

std::vector<float> featuresAt(Device& device, std::span<const BlurredScale> scales, std::optional<int> flat,
                              std::span<const Index3> voxels, const Progress& progress) {
    const StripWork work(device, flat, scales);
    std::vector<float> all;
    while (!voxels.empty()) {
        std::vector<std::array<std::int32_t, 4>> points(std::min(std::ssize(voxels), work.mostStrips()));
        std::ranges::transform(voxels.first(points.size()), points.begin(), int4Of);
        voxels = voxels.subspan(points.size());
        const Strips strips = work.laidOut({.count = static_cast<std::int32_t>(points.size())});
        const BufferPtr features = device.allocate(strips.count * work.stripBytes());
        work.describe(features, strips, device.table(points));
        const std::vector<float> found = device.read<float>(features, strips.count * work.stripBytes() / 4);
        for (std::int64_t strip = 0; strip < strips.count; ++strip) {
            for (std::int64_t feature = 0; feature < work.featureCount(); ++feature) {
                all.push_back(found[strip * strips.stripPitch + feature * strips.featurePitch]);
            }
        }
        progress.report(1);
    }
    return all;
}

void voteOnVoxels(Device& device, std::span<const BlurredScale> scales, std::optional<int> flat,
                  const std::vector<Tree>& trees, int classes, bool doubts, const DeviceVolume& out,
                  const Progress& progress) {
    std::vector<Fork> forks;
    std::vector<std::int32_t> roots;
    for (const Tree& tree : trees) {
        roots.push_back(static_cast<std::int32_t>(forks.size()));
        forks.insert(forks.end(), tree.begin(), tree.end());
    }
    const std::array tables{device.table(forks), device.table(roots)};

    const StripWork work(device, flat, scales);
    const Index3& size = out.region.size;
    const std::int64_t across = std::min(divideUp(size[0], work.lanes()), divideUp(work.mostStrips(), 8));
    const std::int64_t down = std::min(size[1], std::max<std::int64_t>(1, work.mostStrips() / across / 8) * 8);
    const std::int64_t deep = std::clamp<std::int64_t>(work.mostStrips() / across / down, 1, size[2]);
    const BufferPtr features =
        device.allocate(roundUp(across * down * deep, 8) * work.stripBytes());  // A CPU reads eight.
    const std::vector<Region> boxes = tilesOf(out.region, {across * work.lanes(), down, deep});
    for (std::size_t index = 0; index < boxes.size(); ++index) {
        const Region& box = boxes[index];
        const auto start = int4Of(box.start);
        const auto counts = int4Of({divideUp(box.size[0], work.lanes()), box.size[1], box.size[2]});
        const Strips strips =
            work.laidOut({{start[0], start[1], start[2]}, counts[0], counts[1], counts[0] * counts[1] * counts[2]});
        work.describe(features, strips, tables[1]);
        device.launch(work.program(), "vote", work.gridFor(strips), out.view(box), features, strips, tables[0],
                      tables[1], static_cast<std::int32_t>(trees.size()), std::int32_t{classes}, std::int32_t{doubts});
        device.finish();
        progress.report(static_cast<double>(index + 1) / static_cast<double>(boxes.size()));
    }
}

}  // namespace voxlens
