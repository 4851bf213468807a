#include "compute/algorithms/selection_network.h"

#include <map>

namespace voxlens {
namespace {

using Action = SelectionNetwork::Action;

/// Values by number, from the least to the greatest.
using Sorted = std::vector<int>;

/// Writes a network in which every value has a slot of its own, whether or not a median depends on it.
class NetworkWriter {
public:
    NetworkWriter(const Index3& reach, const Index3& tile) : reach_(reach), network_{tile} {
        const Region whole = Region::whole(tile);
        const std::int64_t cells = Region::whole({1, 1, 1}).grown(reach).voxelCount();
        const Region core = sharedBy(whole);
        select(whole, sorted(core), cells / 2, cells - core.voxelCount());
    }

    SelectionNetwork take() { return std::move(network_); }

private:
    /// The voxels that are in the box of every voxel of `part`.
    Region sharedBy(const Region& part) const {
        Region core;
        for (int axis = 0; axis < 3; ++axis) {
            core = core.slab(axis, part.end(axis) - 1 - reach_[axis], 2 * reach_[axis] + 2 - part.size[axis]);
        }
        return core;
    }

    /// Each median of `part` has `rank` among `candidates` and `unseen` more voxels, which differ from box to box.
    void select(const Region& part, Sorted candidates, std::int64_t rank, std::int64_t unseen) {
        const std::int64_t tooLow = std::max<std::int64_t>(0, rank - unseen);
        candidates.resize(std::min(std::ssize(candidates), rank + 1));
        candidates.erase(candidates.begin(), candidates.begin() + tooLow);
        if (part.voxelCount() == 1) {
            network_.instructions.push_back({.action = Action::Store, .first = candidates[0], .at = placeOf(part)});
            return;
        }
        const int axis = part.size[2] >= part.size[1] ? 2 : 1;
        const std::int64_t lower = part.size[axis] / 2;
        const std::int64_t upper = part.size[axis] - lower;
        const Region core = sharedBy(part);
        for (const auto& [half, more] :
             {std::pair{part.slab(axis, part.start[axis], lower), core.slab(axis, core.start[axis] - upper, upper)},
              {part.slab(axis, part.start[axis] + lower, upper), core.slab(axis, core.end(axis), lower)}}) {
            select(half, merged(candidates, sorted(more)), rank - tooLow, unseen - more.voxelCount());
        }
    }

    static std::array<int, 3> placeOf(const Region& box) {
        return {static_cast<int>(box.start[0]), static_cast<int>(box.start[1]), static_cast<int>(box.start[2])};
    }

    const Sorted& sorted(const Region& box) {
        Sorted& known = sorted_[{box.start, box.size}];
        if (!known.empty()) {
            return known;
        }
        if (box.voxelCount() == 1) {
            network_.instructions.push_back({.action = Action::Load, .to = network_.slots, .at = placeOf(box)});
            return known = {network_.slots++};
        }
        const int axis = box.size[2] > 1 && box.size[2] >= box.size[1] ? 2 : box.size[1] > 1 ? 1 : 0;
        const std::int64_t lower = box.size[axis] / 2;
        const Sorted& first = sorted(box.slab(axis, box.start[axis], lower));
        return known = merged(first, sorted(box.slab(axis, box.start[axis] + lower, box.size[axis] - lower)));
    }

    /// Batcher's odd-even merge.
    Sorted merged(const Sorted& a, const Sorted& b) {
        if (a.empty() || b.empty()) {
            return a.empty() ? b : a;
        }
        Sorted all;
        if (a.size() == 1 && b.size() == 1) {
            appendOrdered(all, a[0], b[0]);
            return all;
        }
        const auto everyOther = [](const Sorted& list, std::size_t first) {
            Sorted half;
            for (std::size_t index = first; index < list.size(); index += 2) {
                half.push_back(list[index]);
            }
            return half;
        };
        const Sorted even = merged(everyOther(a, 0), everyOther(b, 0));
        const Sorted odd = merged(everyOther(a, 1), everyOther(b, 1));
        const std::ptrdiff_t pairs = std::min(std::ssize(odd), std::ssize(even) - 1);
        all.push_back(even[0]);
        for (std::ptrdiff_t index = 0; index < pairs; ++index) {
            appendOrdered(all, odd[index], even[index + 1]);
        }
        all.insert(all.end(), odd.begin() + pairs, odd.end());
        all.insert(all.end(), even.begin() + pairs + 1, even.end());
        return all;
    }

    void appendOrdered(Sorted& list, int a, int b) {
        network_.instructions.push_back({Action::Exchange, network_.slots, network_.slots + 1, a, b});
        list.insert(list.end(), {network_.slots, network_.slots + 1});
        network_.slots += 2;
    }

    Index3 reach_;
    SelectionNetwork network_;
    std::map<std::pair<Index3, Index3>, Sorted> sorted_;
};

/// Leaves out what no median depends on, and lets values share a slot when their lives do not overlap. Seen from the
/// end, a value's life starts where it is last read.
SelectionNetwork compacted(const SelectionNetwork& wasteful) {
    constexpr int unread = -1;
    SelectionNetwork network{wasteful.tile};
    std::vector<int> slotOf(wasteful.slots, unread);
    std::vector<int> vacant;
    const auto written = [&](int value) { return vacant.emplace_back(slotOf[value]); };
    const auto read = [&](int value) {
        if (slotOf[value] == unread && vacant.empty()) {
            slotOf[value] = network.slots++;
        } else if (slotOf[value] == unread) {
            slotOf[value] = vacant.back();
            vacant.pop_back();
        }
        return slotOf[value];
    };
    for (std::size_t index = wasteful.instructions.size(); index-- > 0;) {
        SelectionNetwork::Instruction step = wasteful.instructions[index];
        const bool lower = step.action != Action::Store && slotOf[step.to] != unread;
        const bool higher = step.action == Action::Exchange && slotOf[step.higher] != unread;
        if (step.action == Action::Store) {
            step.first = read(step.first);
        } else if (!lower && !higher) {
            continue;
        } else if (step.action == Action::Load) {
            step.to = written(step.to);
        } else {
            step.action = lower && higher ? Action::Exchange : lower ? Action::Minimum : Action::Maximum;
            step.to = written(lower ? step.to : step.higher);
            step.higher = lower && higher ? written(step.higher) : 0;
            step.first = read(step.first);
            step.second = read(step.second);
        }
        network.instructions.push_back(step);
    }
    std::ranges::reverse(network.instructions);
    return network;
}

}  // namespace

SelectionNetwork medianNetwork(const Index3& reach, const Index3& tile) {
    return compacted(NetworkWriter(reach, tile).take());
}

}  // namespace voxlens
