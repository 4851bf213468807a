#include "compute/algorithms/object_pieces.h"

#include <bit>
#include <numeric>

#include "compute/algorithms/padding.h"

namespace voxlens {
namespace {

/// Twin of the struct in object_bricks.cl.
struct Bricks {
    std::array<std::int32_t, 3> start;
    std::int32_t across;
    std::int32_t down;
};

/// Twin of Values in object_values.cl.
template <class Real>
struct DeviceValues {
    std::uint64_t least;
    std::uint64_t greatest;
    std::int64_t count;
    std::int64_t wholeSum;
    Real sum;
    Real spread;
};

std::string bitsOf(VoxelType type) {
    return bytesOf(type) == 8 ? "ulong" : unsignedOfSize(bytesOf(type));
}

ProgramSource brickProgram(std::string_view file, VoxelType labels, bool flat) {
    return ProgramSource(file)
        .define("LABEL", bitsOf(labels))
        .define("ROWS", brickSize(flat)[1])
        .define("PLANES", brickSize(flat)[2]);
}

struct PieceSearch {
    Device& device;
    DeviceVolume labels;
    Bricks bricks;
    bool flat;
    bool shapes;
    std::span<const DeviceVolume> channels;
    const std::function<void(const FoundPiece&)>& visit;
    const Progress& progress;
    std::array<std::int32_t, 2> perBrick{
        8, 64};  ///< The room for pieces and corners, which grows to what the labels need.

    /// Gives each piece's sums a place every `channels.size()`.
    template <class Real>
    std::vector<ValueSums> valuesOf(const BufferPtr& pieces, std::int32_t count) const {
        std::vector<ValueSums> all(count * channels.size());
        for (std::size_t channel = 0; channel < channels.size(); ++channel) {
            if (floatHolding(channels[channel].type) == VoxelType::Float64) {
                device.requireFp64();
            }
            const BufferPtr out = device.allocate(count * std::int64_t{sizeof(DeviceValues<Real>)});
            device.launch(valuesProgram(labels.type, channels[channel].type, flat), "sumPieces",
                          device.overItems(count), pieces, count, bricks, labels, channels[channel], out);
            std::size_t place = channel;
            for (const auto& found : device.read<DeviceValues<Real>>(out, count)) {
                all[place] = {found.count, static_cast<double>(found.wholeSum) + found.sum, found.spread, found.least,
                              found.greatest};
                place += channels.size();
            }
        }
        return all;
    }

    /// Says whether there was room for all.
    bool tryBricks(std::int32_t first, std::int32_t count) {
        const std::array room{count * perBrick[0], shapes ? count * perBrick[1] : 1};
        const BufferPtr pieces = device.allocate(room[0] * std::int64_t{sizeof(Piece)});
        const BufferPtr corners = device.allocate(room[1] * std::int64_t{2});
        const BufferPtr counters = device.table(std::vector<std::int32_t>(2));
        device.launch(brickProgram("object_pieces.cl", labels.type, flat).define("SHAPES", shapes), "findPieces",
                      device.overItems(count), labels, bricks, first, count, pieces, corners, room, counters);
        const std::vector<std::int32_t> used = device.read<std::int32_t>(counters, 2);
        if (used[0] > room[0] || used[1] > room[1]) {
            perBrick = {std::max(perBrick[0], used[0] / count * 2 + 2), std::max(perBrick[1], used[1] / count * 2 + 2)};
            return false;
        }
        if (used[0] > 0) {
            handOver(device.read<Piece>(pieces, used[0]), device.read<std::uint16_t>(corners, std::max(used[1], 1)),
                     device.hasFp64() ? valuesOf<double>(pieces, used[0]) : valuesOf<float>(pieces, used[0]), first,
                     count);
        }
        return true;
    }

    /// The device lists pieces in any order. In that of the bricks, sums round alike on every run.
    void handOver(const std::vector<Piece>& pieces, std::span<const std::uint16_t> corners,
                  std::span<const ValueSums> values, std::int32_t first, std::int32_t count) const {
        std::vector<std::int32_t> next(count + 1);
        for (const Piece& piece : pieces) {
            ++next[piece.brick - first + 1];
        }
        std::partial_sum(next.begin(), next.end(), next.begin());
        std::vector<std::size_t> order(pieces.size());
        for (std::size_t index = 0; index < pieces.size(); ++index) {
            order[next[pieces[index].brick - first]++] = index;
        }
        const Index3 size = brickSize(flat);
        for (const std::size_t index : order) {
            const Piece& piece = pieces[index];
            const std::int32_t row = piece.brick / bricks.across;
            visit({piece,
                   {bricks.start[0] + piece.brick % bricks.across * size[0],
                    bricks.start[1] + row % bricks.down * size[1], bricks.start[2] + row / bricks.down * size[2]},
                   corners.subspan(piece.firstCorner, piece.cornerCount),
                   values.subspan(index * channels.size(), channels.size())});
        }
    }

    void run(std::int64_t total) {
        // Scattered labels give a piece for every voxel, so the batches follow what has been found so far.
        const double inTime = device.gpuSchedule() ? std::clamp(device.workPerLaunch() / 4096, 0x1p12, 0x1p20) : 0x1p14;
        const std::int64_t mostPieces =
            std::clamp<std::int64_t>(device.spareBytes() / 512, 1 << 12, static_cast<std::int64_t>(inTime));
        for (std::int64_t first = 0; first < total;) {
            const std::int64_t count = std::clamp<std::int64_t>(mostPieces / perBrick[0], 1, total - first);
            first += tryBricks(static_cast<std::int32_t>(first), static_cast<std::int32_t>(count)) ? count : 0;
            progress.report(static_cast<double>(first) / static_cast<double>(total));
        }
    }
};

}  // namespace

void ValueSums::add(const ValueSums& other) {
    if (count > 0 && other.count > 0) {
        const auto own = static_cast<double>(count);
        const auto more = static_cast<double>(other.count);
        const double gap = other.sum / more - sum / own;
        spread += gap * gap * (own * more / (own + more));
    }
    count += other.count;
    sum += other.sum;
    spread += other.spread;
    least = std::min(least, other.least);
    greatest = std::max(greatest, other.greatest);
}

double valueOfKey(VoxelType type, std::uint64_t key) {
    if (!isFloat(type)) {
        return static_cast<double>(key) - 0x1p31;
    }
    const std::uint64_t sign = std::uint64_t{1} << (8 * bytesOf(type) - 1);
    return labelOfBits(type, (key & sign) != 0 ? key ^ sign : ~key);
}

double labelOfBits(VoxelType type, std::uint64_t bits) {
    return withVoxelType(type, [bits]<class T>(T) -> double {
        if constexpr (std::is_floating_point_v<T>) {
            return std::bit_cast<T>(
                static_cast<std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>(bits));
        } else {
            return static_cast<T>(bits);
        }
    });
}

Index3 brickSize(bool flat) {
    return {30, flat ? 32 : 8, flat ? 1 : 8};
}

ProgramSource valuesProgram(VoxelType labels, VoxelType values, bool flat) {
    return brickProgram("object_values.cl", labels, flat).defineVoxel(values).define("BITS", bitsOf(values));
}

void forEachPiece(Device& device, const DeviceVolume& labels, const Region& region, bool flat, bool shapes,
                  std::span<const DeviceVolume> channels, const Progress& progress,
                  const std::function<void(const FoundPiece&)>& visit) {
    const Index3 size = brickSize(flat);
    Index3 counts{};
    Region covered = region;
    for (int axis = 0; axis < 3; ++axis) {
        counts[axis] = divideUp(region.size[axis], size[axis]);
        covered.size[axis] = counts[axis] * size[axis];
    }
    const auto start = int4Of(region.start);
    const Progress rest = progress.part(0.2, 1);
    PieceSearch{
        device,
        padded(device, labels, covered.grown({1, 1, flat ? 0 : 1}), {BorderMode::Constant}, progress.part(0, 0.2)),
        {{start[0], start[1], start[2]}, int4Of(counts)[0], int4Of(counts)[1]},
        flat,
        shapes,
        channels,
        visit,
        rest}
        .run(productOf(counts));
}

}  // namespace voxlens
