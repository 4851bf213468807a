#include "compute/algorithms/sweep_unrolled.h"

#include <map>

namespace voxlens {
namespace {

/// How sweep_unrolled.cl shares out the work.
struct Blocking {
    std::int64_t cells = 1;  ///< Along x, for each work-item.
    std::int64_t depth = 1;  ///< Planes for each work-item.
    std::int64_t group = 128;
    std::int64_t march = 64;  ///< Rows for each work-group.
};

/// Writes a sweep as the lists of macro calls that sweep_unrolled.cl expects.
class TapLists {
public:
    TapLists(const Sweep& sweep, std::int64_t cells, std::int64_t pack) : cells_(cells), pack_(pack) {
        listPass0(sweep.passes[0]);
        listPass1(sweep.passes[1]);
        listPass2(sweep.passes[2].front());
        if (weights_.empty()) {  // A kernel of zeros has no taps, but OpenCL has no empty arguments.
            weights_.push_back(0);
        }
    }

    void define(ProgramSource& source) const {
        source.define("PASS0", passes_[0]).define("PASS1", passes_[1]).define("PASS2", passes_[2]);
        source.define("SHARES", shares_).define("SHARED_CELLS", sharedCells()).define("TAPS", std::ssize(weights_));
    }

    std::int64_t sharedCells() const { return std::max<std::int64_t>(1, std::ssize(places_)); }
    const std::vector<double>& weights() const { return weights_; }

private:
    /// A level with a single tap of weight 1 needs no arithmetic.
    static bool copies(const Sweep::Level& level) { return level.taps.size() == 1 && level.taps.front().weight == 1; }

    std::size_t number(const Sweep::Tap& tap) {
        weights_.push_back(tap.weight);
        return weights_.size() - 1;
    }

    void listPass0(const std::vector<Sweep::Level>& levels) {
        for (std::size_t level = 0; level < levels.size(); ++level) {
            passes_[0] += levels[level].continues ? "" : "RESTART ";
            for (const Sweep::Tap& tap : levels[level].taps) {
                if (tap.source == Sweep::input && !levels[level].continues && copies(levels[level])) {
                    appendCall(passes_[0], "COPY_INPUT", tap.offset);
                } else if (tap.source == Sweep::input) {
                    appendCall(passes_[0], "INPUT", number(tap), tap.offset);
                } else {
                    appendCall(passes_[0], "EARLIER", tap.source);
                }
            }
            appendCall(passes_[0], "KEEP", level);
        }
    }

    void listPass1(const std::vector<Sweep::Level>& levels) {
        for (std::size_t level = 0; level < levels.size(); ++level) {
            for (const Sweep::Tap& tap : levels[level].taps) {
                if (copies(levels[level])) {
                    appendCall(passes_[1], "COPY_LEVEL", level, tap.source, tap.offset);
                } else {
                    appendCall(passes_[1], "SCATTER", number(tap), level, tap.source, tap.offset);
                }
            }
            if (levels[level].continues) {
                appendCall(passes_[1], "CONTINUE", level);
            }
        }
    }

    void listPass2(const Sweep::Level& level) {
        for (const Sweep::Tap& tap : level.taps) {
            const std::string index = std::to_string(number(tap));
            for (std::int64_t cell = 0; cell < cells_; ++cell) {
                const std::int64_t voxel = cell * pack_ + tap.offset;
                const std::int64_t first = pack_ == 2 ? voxel >> 1 : voxel;
                const std::string value = voxel % pack_ == 0 ? cellOf(tap.source, first)
                                                             : "straddle(" + cellOf(tap.source, first) + "," +
                                                                   cellOf(tap.source, first + 1) + ")";
                passes_[2].append("GATHER(").append(index).append(",").append(std::to_string(cell)).append(",");
                passes_[2].append(value).append(")");
            }
        }
    }

    /// Names a cell, counted from the work-item's first, and shares it if it is a neighbour's.
    std::string cellOf(int level, std::int64_t cell) {
        const std::int64_t own = cell & (cells_ - 1);
        std::string name;
        if (own == cell) {
            appendCall(name, "OWN", level, own);
            return name;
        }
        const auto [place, added] = places_.try_emplace({level, own}, std::ssize(places_));
        if (added) {
            appendCall(shares_, "SHARE", place->second, level, own);
        }
        appendCall(name, "NEIGHBOURS", place->second, (cell - own) / cells_);
        return name;
    }

    std::int64_t cells_;
    std::int64_t pack_;
    std::array<std::string, 3> passes_;
    std::string shares_;
    std::map<std::pair<int, std::int64_t>, std::int64_t> places_;
    std::vector<double> weights_;
};

/// The registers that each cell of a work-item keeps from one row to the next.
std::int64_t carriedCells(const Sweep& sweep) {
    const std::int64_t reach = sweep.reach()[1];
    std::int64_t count = 0;
    for (const Sweep::Level& level : sweep.passes[1]) {
        if (!level.taps.empty()) {
            count += reach - std::ranges::min(level.taps, {}, &Sweep::Tap::offset).offset;
        }
    }
    return count;
}

/// The numbers were found by search on an NVIDIA H200. Depth comes first, as planes share their loads.
std::optional<Blocking> chooseBlocking(const Sweep& sweep, const Arithmetic& arithmetic, std::int64_t planes) {
    const Index3 reach = sweep.reach();
    const std::int64_t words = divideUp(arithmetic.accumulatorBytes(), 4);
    const std::int64_t levels = std::ssize(sweep.passes[1]);
    const std::int64_t carried = words * (carriedCells(sweep) + levels);
    const std::int64_t loaded = words * 2 * reach[2];
    if (carried + loaded > 232) {
        return std::nullopt;
    }
    const bool dense = arithmetic.weighted() && levels >= 5;
    Blocking blocking{.march = std::max<std::int64_t>(32, 26 * reach[1])};
    if (reach[1] == 0) {
        blocking.cells = loaded <= 10 ? 4 : loaded <= 50 ? 2 : 1;
        blocking.depth = dense ? 3 : arithmetic.weighted() && loaded <= 10 ? 4 : 8;
        blocking.group = arithmetic.weighted() && !dense ? 128 : 64;
    } else {
        const std::int64_t fitting = (150 - loaded) / carried;
        // Other borders, and doubles, need registers that this count leaves out.
        const bool lean = arithmetic.border().kernelCode() == 0 && words == 1;
        blocking.depth = std::clamp<std::int64_t>(fitting == 3 && !lean ? 2 : fitting, 1, dense ? 2 : 4);
        blocking.cells = (carried <= 8 * words || dense) && 2 * (blocking.depth * carried + loaded) <= 150 ? 2 : 1;
        blocking.group = carried <= 8 ? 160 : 96;
    }
    blocking.depth = std::min(blocking.depth, planes);
    const std::int64_t halo = divideUp(reach[0], blocking.cells * arithmetic.gpuPack());
    // With nearly every register taken, only small groups fill a multiprocessor.
    blocking.group = carried > 160 ? 64 : std::clamp<std::int64_t>(roundUp(18 * halo, 32), blocking.group, 256);
    return blocking;
}

}  // namespace

bool tryUnrolledSweep(Device& device, const Sweep& sweep, const Arithmetic& arithmetic, const DeviceVolume& in,
                      const DeviceVolume& out, const Progress& progress) {
    const std::int64_t weightBytes = arithmetic.weighted() ? sweep.tapCount() * arithmetic.accumulatorBytes() : 0;
    if (!device.worthSpecialising(out.region.voxelCount()) || sweep.tapCount() > 1000 ||
        weightBytes + 256 > device.argumentBytes() || in.region.end(0) >= std::int64_t{1} << 27) {
        return false;
    }
    std::optional<Blocking> blocking = chooseBlocking(sweep, arithmetic, out.region.size[2]);
    if (!blocking) {
        return false;
    }
    const Index3 reach = sweep.reach();
    const std::int64_t width = blocking->cells * arithmetic.gpuPack();
    const std::int64_t halo = divideUp(reach[0], width);
    const std::int64_t items = divideUp(out.region.end(0), width) - (out.region.start[0] & -width) / width;
    const std::int64_t largest = std::min(blocking->group, device.largestGroup()) - 2 * halo;
    if (largest < 2 * halo + 1) {
        return false;
    }
    const std::int64_t across = divideUp(items, largest);
    // Whole sectors of 32 bytes for each group, where there is room.
    const std::int64_t sector = divideUp(32, width * bytesOf(out.type));
    const std::int64_t outputItems = std::min(largest, roundUp(divideUp(items, across), sector));
    const std::int64_t group = std::min(roundUp(outputItems + 2 * halo, 32), device.largestGroup());

    const TapLists lists(sweep, blocking->cells, arithmetic.gpuPack());
    const std::int64_t planeBytes = lists.sharedCells() * group * roundUp(arithmetic.accumulatorBytes(), 4);
    const std::int64_t room = device.localMemoryBytes() - 8 * (blocking->depth + 2 * reach[2]) - 256;
    blocking->depth = std::min(blocking->depth, room / planeBytes);
    if (blocking->depth < 1) {
        return false;
    }
    const bool marches = reach[1] > 0 || out.region.size[1] > 1;
    const bool doubled = marches && 2 * blocking->depth * planeBytes <= std::min<std::int64_t>(room, 24 << 10);
    ProgramSource source = arithmetic.program("sweep_unrolled.cl", 1);
    source.define("PACK", arithmetic.gpuPack()).define("GROUP", group);
    source.define("CELLS", blocking->cells).define("DEPTH", blocking->depth);
    source.define("REACH_X", reach[0]).define("REACH_Y", reach[1]).define("REACH_Z", reach[2]);
    source.define("BUFFERS", doubled ? 2 : 1);
    source.define("IN_CHUNK", unsignedOfSize(width * bytesOf(in.type)));
    source.define("OUT_CHUNK", unsignedOfSize(width * bytesOf(out.type)));
    source.define("LEVELS0", std::ssize(sweep.passes[0])).define("LEVELS1", std::ssize(sweep.passes[1]));
    source.define("CONSTANT_BORDER", arithmetic.border().kernelCode() == 0);
    source.define("MARCHES", marches);
    source.define("FLIP", std::to_string(arithmetic.flip()) + "UL");
    lists.define(source);
    if (!device.specialised(source)) {
        return false;
    }

    const ArgumentBytes weights =
        arithmetic.accumulators(std::span(lists.weights()).first(arithmetic.weighted() ? lists.weights().size() : 1));
    const auto cost = static_cast<double>(sweep.tapCount() * arithmetic.accumulatorBytes());
    device.inSlabs(out.region, cost, progress, [&](const Region& slab) {
        for (const Region& part : tilesOf(slab, {slab.size[0], 65535 * blocking->march, 65535 * blocking->depth})) {
            const std::int64_t legs = divideUp(part.size[1], blocking->march);
            device.launch(
                source, "sweepUnrolled", {{across, divideUp(part.size[2], blocking->depth), legs}, {group, 1, 1}}, in,
                out.view(part), arithmetic.coding(), weights, arithmetic.border().kernelCode(),
                static_cast<std::int32_t>(outputItems), static_cast<std::int32_t>(divideUp(part.size[1], legs)));
        }
    });
    return true;
}

}  // namespace voxlens
