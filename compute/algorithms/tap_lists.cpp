#include "compute/algorithms/tap_lists.h"

namespace voxlens {
namespace {

/// A level with a single tap of weight 1 needs no arithmetic.
bool onlyCopies(const Sweep::Level& level) {
    return level.taps.size() == 1 && level.taps.front().weight == 1;
}

}  // namespace

TapLists::TapLists(const Sweep& sweep, std::int64_t cells, std::int64_t pack) : cells_(cells), pack_(pack) {
    listAlongZ(sweep.passes[0]);
    if (sweep.order == Sweep::Order::ZXY) {
        listAlongX(sweep.passes[1], true);
        listAlongY(sweep.passes[2]);
    } else {
        listAlongY(sweep.passes[1]);
        listAlongX(sweep.passes[2], false);
    }
    if (weights_.empty()) {  // A kernel of zeros has no taps, but OpenCL has no empty arguments.
        weights_.push_back(0);
    }
}

void TapLists::define(ProgramSource& source) const {
    source.define("ALONG_Z", alongZ_).define("ALONG_Y", alongY_).define("ALONG_X", alongX_);
    source.define("SHARES", shares_).define("SHARED_CELLS", sharedCells()).define("TAPS", std::ssize(weights_));
}

void TapLists::listAlongZ(const std::vector<Sweep::Level>& levels) {
    for (std::size_t level = 0; level < levels.size(); ++level) {
        alongZ_ += levels[level].continues ? "" : "RESTART ";
        for (const Sweep::Tap& tap : levels[level].taps) {
            if (tap.source == Sweep::input && !levels[level].continues && onlyCopies(levels[level])) {
                appendCall(alongZ_, "COPY_INPUT", tap.offset);
            } else if (tap.source == Sweep::input) {
                appendCall(alongZ_, "INPUT", number(tap), tap.offset);
            } else {
                appendCall(alongZ_, "EARLIER", tap.source);
            }
        }
        appendCall(alongZ_, "KEEP", level);
    }
}

void TapLists::listAlongY(const std::vector<Sweep::Level>& levels) {
    for (std::size_t level = 0; level < levels.size(); ++level) {
        for (const Sweep::Tap& tap : levels[level].taps) {
            if (onlyCopies(levels[level])) {
                appendCall(alongY_, "COPY_LEVEL", level, tap.source, tap.offset);
            } else {
                appendCall(alongY_, "SCATTER", number(tap), level, tap.source, tap.offset);
            }
        }
        if (levels[level].continues) {
            appendCall(alongY_, "CONTINUE", level);
        }
    }
}

/// Minima may go `bySource`, so that a neighbour's cell is used up soon after it is loaded.
void TapLists::listAlongX(const std::vector<Sweep::Level>& levels, bool bySource) {
    std::vector<std::pair<Sweep::Tap, std::size_t>> taps;
    for (std::size_t level = 0; level < levels.size(); ++level) {
        for (const Sweep::Tap& tap : levels[level].taps) {
            taps.emplace_back(tap, level);
        }
    }
    if (bySource) {
        std::ranges::sort(taps, {}, [](const auto& tap) { return std::pair(tap.first.source, tap.first.offset); });
    }
    for (const auto& [tap, level] : taps) {
        const std::size_t index = number(tap);
        for (std::int64_t cell = 0; cell < cells_; ++cell) {
            const std::int64_t voxel = cell * pack_ + tap.offset;
            const std::int64_t first = pack_ == 2 ? voxel >> 1 : voxel;
            const std::string value = voxel % pack_ == 0 ? cellOf(tap.source, first)
                                                         : "straddle(" + cellOf(tap.source, first) + "," +
                                                               cellOf(tap.source, first + 1) + ")";
            appendCall(alongX_, "GATHER", index, level, cell);
            alongX_.insert(alongX_.size() - 1, "," + value);
        }
    }
    for (std::size_t level = 0; level < levels.size(); ++level) {
        if (levels[level].continues) {
            appendCall(alongX_, "CONTINUE_GATHERED", level);
        }
    }
}

std::size_t TapLists::number(const Sweep::Tap& tap) {
    weights_.push_back(tap.weight);
    return weights_.size() - 1;
}

/// Names a cell, counted from the work-item's first, and shares it if it is a neighbour's.
std::string TapLists::cellOf(int level, std::int64_t cell) {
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

}  // namespace voxlens
