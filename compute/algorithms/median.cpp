#include "compute/algorithms/median.h"

#include <bit>

#include "compute/algorithms/median_ranks.h"
#include "compute/algorithms/padding.h"
#include "compute/algorithms/selection_network.h"
#include "compute/algorithms/transposed.h"

namespace voxlens {
namespace {

// Twins of the structs in median_network.cl.
struct MoveRow {
    std::int64_t place;
    std::int32_t slot;
    std::int32_t stores;
    std::int32_t exchanges = 0;
};

using ExchangeRow = std::array<std::int32_t, 4>;

/// Of a cell that a CPU takes through a network.
constexpr int networkCellBytes = 128;

std::string listOf(const SelectionNetwork& network) {
    std::string list;
    for (const auto& [action, to, higher, first, second, at] : network.instructions) {
        switch (action) {
            case SelectionNetwork::Action::Load:
                appendCall(list, "LOAD_VOXELS", to, at[0], at[1], at[2]);
                break;
            case SelectionNetwork::Action::Store:
                appendCall(list, "STORE_VOXELS", first, at[1], at[2]);
                break;
            case SelectionNetwork::Action::Minimum:
                appendCall(list, "LEAST", to, first, second);
                break;
            case SelectionNetwork::Action::Maximum:
                appendCall(list, "GREATEST", to, first, second);
                break;
            case SelectionNetwork::Action::Exchange:
                appendCall(list, "EXCHANGE", to, higher, first, second);
                break;
        }
    }
    return list;
}

/// The network that beats sorting tiles, if there is one: on a GPU it has to fit the registers.
std::optional<SelectionNetwork> networkFor(const Device& device, const Index3& reach, const DeviceVolume& out) {
    const bool gpu = device.gpuSchedule();
    const std::int64_t bytes = bytesOf(out.type);
    const std::int64_t cells = Region::whole({1, 1, 1}).grown(reach).voxelCount();
    const std::int64_t slots = bytes == 8 ? 100 : 200;
    if (gpu ? cells > slots || !device.worthSpecialising(out.region.voxelCount()) : cells * bytes > 600) {
        return std::nullopt;
    }
    Index3 tile{1, 1, 1};
    for (int axis = 1; axis < 3; ++axis) {
        const std::int64_t most = reach[1] > 0 && reach[2] > 0 && (gpu || axis == 2) ? 2 : gpu ? 4 : 16;
        tile[axis] = std::bit_floor(static_cast<std::uint64_t>(std::min({2 * reach[axis] + 1, most, out.region.size[axis]})));
    }
    SelectionNetwork network = medianNetwork(reach, tile);
    const std::int64_t lanes = std::min(out.region.size[0], networkCellBytes / bytes);
    const bool quick = gpu ? network.slots <= slots
                           : std::ssize(network.instructions) <= (reach[2] > 0 ? 16 : 12) * productOf(tile) * lanes &&
                                 network.slots * networkCellBytes < device.localMemoryBytes();
    return quick ? std::optional(std::move(network)) : std::nullopt;
}

/// The boxes that `outer` has beside `inner`.
std::vector<Region> shellAround(const Region& inner, Region outer) {
    std::vector<Region> boxes;
    for (int axis = 2; axis >= 0; --axis) {
        boxes.push_back(outer.slab(axis, outer.start[axis], inner.start[axis] - outer.start[axis]));
        boxes.push_back(outer.slab(axis, inner.end(axis), outer.end(axis) - inner.end(axis)));
        outer = outer.slab(axis, inner.start[axis], inner.size[axis]);
    }
    std::erase_if(boxes, std::mem_fn(&Region::empty));
    return boxes;
}

/// Says whether `out` is done. It is not if a GPU's program is still being built, or if there is NaN.
bool tryNetwork(Device& device, const Arithmetic& keys, const SelectionNetwork& network, const DeviceVolume& in,
                const DeviceVolume& out, const Progress& progress) {
    const bool gpu = device.gpuSchedule();
    const std::int64_t lanes = gpu ? 1 : networkCellBytes / bytesOf(in.type);
    const std::int64_t pack = gpu ? keys.gpuPack() : lanes;
    ProgramSource program = keys.program("median_network.cl", lanes).define("PACK", pack);
    if (gpu && !device.specialised(program.define("SLOTS", network.slots).define("INSTRUCTIONS", listOf(network)))) {
        return false;
    }
    const Index3& size = out.region.size;
    const Region tiles =
        out.region.slab(1, 0, divideUp(size[1], network.tile[1])).slab(2, 0, divideUp(size[2], network.tile[2]));
    const BufferPtr foundNaN = device.flag();
    const auto launch = [&](const auto&... more) {
        const auto cost = static_cast<double>(4 * std::ssize(network.instructions) * bytesOf(in.type));
        device.launchOverRows({program, "medianByNetwork", cost, pack}, out.view(tiles), progress, out.layout(),
                              int4Of(network.tile), in, keys.coding(), foundNaN, more...);
    };
    if (gpu) {
        launch();
    } else {
        std::vector<MoveRow> moves;
        std::vector<ExchangeRow> exchanges;
        const int waste = network.slots;  // A branch costs more than a result that is not needed.
        for (const auto& [action, to, higher, first, second, at] : network.instructions) {
            using enum SelectionNetwork::Action;
            if (action == Load || action == Store) {
                const DeviceVolume& volume = action == Load ? in : out;
                moves.push_back({volume.indexOf({at[0], at[1], at[2]}) - volume.origin,
                                 (action == Load ? to : first) * networkCellBytes, action == Store});
                continue;
            }
            const ExchangeRow slots{action == Maximum ? waste : to, action == Exchange ? higher : action == Maximum ? to : waste, first, second};
            std::ranges::transform(slots, exchanges.emplace_back().begin(), [](int slot) { return slot * networkCellBytes; });
            ++moves.back().exchanges;
        }
        launch(device.table(moves), static_cast<std::int32_t>(moves.size()), device.table(exchanges),
               LocalBytes{std::int64_t{waste + 1} * networkCellBytes});
    }
    return !isFloat(in.type) || !device.isSet(foundNaN);
}

void runSmallest(Device& device, const Arithmetic& keys, const Index3& box, const DeviceVolume& in,
                 const DeviceVolume& out, const Progress& progress) {
    const std::int64_t lanes = device.gpuSchedule() ? 1 : 64 / bytesOf(in.type);
    const std::int64_t pack = device.gpuSchedule() ? keys.gpuPack() : lanes;
    ProgramSource program = keys.program("median_smallest.cl", lanes);
    program.define("PACK", pack).define("SIDE", box[0]).define("PLANES", box[2]);
    device.launchOverRows({program, "median", static_cast<double>(6 * productOf(box) * bytesOf(in.type)), pack}, out,
                          progress, in, keys.coding());
}

void runHistograms(Device& device, const Arithmetic& keys, const Index3& reach, const DeviceVolume& in,
                   const DeviceVolume& out, const Progress& progress) {
    const Index3& size = out.region.size;
    const Index3 tile{divideUp(size[0], divideUp(size[0], 512)), divideUp(size[1], divideUp(size[1], 1024)), 1};
    const std::vector<Region> tiles = tilesOf(out.region, tile);
    std::vector<Layout> boxes;
    std::ranges::transform(tiles, std::back_inserter(boxes), [&](const Region& box) { return out.view(box).layout(); });
    const BufferPtr table = device.table(boxes);
    const std::int64_t units = device.info().computeUnits;
    const auto cost = static_cast<double>(1000 * productOf(tile) * units);
    device.inBatches(divideUp(std::ssize(tiles), units), cost, progress, [&](std::int64_t first, std::int64_t end) {
        device.launch(keys.program("median_histograms.cl", 1), "medianByHistograms",
                      {.groups = {std::min(end * units, std::ssize(tiles)) - first * units, 1, 1}}, out.buffer, table,
                      static_cast<std::int32_t>(first * units), in, keys.coding(), int4Of(reach),
                      LocalBytes{(tile[0] + 2 * reach[0]) * 256});
    });
}

}  // namespace

void runMedian(Device& device, const Index3& reach, const Border& border, const DeviceVolume& in,
               const DeviceVolume& out, const Progress& progress) {
    if (const int axis = prefersTransposed(device, reach, out.region) ? 1 : axisForRows(in.region.size); axis != 0) {
        return runAlong(axis, device, in, out, progress, [&](auto& from, auto& to, const Progress& part) {
            runMedian(device, turnedAlong(axis, reach), border, from, to, part);
        });
    }
    const Region inner = out.region.intersected(in.region.grown({-reach[0], -reach[1], -reach[2]}));
    if (!device.gpuSchedule() && inner != out.region && inner.voxelCount() * 256 > out.region.voxelCount() * 255) {
        // Only the rim needs a padded copy.
        for (const Region& rim : shellAround(inner, out.region)) {
            runMedian(device, reach, border, in, out.view(rim), progress.part(0, 0));
        }
        return runMedian(device, reach, border, in, out.view(inner), progress);
    }
    const Region needed = out.region.grown(reach);
    const DeviceVolume source =
        in.region.contains(needed) ? in : padded(device, in, needed, border, progress.part(0, 0.1));
    const Arithmetic keys = Arithmetic::extreme(in.type, Extreme::Minimum, border);
    const Index3 box = Region::whole({1, 1, 1}).grown(reach).size;
    if (box[0] == box[1] && box[0] > 1 && productOf(box) <= 27) {
        return runSmallest(device, keys, box, source, out, progress.part(0.1, 1));
    }
    const bool flatBytes = bytesOf(in.type) == 1 && reach[2] == 0 && out.region.size[1] > 2 * reach[1];
    if (!device.gpuSchedule() && flatBytes && productOf(box) > 200 && device.localMemoryBytes() >= 160 << 10) {
        return runHistograms(device, keys, reach, source, out, progress.part(0.1, 1));
    }
    const std::optional<SelectionNetwork> network = networkFor(device, reach, out);
    const double tried = !network ? 0.1 : isFloat(in.type) ? 0.5 : 1;
    if (!network || !tryNetwork(device, keys, *network, source, out, progress.part(0.1, tried))) {
        runRankedMedian(device, keys, reach, source, out, progress.part(isFloat(in.type) ? tried : 0.1, 1));
    }
}

}  // namespace voxlens
