#include "compute/algorithms/median_network.h"

#include <bit>

#include "compute/algorithms/selection_network.h"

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

/// Of a cell that a CPU takes through the tables.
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

/// The moves and the exchanges that a CPU reads.
std::pair<std::vector<MoveRow>, std::vector<ExchangeRow>> tablesOf(const SelectionNetwork& network,
                                                                   const DeviceVolume& in, const DeviceVolume& out) {
    using enum SelectionNetwork::Action;
    std::vector<MoveRow> moves;
    std::vector<ExchangeRow> exchanges;
    const int waste = network.slots;  // A branch costs more than a result that is not needed.
    for (const auto& [action, to, higher, first, second, at] : network.instructions) {
        if (action == Load || action == Store) {
            const DeviceVolume& volume = action == Load ? in : out;
            moves.push_back({volume.indexOf({at[0], at[1], at[2]}) - volume.origin,
                             (action == Load ? to : first) * networkCellBytes, action == Store});
            continue;
        }
        const ExchangeRow slots{action == Maximum ? waste : to,
                                action == Exchange  ? higher
                                : action == Maximum ? to
                                                    : waste,
                                first, second};
        std::ranges::transform(slots, exchanges.emplace_back().begin(),
                               [](int slot) { return slot * networkCellBytes; });
        ++moves.back().exchanges;
    }
    return {moves, exchanges};
}

/// A larger tile shares more, and needs more slots.
Index3 networkTile(const Index3& reach, const Index3& size, bool inRegisters) {
    const bool solid = reach[1] > 0 && reach[2] > 0;
    Index3 tile{1, 1, 1};
    for (int axis = 1; axis < 3; ++axis) {
        const std::int64_t most = solid && (inRegisters || axis == 2) ? 2 : inRegisters ? 4 : 16;
        tile[axis] = std::bit_floor(static_cast<std::uint64_t>(std::min({2 * reach[axis] + 1, most, size[axis]})));
    }
    return tile;
}

}  // namespace

bool tryMedianNetwork(Device& device, const Arithmetic& keys, const Index3& reach, const DeviceVolume& in,
                      const DeviceVolume& out, const Progress& progress) {
    const bool gpu = device.gpuSchedule();
    const Index3& size = out.region.size;
    const std::int64_t bytes = bytesOf(in.type);
    const std::int64_t cells = Region::whole({1, 1, 1}).grown(reach).voxelCount();
    const std::int64_t registers = bytes == 8 ? 100 : 200;
    if (gpu ? cells > registers || !device.worthSpecialising(productOf(size)) : cells * bytes > 600) {
        return false;
    }
    // A CPU's compiler cannot work in the background, so it only gets the squares and the cube that a rehearsal builds.
    const bool rehearsed = reach[2] == 0 ? reach[0] == reach[1] && reach[0] > 1 && reach[0] <= 5 && size[1] >= 4
                                         : reach == Index3{2, 2, 2} && size[1] > 1 && size[2] > 1;
    const bool compiled = gpu || rehearsed;
    const SelectionNetwork network = medianNetwork(reach, networkTile(reach, size, compiled));
    const std::int64_t lanes = gpu ? 1 : (compiled ? device.vectorBytes() : networkCellBytes) / bytes;
    const std::int64_t affordable =
        (reach[2] > 0 ? 16 : 12) * productOf(network.tile) * std::min(size[0], networkCellBytes / bytes);
    if (gpu ? network.slots > registers
            : std::ssize(network.instructions) > affordable ||
                  std::int64_t{network.slots} * networkCellBytes >= device.localMemoryBytes()) {
        return false;
    }
    const std::int64_t pack = gpu ? keys.gpuPack() : lanes;
    ProgramSource program = keys.program("median_network.cl", lanes).define("PACK", pack);
    if (compiled) {
        program.define("SLOTS", network.slots).define("INSTRUCTIONS", listOf(network));
    }
    if (gpu && !device.specialised(program)) {
        return false;
    }
    const Region tiles =
        out.region.slab(1, 0, divideUp(size[1], network.tile[1])).slab(2, 0, divideUp(size[2], network.tile[2]));
    const BufferPtr foundNaN = device.flag();
    const auto launch = [&](const auto&... more) {
        const auto cost = static_cast<double>(4 * std::ssize(network.instructions) * bytes);
        device.launchOverRows({program, "medianByNetwork", cost, pack}, out.view(tiles), progress, out.layout(),
                              int4Of(network.tile), in, keys.coding(), foundNaN, more...);
    };
    if (compiled) {
        launch();
    } else {
        const auto [moves, exchanges] = tablesOf(network, in, out);
        launch(device.table(moves), static_cast<std::int32_t>(moves.size()), device.table(exchanges),
               LocalBytes{std::int64_t{network.slots + 1} * networkCellBytes});
    }
    return !isFloat(in.type) || !device.isSet(foundNaN);
}

}  // namespace voxlens
