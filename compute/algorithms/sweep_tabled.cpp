#include "compute/algorithms/sweep_tabled.h"

#include "compute/algorithms/scratch.h"

namespace voxlens {
namespace {

// Twins of the structs in sweep.cl.
struct LevelRow {
    std::int32_t firstTap;
    std::int32_t endTap;
    std::int32_t continues;
};

struct TapRow {
    std::int32_t at;
    std::int32_t offset;
};

struct SweepPlan {
    std::array<std::int32_t, 4> levels{};
    std::array<std::int32_t, 3> reach{};
    std::array<std::int32_t, 3> tile{};
    std::int32_t border = 0;
    std::int32_t pitch = 0;
    std::int32_t margin = 0;
    std::int32_t ringSize = 0;
    std::int32_t scratchSize = 0;
};

/// A sweep on its way to the device, under either schedule.
class TabledSweep {
public:
    TabledSweep(Device& device, const Sweep& sweep, const Arithmetic& arithmetic)
        : device_(device),
          sweep_(sweep),
          arithmetic_(arithmetic),
          reach_(sweep.reach()),
          bytes_(arithmetic.accumulatorBytes()),
          zLevels_(std::ssize(sweep.passes[0])),
          yLevels_(std::ssize(sweep.passes[1])) {
        plan_.border = arithmetic.border().kernelCode();
        std::ranges::copy(reach_, plan_.reach.begin());
    }

    void runInTiles(const DeviceVolume& in, const DeviceVolume& out, const Progress& progress) {
        constexpr std::int64_t block = 8;
        const std::int64_t lanes = 64 / bytes_;
        const std::int64_t ringRows = zLevels_ * (2 * reach_[1] + 1);
        const std::int64_t tileWidth = cpuTileWidth(out.region.size[0], block * lanes, lanes);
        plan_.margin = static_cast<std::int32_t>(roundUp(reach_[0], lanes));
        // An odd number of cache lines, so that the rows of the ring do not compete for one set of the cache.
        plan_.pitch =
            static_cast<std::int32_t>((divideUp(tileWidth + 3 * reach_[0] + plan_.margin, lanes) + 1) | 1) * lanes;
        plan_.ringSize = checked(ringRows * plan_.pitch);
        plan_.scratchSize = checked(roundUp(plan_.ringSize + plan_.margin + yLevels_ * (plan_.pitch + 1), 2 * lanes));
        uploadTables();

        const ProgramSource source =
            arithmetic_.program("sweep.cl", lanes).define("BLOCK", block).define("SPREAD", lanes);
        // PoCL may give several work-groups to one thread, so there are more groups than cores, and they claim tiles.
        const std::int64_t groups =
            std::min<std::int64_t>(std::max<std::int64_t>(scratchRoom(in) / (plan_.scratchSize * bytes_), 4),
                                   2L * device_.info().computeUnits);
        const BufferPtr scratch = device_.allocate(groups * plan_.scratchSize * bytes_);
        device_.inSlabs(out.region, cost(), progress, [&](const Region& slab) {
            const Index3 tile = cpuTile(slab, tileWidth, groups * 4);
            std::ranges::copy(tile, plan_.tile.begin());
            launch(source, "sweepTiles", {.groups = {groups, 1, 1}}, in, out.view(slab), scratch, device_.flag());
        });
    }

    void runInPasses(const DeviceVolume& in, const DeviceVolume& out, const Progress& progress) {
        const Index3& size = out.region.size;
        const std::int64_t block = size[0] + 2 * reach_[0] > 96 ? 4 : 1;
        const std::int64_t spread = std::min<std::int64_t>(32, device_.largestGroup());
        const std::int64_t span = block * spread;
        const std::int64_t budget =
            std::clamp<std::int64_t>(in.region.voxelCount() * bytesOf(in.type), 4 << 20, 256 << 20) / bytes_;
        // The slab that the scratch holds is whole planes if possible, else bands of rows, else parts of those.
        const std::int64_t leastRows = std::min(size[1], std::max<std::int64_t>(reach_[1], 8));
        const std::int64_t leastLevels = zLevels_ * (leastRows + 2 * reach_[1]) + yLevels_ * leastRows;
        const std::int64_t width = std::min(size[0], std::max(budget / leastLevels - 2 * reach_[0] - span, span));
        plan_.pitch = static_cast<std::int32_t>(roundUp(roundUp(width, span) + 2 * reach_[0], span));
        const std::int64_t rows =
            std::clamp((budget / plan_.pitch - zLevels_ * 2 * reach_[1]) / (zLevels_ + yLevels_), leastRows, size[1]);
        plan_.ringSize = checked(zLevels_ * (rows + 2 * reach_[1]) * plan_.pitch);
        plan_.scratchSize = checked(plan_.ringSize + yLevels_ * rows * plan_.pitch);
        const std::int64_t planes =
            std::clamp<std::int64_t>(budget / plan_.scratchSize, 1, std::min<std::int64_t>(size[2], 65535));
        uploadTables();

        const ProgramSource source = arithmetic_.program("sweep.cl", 1).define("BLOCK", block).define("SPREAD", spread);
        const BufferPtr scratch = device_.allocate(planes * plan_.scratchSize * bytes_);
        device_.inSlabs(out.region, cost() * 4, progress, [&](const Region& slab) {
            for (const Region& part : tilesOf(slab, {width, std::min<std::int64_t>(rows, 60000), planes})) {
                const DeviceVolume target = out.view(part);
                const auto pass = [&](const char* name, std::int64_t columns, std::int64_t lines) {
                    const std::int64_t stacked = std::min<std::int64_t>(4, device_.largestGroup() / spread);
                    launch(source, name,
                           {{divideUp(columns, span), divideUp(lines, stacked), part.size[2]}, {spread, stacked, 1}},
                           in, target, scratch);
                };
                pass("sweepPass0", part.size[0] + 2 * reach_[0], part.size[1] + 2 * reach_[1]);
                pass("sweepPass1", part.size[0] + 2 * reach_[0], part.size[1]);
                pass("sweepPass2", part.size[0], part.size[1]);
            }
        });
    }

private:
    static std::int32_t checked(std::int64_t count) {
        if (count > std::int64_t{1} << 30) {
            throw Error("the element has too many different chords; use a smaller or smoother one");
        }
        return static_cast<std::int32_t>(count);
    }

    double cost() const { return static_cast<double>((sweep_.tapCount() + 2 * (zLevels_ + yLevels_) + 16) * bytes_); }

    /// Narrow enough for the levels to stay in a core's own cache, unless the halo would cost more than that saves.
    std::int64_t cpuTileWidth(std::int64_t width, std::int64_t blockWidth, std::int64_t lanes) const {
        const std::int64_t cacheBytes = 128 << 10;
        const std::int64_t rows = zLevels_ * (2 * reach_[1] + 1) + yLevels_;
        const std::int64_t halo = roundUp(2 * reach_[0], lanes);
        const std::int64_t widest =
            roundUp(std::max({cacheBytes / (rows * bytes_), 8 * halo, 2 * blockWidth}), blockWidth);
        return width <= widest * 3 / 2 ? width : widest - halo;
    }

    /// Bands of rows whose input stays in the cache from one plane to the next, in enough tiles to share out.
    Index3 cpuTile(const Region& slab, std::int64_t width, std::int64_t wanted) const {
        const std::int64_t windowRowBytes =
            (2 * reach_[2] + 1) * std::max<std::int64_t>(64, width * bytesOf(arithmetic_.input()));
        const std::int64_t tallest = std::max<std::int64_t>({(384 << 10) / windowRowBytes, 16 * reach_[1], 16});
        const std::int64_t across = divideUp(slab.size[0], width);
        std::int64_t bands = divideUp(slab.size[1], tallest);
        if (across * bands * slab.size[2] < wanted) {
            const std::int64_t cheap =
                std::max<std::int64_t>(device_.info().computeUnits, slab.size[1] / (8 * reach_[1] + 1));
            bands = std::max(bands, std::min(cheap, divideUp(wanted, across * slab.size[2])));
        }
        return {width, divideUp(slab.size[1], bands), divideUp(slab.size[2], divideUp(wanted, across * bands))};
    }

    void uploadTables() {
        std::vector<LevelRow> levels;
        std::vector<TapRow> taps;
        std::vector<double> weights;
        for (int pass = 0; pass < 3; ++pass) {
            for (const Sweep::Level& level : sweep_.passes[pass]) {
                const auto first = static_cast<std::int32_t>(taps.size());
                for (const Sweep::Tap& tap : level.taps) {
                    const std::int64_t row = pass == 1 ? (tap.offset + reach_[1]) * zLevels_ + tap.source : tap.source;
                    const std::int64_t at = row * plan_.pitch + (pass == 2 ? tap.offset : 0);
                    taps.push_back({static_cast<std::int32_t>(at), tap.offset});
                    weights.push_back(tap.weight);
                }
                levels.push_back({first, static_cast<std::int32_t>(taps.size()), level.continues});
            }
            plan_.levels[pass + 1] = static_cast<std::int32_t>(levels.size());
        }
        levels_ = device_.table(levels);
        taps_ = device_.table(taps);
        weights_ = device_.table(arithmetic_.accumulators(weights));
    }

    template <class... More>
    void launch(const ProgramSource& source, const char* kernel, const LaunchGrid& grid, const DeviceVolume& in,
                const DeviceVolume& out, const More&... more) {
        device_.launch(source, kernel, grid, in, out, plan_, arithmetic_.coding(), levels_, taps_, weights_, more...);
    }

    Device& device_;
    const Sweep& sweep_;
    const Arithmetic& arithmetic_;
    Index3 reach_;
    std::int64_t bytes_;
    std::int64_t zLevels_;
    std::int64_t yLevels_;
    SweepPlan plan_;
    BufferPtr levels_;
    BufferPtr taps_;
    BufferPtr weights_;
};

}  // namespace

void runTabledSweep(Device& device, const Sweep& sweep, const Arithmetic& arithmetic, const DeviceVolume& in,
                    const DeviceVolume& out, const Progress& progress) {
    DeviceVolume source = in;
    if (!device.gpuSchedule() && in.region.size[0] * 4 < in.rowPitch && in.region.size[0] < 128) {
        // Narrow rows far apart compete for a few sets of the cache, and each is read many times.
        source = device.allocate(in.type, in.region);
        device.copy(in, source);
    }
    const DeviceVolume from = sweep.order == Sweep::Order::YZX ? source.swappedYZ() : source;
    const DeviceVolume to = sweep.order == Sweep::Order::YZX ? out.swappedYZ() : out;
    TabledSweep tabled(device, sweep, arithmetic);
    if (device.gpuSchedule()) {
        tabled.runInPasses(from, to, progress);
    } else {
        tabled.runInTiles(from, to, progress);
    }
}

}  // namespace voxlens
