#pragma once

#include <map>

#include "compute/algorithms/sweep.h"
#include "compute/device/program_source.h"

namespace voxlens {

/// A sweep as the lists of macro calls that sweep_unrolled.cl expects.
class TapLists {
public:
    /// For work-items of `cells` cells along x, each of `pack` voxels.
    TapLists(const Sweep& sweep, std::int64_t cells, std::int64_t pack);

    void define(ProgramSource& source) const;

    /// How many of its cells a work-item gives its neighbours, for each plane.
    std::int64_t sharedCells() const { return std::max<std::int64_t>(1, std::ssize(places_)); }
    const std::vector<double>& weights() const { return weights_; }

private:
    void listAlongZ(const std::vector<Sweep::Level>& levels);
    void listAlongY(const std::vector<Sweep::Level>& levels);
    void listAlongX(const std::vector<Sweep::Level>& levels, bool bySource);
    std::size_t number(const Sweep::Tap& tap);
    std::string cellOf(int level, std::int64_t cell);

    std::int64_t cells_;
    std::int64_t pack_;
    std::string alongZ_;
    std::string alongY_;
    std::string alongX_;
    std::string shares_;
    std::map<std::pair<int, std::int64_t>, std::int64_t> places_;
    std::vector<double> weights_;
};

}  // namespace voxlens
