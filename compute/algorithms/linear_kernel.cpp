#include "compute/algorithms/linear_kernel.h"

#include <cmath>
#include <numeric>
#include <optional>

namespace voxlens {
namespace {

using Line = LinearKernel::Line;
using Term = LinearKernel::Term;

double absoluteSumOf(const std::vector<double>& weights) {
    return std::accumulate(weights.begin(), weights.end(), 0.0, [](double sum, double w) { return sum + std::abs(w); });
}

bool allWhole(const std::vector<double>& weights) {
    return std::ranges::all_of(weights, [](double w) { return w == std::trunc(w) && std::abs(w) < 0x1p53; });
}

Line lineThrough(const Index3& size, const std::vector<double>& cells, Index3 at, int axis) {
    Line line;
    for (at[axis] = 0; at[axis] < size[axis]; ++at[axis]) {
        line.push_back(cells[at[0] + size[0] * (at[1] + size[1] * at[2])]);
    }
    return line;
}

/// If the cells are a product at all, they are the product of the three lines through the largest cell, suitably
/// scaled.
std::optional<Term> factorised(const Index3& size, const std::vector<double>& cells, double tolerance) {
    const auto peak = std::ranges::max_element(cells, {}, [](double w) { return std::abs(w); }) - cells.begin();
    if (cells[peak] == 0) {
        return Term{Line{0}, Line{1}, Line{1}};
    }
    const Index3 at{peak % size[0], peak / size[0] % size[1], peak / size[0] / size[1]};
    const bool whole = allWhole(cells);
    Term term{lineThrough(size, cells, at, 0), lineThrough(size, cells, at, 1), lineThrough(size, cells, at, 2)};
    for (int axis = 1; axis < 3; ++axis) {
        Line& line = term[axis];
        const auto commonFactor = [](std::int64_t factor, double w) {
            return std::gcd(factor, static_cast<std::int64_t>(w));
        };
        const double factor =
            whole ? static_cast<double>(std::accumulate(line.begin(), line.end(), std::int64_t{0}, commonFactor))
                  : cells[peak];
        std::ranges::transform(line, line.begin(), [factor](double w) { return w / factor; });
        std::ranges::transform(term[0], term[0].begin(), [pivot = line[at[axis]]](double w) { return w / pivot; });
    }
    double error = 0;
    for (std::int64_t cell = 0; cell < std::ssize(cells); ++cell) {
        error += std::abs(cells[cell] - term[0][cell % size[0]] * term[1][cell / size[0] % size[1]] *
                                            term[2][cell / size[0] / size[1]]);
    }
    const bool fits = whole ? error == 0 && allWhole(term[0]) : error <= tolerance * absoluteSumOf(cells);
    return fits ? std::optional(term) : std::nullopt;
}

/// A line of `length` that picks the voxel at `index`.
Line impulse(std::int64_t length, std::int64_t index) {
    Line line(length);
    line[index] = 1;
    return line;
}

/// Zero weights are left out, so that they cost nothing and do not spread NaN.
void appendTaps(Sweep::Level& level, int source, const Line& line) {
    for (int index = 0; index < std::ssize(line); ++index) {
        if (line[index] != 0) {
            level.taps.push_back({source, index - static_cast<int>(line.size() / 2), line[index]});
        }
    }
}

/// The place of `line` in `lines`, to which it is added if it is new.
int placeOf(std::vector<Line>& lines, const Line& line) {
    const auto place = std::ranges::find(lines, line) - lines.begin();
    if (place == std::ssize(lines)) {
        lines.push_back(line);
    }
    return static_cast<int>(place);
}

}  // namespace

LinearKernel::LinearKernel(const Index3& size, const std::vector<double>& cells, double tolerance) {
    if (const std::optional<Term> term = factorised(size, cells, tolerance)) {
        terms_ = {*term};
        return;
    }
    for (std::int64_t x = 0; x < size[0]; ++x) {
        for (std::int64_t z = 0; z < size[2]; ++z) {
            Line column = lineThrough(size, cells, {x, 0, z}, 1);
            if (absoluteSumOf(column) != 0) {
                terms_.push_back({impulse(size[0], x), std::move(column), impulse(size[2], z)});
            }
        }
    }
}

Index3 LinearKernel::reach() const {
    Index3 farthest{};
    for (const Term& term : terms_) {
        for (int axis = 0; axis < 3; ++axis) {
            farthest[axis] = std::max(farthest[axis], std::ssize(term[axis]) / 2);
        }
    }
    return farthest;
}

bool LinearKernel::hasLongLines() const {
    return terms_.size() <= 3 && std::ranges::max(reach()) >= 14;
}

WeightBound LinearKernel::bound() const {
    WeightBound bound{0, true};
    for (const Term& term : terms_) {
        bound.absoluteSum += absoluteSumOf(term[0]) * absoluteSumOf(term[1]) * absoluteSumOf(term[2]);
        bound.integers = bound.integers && std::ranges::all_of(term, allWhole);
    }
    return bound;
}

void LinearKernel::forEachCell(const std::function<void(const Index3& offset, double weight)>& visit) const {
    for (const Term& term : terms_) {
        std::array<Sweep::Level, 3> lines;
        for (int axis = 0; axis < 3; ++axis) {
            appendTaps(lines[axis], Sweep::input, term[axis]);
        }
        for (const Sweep::Tap& z : lines[2].taps) {
            for (const Sweep::Tap& y : lines[1].taps) {
                for (const Sweep::Tap& x : lines[0].taps) {
                    visit({x.offset, y.offset, z.offset}, x.weight * y.weight * z.weight);
                }
            }
        }
    }
}

Sweep LinearKernel::sweep(bool swapsYZ) const {
    // Terms with the same first line share a level of pass 0, and those with the same line along x a level of pass 1.
    const bool shares = !hasLongLines();
    std::vector<Line> firstLines;
    std::vector<Line> lastLines;
    Sweep sweep{.passes = {}, .order = swapsYZ ? Sweep::Order::YZX : Sweep::Order::ZYX};
    for (const Term& term : terms_) {
        const int source = placeOf(firstLines, term[swapsYZ ? 1 : 2]);
        if (!shares) {
            lastLines.push_back(term[0]);
        }
        const int level = shares ? placeOf(lastLines, term[0]) : static_cast<int>(lastLines.size()) - 1;
        sweep.passes[1].resize(lastLines.size());
        appendTaps(sweep.passes[1][level], source, term[swapsYZ ? 2 : 1]);
    }
    for (const Line& line : firstLines) {
        appendTaps(sweep.passes[0].emplace_back(), Sweep::input, line);
    }
    for (Sweep::Level& level : sweep.passes[1]) {
        std::ranges::stable_sort(level.taps, {}, &Sweep::Tap::offset);
    }
    sweep.passes[2].emplace_back();
    for (int level = 0; level < std::ssize(lastLines); ++level) {
        appendTaps(sweep.passes[2].front(), level, lastLines[level]);
    }
    return sweep;
}

}  // namespace voxlens
