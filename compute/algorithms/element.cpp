#include "compute/algorithms/element.h"

#include <bit>
#include <cmath>
#include <map>
#include <set>
#include <utility>

namespace voxlens {
namespace {

using Span = std::pair<int, int>;                       // The first and last offset of a chord.
using ChordColumn = std::vector<std::pair<int, Span>>;  // The chords at one x, each with its y, in order.

int lengthOf(Span span) {
    return span.second - span.first + 1;
}

bool covers(Span outer, Span inner) {
    return outer.first <= inner.first && inner.second <= outer.second;
}

/// Pass 0: a level for each chord. One that is little longer than the last continues it; any other is two overlapping
/// chords whose length is a power of two, as in Urbach and Wilkinson's table.
class ChordLevels {
public:
    /// `nested` chords each contain the one before, so that continuing reads every voxel once.
    ChordLevels(std::vector<Sweep::Level>& levels, bool nested) : levels_(levels), nested_(nested) {}

    int levelOf(Span span) {
        if (const auto found = known_.find(span); found != known_.end()) {
            return found->second;
        }
        Sweep::Level level;
        level.continues = !levels_.empty() && covers(span, last_);
        const int fresh = lengthOf(span) - (level.continues ? lengthOf(last_) : 0);
        if (nested_ || fresh <= 4) {
            for (int offset = span.first; offset <= span.second; ++offset) {
                if (!level.continues || !covers(last_, {offset, offset})) {
                    level.taps.push_back({Sweep::input, offset});
                }
            }
        } else {
            const auto half = static_cast<int>(std::bit_floor(static_cast<unsigned>(lengthOf(span) - 1)));
            level = {
                {{levelOf({span.first, span.first + half - 1})}, {levelOf({span.second - half + 1, span.second})}}};
        }
        levels_.push_back(std::move(level));
        last_ = span;
        return known_[span] = static_cast<int>(levels_.size()) - 1;
    }

private:
    std::vector<Sweep::Level>& levels_;
    bool nested_;
    std::map<Span, int> known_;
    Span last_;
};

std::int64_t areaOf(const ChordColumn& column) {
    std::int64_t area = 0;
    for (const auto& [y, span] : column) {
        area += lengthOf(span);
    }
    return area;
}

bool contains(const ChordColumn& outer, const ChordColumn& inner) {
    return std::ranges::all_of(inner, [&](const auto& chord) {
        const auto sameRow = [](const auto& a, const auto& b) { return a.first < b.first; };
        const auto [first, end] = std::equal_range(outer.begin(), outer.end(), chord, sameRow);
        return std::any_of(first, end, [&](const auto& other) { return covers(other.second, chord.second); });
    });
}

/// Σ weights[i] · |d[i]|^power ≤ limit, with the radii multiplied out.
BallEquation shapeEquation(const Vector3& radii, int power) {
    Vector3 powers{};
    std::ranges::transform(radii, powers.begin(), [power](double r) { return r < 1 ? 1 : power == 2 ? r * r : r; });
    const bool whole = std::ranges::all_of(radii, [](double r) { return r < 1 || r == std::floor(r); });
    return {{powers[1] * powers[2], powers[0] * powers[2], powers[0] * powers[1]},
            powers[0] * powers[1] * powers[2] * (whole ? 1 : 1 + 1e-12)};
}

}  // namespace

Index3 reachOf(const Vector3& radii) {
    return {static_cast<std::int64_t>(radii[0]), static_cast<std::int64_t>(radii[1]),
            static_cast<std::int64_t>(radii[2])};
}

std::int64_t tapsOfRound(const Index3& reach) {
    const auto [x, y, z] = reach;
    return 2 * (x + y + z) + x * y * z / std::max<std::int64_t>({x, y, z, 1});
}

BallEquation ballEquation(const Vector3& radii) {
    return shapeEquation(radii, 2);
}

Element Element::ofShape(Shape shape, const Vector3& radii, const Index3& reach) {
    const BallEquation equation = shapeEquation(radii, shape == Shape::Ball ? 2 : 1);
    const auto holds = [&](double x, double y, double z) {
        const Vector3& w = equation.weights;
        switch (shape) {
            case Shape::Ball:
                return w[0] * x * x + w[1] * y * y + w[2] * z * z <= equation.limit;
            case Shape::Diamond:
                return w[0] * std::abs(x) + w[1] * std::abs(y) + w[2] * z <= equation.limit;
            case Shape::Cross:
                return (x != 0) + (y != 0) + (z != 0) <= 1;
            case Shape::Box:
                break;
        }
        return true;
    };
    Element element;
    for (auto x = static_cast<int>(-reach[0]); x <= reach[0]; ++x) {
        int half = -1;  // Neighbouring chords differ little, so each search starts from the last.
        for (auto y = static_cast<int>(-reach[1]); y <= reach[1]; ++y) {
            while (half < reach[2] && holds(x, y, half + 1)) {
                ++half;
            }
            while (half >= 0 && !holds(x, y, half)) {
                --half;
            }
            if (half >= 0) {
                element.chords_.push_back({x, y, -half, half});
            }
        }
    }
    return element;
}

Element Element::ofCells(const Region& bounds, const std::function<bool(const Index3&)>& contains) {
    Element element;
    for (auto x = static_cast<int>(bounds.start[0]); x < bounds.end(0); ++x) {
        for (auto y = static_cast<int>(bounds.start[1]); y < bounds.end(1); ++y) {
            bool inside = false;
            for (auto z = static_cast<int>(bounds.start[2]); z < bounds.end(2); ++z) {
                const bool wasInside = std::exchange(inside, contains({x, y, z}));
                if (inside && wasInside) {
                    element.chords_.back().last = z;
                } else if (inside) {
                    element.chords_.push_back({x, y, z, z});
                }
            }
        }
    }
    return element;
}

Sweep Element::sweep() const {
    std::map<int, ChordColumn> columns;
    std::set<std::pair<int, Span>> spansByLength;
    for (const Chord& chord : chords_) {
        const Span span{chord.first, chord.last};
        columns[chord.x].emplace_back(chord.y, span);
        spansByLength.emplace(lengthOf(span), span);
    }
    Sweep sweep;
    const bool nested = std::ranges::adjacent_find(spansByLength, [](const auto& shorter, const auto& longer) {
                            return !covers(longer.second, shorter.second);
                        }) == spansByLength.end();
    ChordLevels chordLevels(sweep.passes[0], nested);
    for (const auto& [length, span] : spansByLength) {
        chordLevels.levelOf(span);
    }

    // Pass 1: a level for each different column. One that contains the last only adds the chords that differ.
    std::map<std::pair<std::int64_t, ChordColumn>, std::vector<int>> placesByArea;
    for (auto& [x, column] : columns) {
        const std::int64_t area = areaOf(column);
        placesByArea[{area, std::move(column)}].push_back(x);
    }
    sweep.passes[2].emplace_back();
    const ChordColumn* last = nullptr;
    for (const auto& [key, places] : placesByArea) {
        const ChordColumn& column = key.second;
        Sweep::Level level{.taps = {}, .continues = last != nullptr && contains(column, *last)};
        for (const auto& chord : column) {
            if (!level.continues || !std::ranges::binary_search(*last, chord)) {
                level.taps.push_back({chordLevels.levelOf(chord.second), chord.first});
            }
        }
        for (const int x : places) {
            sweep.passes[2].front().taps.push_back({static_cast<int>(sweep.passes[1].size()), x});
        }
        sweep.passes[1].push_back(std::move(level));
        last = &column;
    }
    return sweep;
}

}  // namespace voxlens
