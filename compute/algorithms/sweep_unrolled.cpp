#include "compute/algorithms/sweep_unrolled.h"

#include "compute/algorithms/tap_lists.h"

namespace voxlens {
namespace {

/// What a work-item of sweep_unrolled.cl owns. The numbers were found by search on an NVIDIA H200.
struct Blocking {
    std::int64_t cells = 1;    ///< Along x.
    std::int64_t depth = 1;    ///< Planes.
    std::int64_t group = 128;  ///< The most items that should work together.
};

/// How the work-groups share a row.
struct RowShares {
    std::int64_t across;
    std::int64_t outputItems;
    std::int64_t group;  ///< With the items that only read the halo.
};

bool gathersFirst(const Sweep& sweep) {
    return sweep.order == Sweep::Order::ZXY;
}

/// Along the kernel's own x, y and z.
Index3 unrolledReach(const Sweep& sweep) {
    const Index3 reach = sweep.reach();
    return gathersFirst(sweep) ? Index3{reach[1], reach[0], reach[2]} : reach;
}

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

/// Depth comes first, as planes share their loads.
std::optional<Blocking> chooseBlocking(const Sweep& sweep, const Arithmetic& arithmetic) {
    const Index3 reach = sweep.reach();
    const std::int64_t words = divideUp(arithmetic.accumulatorBytes(), 4);
    const std::int64_t levels = std::ssize(sweep.passes[1]);
    const std::int64_t carried = words * (carriedCells(sweep) + levels);
    const std::int64_t loaded = words * 2 * reach[2];
    if (carried + loaded > 232 || sweep.tapCount() > 1000) {
        return std::nullopt;
    }
    const bool dense = arithmetic.weighted() && levels >= 5;
    Blocking blocking;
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
    const std::int64_t halo = divideUp(reach[0], blocking.cells * arithmetic.gpuPack());
    // With nearly every register taken, only small groups fill a multiprocessor.
    blocking.group = carried > 160 ? 64 : std::clamp<std::int64_t>(roundUp(18 * halo, 32), blocking.group, 256);
    return blocking;
}

/// With y last, a cell carries a single line of partial results, so the registers grow with the radius, not its square.
std::optional<Blocking> chooseGatheringBlocking(const Sweep& sweep, const Arithmetic& arithmetic) {
    const Index3 reach = unrolledReach(sweep);
    const std::int64_t registers = divideUp(arithmetic.accumulatorBytes(), 4) *
                                   (2 * reach[1] + std::max(2 * reach[2], 2 * std::ssize(sweep.passes[1])));
    if (registers > 232 || sweep.tapCount() > 4000) {
        return std::nullopt;
    }
    return Blocking{.depth = registers <= 60 ? 2 : 1, .group = 256};
}

std::optional<RowShares> shareRow(const Region& region, std::int64_t width, std::int64_t halo, std::int64_t voxelBytes,
                                  std::int64_t largestGroup) {
    const std::int64_t items = divideUp(region.end(0), width) - (region.start[0] & -width) / width;
    const std::int64_t largest = largestGroup - 2 * halo;
    if (largest < 2 * halo + 1) {
        return std::nullopt;
    }
    const std::int64_t across = divideUp(items, largest);
    // Whole sectors of 32 bytes for each group, where there is room.
    const std::int64_t outputItems =
        std::min(largest, roundUp(divideUp(items, across), divideUp(32, width * voxelBytes)));
    return RowShares{across, outputItems, std::min(roundUp(outputItems + 2 * halo, 32), largestGroup)};
}

ProgramSource unrolledProgram(const Sweep& sweep, const Arithmetic& arithmetic, const Blocking& blocking,
                              const TapLists& lists) {
    const Index3 reach = unrolledReach(sweep);
    const std::int64_t width = blocking.cells * arithmetic.gpuPack();
    ProgramSource source = arithmetic.program("sweep_unrolled.cl", 1);
    source.define("PACK", arithmetic.gpuPack()).define("CELLS", blocking.cells).define("DEPTH", blocking.depth);
    source.define("REACH_X", reach[0]).define("REACH_Y", reach[1]).define("REACH_Z", reach[2]);
    source.define("IN_CHUNK", unsignedOfSize(width * bytesOf(arithmetic.input())));
    source.define("OUT_CHUNK", unsignedOfSize(width * bytesOf(arithmetic.output())));
    source.define("LEVELS0", std::ssize(sweep.passes[0])).define("LEVELS1", std::ssize(sweep.passes[1]));
    source.define("GATHERS_FIRST", gathersFirst(sweep));
    source.define("CONSTANT_BORDER", arithmetic.border().kernelCode() == 0);
    source.define("FLIP", std::to_string(arithmetic.flip()) + "UL");
    lists.define(source);
    return source;
}

}  // namespace

bool tryUnrolledSweep(Device& device, const Sweep& sweep, const Arithmetic& arithmetic, const DeviceVolume& source,
                      const DeviceVolume& target, const Progress& progress) {
    const DeviceVolume in = sweep.order == Sweep::Order::YZX ? source.swappedYZ() : source;
    const DeviceVolume out = sweep.order == Sweep::Order::YZX ? target.swappedYZ() : target;
    const std::int64_t weightBytes = arithmetic.weighted() ? sweep.tapCount() * arithmetic.accumulatorBytes() : 0;
    if (!device.worthSpecialising(out.region.voxelCount()) || weightBytes + 256 > device.argumentBytes() ||
        in.region.end(0) >= std::int64_t{1} << 27) {
        return false;
    }
    std::optional<Blocking> blocking =
        gathersFirst(sweep) ? chooseGatheringBlocking(sweep, arithmetic) : chooseBlocking(sweep, arithmetic);
    if (!blocking) {
        return false;
    }
    const Index3 reach = unrolledReach(sweep);
    const std::int64_t width = blocking->cells * arithmetic.gpuPack();
    const TapLists lists(sweep, blocking->cells, arithmetic.gpuPack());
    const std::int64_t itemBytes = lists.sharedCells() * roundUp(arithmetic.accumulatorBytes(), 4);
    const std::int64_t room = device.localMemoryBytes() - 8 * (blocking->depth + 2 * reach[2]) - 256;
    const std::optional<RowShares> row =
        shareRow(out.region, width, divideUp(reach[0], width), bytesOf(out.type),
                 std::min({blocking->group, device.largestGroup(), room / itemBytes / 32 * 32}));
    if (!row) {
        return false;
    }
    const std::int64_t planeBytes = itemBytes * row->group;
    blocking->depth = std::min({blocking->depth, out.region.size[2], room / planeBytes});
    const bool marches = reach[1] > 0 || out.region.size[1] > 1;
    const bool doubled = marches && 2 * blocking->depth * planeBytes <= std::min<std::int64_t>(room, 24 << 10);
    ProgramSource program = unrolledProgram(sweep, arithmetic, *blocking, lists);
    program.define("GROUP", row->group).define("BUFFERS", doubled ? 2 : 1).define("MARCHES", marches);
    if (!device.specialised(program)) {
        return false;
    }

    const ArgumentBytes weights =
        arithmetic.accumulators(std::span(lists.weights()).first(arithmetic.weighted() ? lists.weights().size() : 1));
    const std::int64_t march = std::max<std::int64_t>(32, 26 * reach[1]);
    const auto cost = static_cast<double>(sweep.tapCount() * arithmetic.accumulatorBytes());
    device.inSlabs(out.region, gathersFirst(sweep) ? cost / 4 : cost, progress, [&](const Region& slab) {
        for (const Region& part : tilesOf(slab, {slab.size[0], 65535 * march, 65535 * blocking->depth})) {
            const std::int64_t legs = divideUp(part.size[1], march);
            device.launch(program, "sweepUnrolled",
                          {{row->across, divideUp(part.size[2], blocking->depth), legs}, {row->group, 1, 1}}, in,
                          out.view(part), arithmetic.coding(), weights, arithmetic.border().kernelCode(),
                          static_cast<std::int32_t>(row->outputItems),
                          static_cast<std::int32_t>(divideUp(part.size[1], legs)));
        }
    });
    return true;
}

}  // namespace voxlens
