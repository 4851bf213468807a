#include "compute/algorithms/long_lines.h"

#include "compute/algorithms/scratch.h"

namespace voxlens {
namespace {

// Twins of the structs in long_lines.cl.
struct LineRun {
    std::int32_t source;
    std::int32_t offset;
    std::int32_t firstWeight;
    std::int32_t count;
};

struct LineWalk {
    std::int64_t origin;
    std::int64_t levelPitch;
    std::array<std::int64_t, 3> pitch;
    std::array<std::int32_t, 3> lo;
    std::array<std::int32_t, 3> hi;
};

struct LinePass {
    std::int32_t firstRun;
    std::int32_t endRun;
    std::int32_t readsInput;
    std::int32_t writesOutput;
    std::int32_t sources;  ///< The number of the first source among all levels, the input being 0.
    std::int32_t target;
    std::int32_t border;
};

/// The levels of one pass, one after another in a buffer.
struct LineLevels {
    DeviceVolume first;
    std::int64_t pitch = 0;
    std::int32_t number = 0;

    LineWalk walk(const std::array<int, 3>& axes, std::int64_t level = 0) const {
        const std::array<std::int64_t, 3> pitches{1, first.rowPitch, first.planePitch};
        const Layout box = first.layout();
        const auto inOrder = [&]<class T>(const std::array<T, 3>& values) {
            return std::array{values[axes[0]], values[axes[1]], values[axes[2]]};
        };
        return {first.origin + level * pitch, pitch, inOrder(pitches), inOrder(box.lo), inOrder(box.hi)};
    }
};

class LineRunner {
public:
    LineRunner(Device& device, const Sweep& sweep, const Arithmetic& arithmetic)
        : device_(device), sweep_(sweep), arithmetic_(arithmetic), program_("") {
        const bool gpu = device.gpuSchedule();
        const std::int64_t bytes = arithmetic.accumulatorBytes();
        const std::int64_t block = gpu ? 16 : 6;
        across_ = (gpu ? 128 : 64) / bytes;
        group_ = {gpu ? across_ : 1, gpu ? std::clamp<std::int64_t>(device.largestGroup() / across_, 1, 8) : 1, 1};
        along_ = block * (gpu ? group_[1] : 44);
        const std::int64_t longestRun = !gpu ? 257 : device.localMemoryBytes() >= 48 << 10 ? 161 : 97;
        program_ = arithmetic.program("long_lines.cl", gpu ? 1 : across_);
        program_.define("ACROSS", across_).define("ALONG", along_).define("BLOCK", block);
        program_.define("ITEMS", group_[1]).define("LONGEST_RUN", longestRun);
        uploadTables(longestRun);
    }

    void run(const DeviceVolume& in, const DeviceVolume& out, const Progress& progress) {
        const Index3 reach = sweep_.reach();
        const Region rows = arithmetic_.border().needed(out.region, {reach[0], 0, 0}, in.region);
        const Region planes = arithmetic_.border().needed(rows, {0, reach[1], 0}, in.region);
        const std::vector<Sweep::Level>& first = sweep_.passes[0];
        const bool flat =
            first.size() == 1 && first[0].taps.size() == 1 && reach[2] == 0 && first[0].taps[0].weight == 1;
        LineLevels levels{in};
        if (!flat) {
            levels = runPass(0, levels, room(0, planes), progress.part(0, 0.3));
        }
        levels = runPass(1, levels, room(1, rows), progress.part(0.3, 0.6));
        runPass(2, levels, {out, 0, numbers_[2]}, progress.part(0.6, 1));
    }

private:
    /// Neighbouring taps form runs, each of which reads one strip of its source.
    void uploadTables(std::int64_t longestRun) {
        std::vector<LineRun> runs;
        std::vector<double> weights;
        for (int pass = 0; pass < 3; ++pass) {
            numbers_[pass] = static_cast<std::int32_t>(ends_.size());
            for (const Sweep::Level& level : sweep_.passes[pass]) {
                for (const Sweep::Tap& tap : level.taps) {
                    const int source = std::max(tap.source, 0);
                    if (std::ssize(runs) == ends_.back() || runs.back().source != source ||
                        runs.back().offset + runs.back().count != tap.offset || runs.back().count == longestRun) {
                        weights.resize(roundUp(std::ssize(weights), 16));
                        runs.push_back({source, tap.offset, static_cast<std::int32_t>(weights.size()), 0});
                    }
                    ++runs.back().count;
                    weights.push_back(tap.weight);
                }
                ends_.push_back(static_cast<std::int32_t>(runs.size()));
            }
        }
        runs_ = device_.table(runs);
        weights_ = device_.table(arithmetic_.accumulators(weights));
        outsides_ = device_.table(arithmetic_.accumulators(std::vector(ends_.size(), arithmetic_.border().value)));
    }

    LineLevels room(int pass, const Region& region) const {
        const VoxelType type = arithmetic_.accumulatorBytes() == 4 ? VoxelType::Float32 : VoxelType::Float64;
        const Region stacked = region.slab(2, region.start[2], region.size[2] * std::ssize(sweep_.passes[pass]));
        const DeviceVolume all = device_.allocate(type, stacked);
        return {all.view(region), all.planePitch * region.size[2], numbers_[pass]};
    }

    LineLevels runPass(int pass, const LineLevels& from, const LineLevels& to, const Progress& progress) {
        const Index3& size = to.first.region.size;
        const int line = 2 - pass;
        const int lanes = line != 0 ? 0 : size[1] < across_ && size[2] > size[1] ? 2 : 1;
        const std::array axes{lanes, line, 3 - lanes - line};
        const Index3 strips{divideUp(size[lanes], across_), divideUp(size[line], along_), size[axes[2]]};
        const std::vector<Sweep::Level>& levels = sweep_.passes[pass];
        for (std::int32_t level = 0; level < std::ssize(levels); ++level) {
            const std::int32_t number = to.number + level;
            const LinePass plan{ends_[number - 1],
                                ends_[number],
                                from.number == 0,
                                pass == 2,
                                from.number,
                                number,
                                arithmetic_.border().kernelCode()};
            const std::int64_t loads =
                (std::ssize(levels[level].taps) / 2 + 32) * across_ * std::min(along_, size[line] + 32);
            const auto launch = [&](std::int64_t first, std::int64_t end) {
                const std::int64_t groups = std::min<std::int64_t>(
                    end - first, device_.gpuSchedule() ? 1 << 30 : 16 * device_.info().computeUnits);
                device_.launch(program_, "foldLines", {{groups, 1, 1}, group_}, to.first.buffer, to.walk(axes, level),
                               from.first.buffer, from.walk(axes), plan, arithmetic_.coding(), runs_, weights_,
                               outsides_, static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(end));
            };
            device_.inBatches(productOf(strips), static_cast<double>(loads * arithmetic_.accumulatorBytes()),
                              progress.share(level, levels.size()), launch);
        }
        return to;
    }

    Device& device_;
    const Sweep& sweep_;
    const Arithmetic& arithmetic_;
    ProgramSource program_;
    std::int64_t across_;  ///< The results of a work-group: so many lines, of `along_` voxels.
    std::int64_t along_;
    Index3 group_{};
    std::array<std::int32_t, 3> numbers_{};  ///< Of each pass's first level.
    std::vector<std::int32_t> ends_{0};      ///< Of each level's runs.
    BufferPtr runs_;
    BufferPtr weights_;
    BufferPtr outsides_;
};

/// Parts whose levels take no more room than the input. Cuts across the first pass's axis repeat no sums.
Index3 partForLines(const Sweep& sweep, const Arithmetic& arithmetic, const DeviceVolume& in, Index3 part) {
    const Index3 reach = sweep.reach();
    const std::int64_t levels = std::ssize(sweep.passes[0]) + std::ssize(sweep.passes[1]);
    const std::int64_t room = scratchRoom(in) / (levels * arithmetic.accumulatorBytes());
    const auto tooLarge = [&] {
        return productOf({std::min(part[0] + 2 * reach[0], in.region.size[0]),
                          std::min(part[1] + 2 * reach[1], in.region.size[1]), part[2]}) > room;
    };
    for (const auto& [axis, least] :
         {std::pair<int, std::int64_t>{2, 32}, {1, 16 * reach[1] + 1}, {0, 16 * reach[0] + 256}, {2, 1}}) {
        while (part[axis] > least && tooLarge()) {
            part[axis] = divideUp(part[axis], 2);
        }
    }
    return part;
}

}  // namespace

void runLongLines(Device& device, const Sweep& sweep, const Arithmetic& arithmetic, const DeviceVolume& in,
                  const DeviceVolume& out, const Progress& progress) {
    LineRunner runner(device, sweep, arithmetic);
    const std::vector<Region> parts = tilesOf(out.region, partForLines(sweep, arithmetic, in, out.region.size));
    for (std::size_t index = 0; index < parts.size(); ++index) {
        runner.run(in, out.view(parts[index]), progress.share(index, parts.size()));
    }
}

}  // namespace voxlens
