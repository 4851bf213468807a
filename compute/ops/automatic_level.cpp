#include "compute/ops/automatic_level.h"

#include <cmath>
#include <numeric>

#include "compute/algorithms/level_choice.h"
#include "compute/ops/frame_statistics.h"
#include "compute/ops/threshold.h"

namespace voxlens {
namespace {

/// A bin for each integer while they span no more than `mostIntegers`, else `count` bins as NumPy makes them, with
/// edges of the voxels' own precision.
Binning levelBinning(VoxelType type, const ValueRange& range, double mostIntegers = 65536, int count = 256) {
    if (!isFloat(type) && range.high - range.low < mostIntegers) {
        return {range.low - 0.5, range.high + 0.5, static_cast<std::int64_t>(range.high - range.low) + 1};
    }
    Binning binning{range.low, range.high, count};
    const VoxelType precision = type == VoxelType::Float32 ? type : VoxelType::Float64;
    for (int bin = 0; bin < binning.count; ++bin) {
        binning.edges.push_back(nearestOf(precision, range.low + bin * (range.high / count - range.low / count)));
    }
    return binning;
}

/// The values of a frame that lie within a range.
struct Levels {
    ValueRange range;
    Binning binning;
    std::vector<std::int64_t> counts;

    double edge(std::int64_t bin) const { return bin < binning.count ? binning.edges[bin] : binning.high; }

    double centre(std::int64_t bin) const {
        return binning.edges.empty() ? binning.low + 0.5 + static_cast<double>(bin) : edge(bin) / 2 + edge(bin + 1) / 2;
    }

    std::int64_t total() const { return std::accumulate(counts.begin(), counts.end(), std::int64_t{0}); }
};

struct Split {
    double level;       ///< The centre of the last bin of the lower class.
    double separation;  ///< The share of the variance that lies between the classes.
};

/// The split with the most variance between the classes.
Split otsuSplit(const Levels& levels) {
    const std::vector<std::int64_t>& counts = levels.counts;
    const auto total = static_cast<long double>(levels.total());
    long double moment = 0;
    for (std::int64_t bin = 0; bin < std::ssize(counts); ++bin) {
        moment += static_cast<long double>(counts[bin]) * levels.centre(bin);
    }
    long double below = 0;
    long double momentBelow = 0;
    long double squares = 0;
    std::pair<long double, std::int64_t> best{-1, 0};
    for (std::int64_t bin = 0; bin < std::ssize(counts); ++bin) {
        below += counts[bin];
        momentBelow += static_cast<long double>(counts[bin]) * levels.centre(bin);
        squares += counts[bin] * std::pow(levels.centre(bin) - moment / total, 2);
        const long double gap = momentBelow / below - (moment - momentBelow) / (total - below);
        if (const long double variance = below * (total - below) * gap * gap; below < total && variance > best.first) {
            best = {variance, bin};
        }
    }
    return {levels.centre(best.second), static_cast<double>(best.first / total / squares)};
}

/// The few neighbouring bins that hold all but `strays` of the voxels, if there are such.
std::optional<ValueRange> crowdedRange(const Levels& levels, std::int64_t strays) {
    constexpr std::int64_t fewBins = 4;
    std::pair<std::int64_t, std::int64_t> best{0, 0};
    for (std::int64_t first = 0; first + fewBins <= std::ssize(levels.binning.edges); ++first) {
        const auto from = levels.counts.begin() + first;
        best = std::max(best, {std::accumulate(from, from + fewBins, std::int64_t{0}), first});
    }
    if (best.first == 0 || levels.total() - best.first > strays) {
        return std::nullopt;
    }
    return ValueRange{levels.edge(best.second), levels.edge(best.second + fewBins)};
}

Selection within(const NodePtr& input, const ValueRange& range) {
    return {.mask = windowNode(input, range)};
}

/// A few voxels far from the rest squeeze those into a bin or two. If a closer look shows two classes there, the few
/// were strays. If not, they are the objects.
double otsuLevel(const Request& request, const NodePtr& input, const ValueRange& whole) {
    const auto levelsOf = [&](const ValueRange& range, const Selection& selection) {
        const Binning binning = levelBinning(input->info.type, range);
        return Levels{
            range, binning,
            passOverFrame(request.upstream, input, request.frame, selection, range, binning, request.inputProgress)
                .histogram};
    };
    constexpr std::int64_t veryFew = 4;
    const Levels all = levelsOf(whole, {});
    const std::int64_t mostStrays = std::max(std::min(veryFew, all.total() / 10), all.total() / 1000);
    Levels close = all;
    while (const std::optional<ValueRange> crowded = crowdedRange(close, mostStrays - (all.total() - close.total()))) {
        const Selection selection = within(input, *crowded);
        const ValueRange range = rangeOfFrame(request.upstream, input, request.frame, selection, request.inputProgress);
        if (range.low >= range.high || (range.low == close.range.low && range.high == close.range.high)) {
            break;
        }
        close = levelsOf(range, selection);
    }
    // One bell of noise separates by 0.64, and even noise by 0.75.
    const double needed = all.total() - close.total() <= veryFew ? 0.68 : 0.8;
    const Split closer = otsuSplit(close);
    return closer.separation > needed ? closer.level : otsuSplit(all).level;
}

double meanLevel(const Request& request, const NodePtr& input, const ValueRange& range) {
    const auto meanOf = [&](const Selection& selection) {
        return passOverFrame(request.upstream, input, request.frame, selection, range, {range.low, range.high},
                             request.inputProgress)
            .mean();
    };
    const double mean = meanOf({});
    return std::isfinite(mean) ? mean : meanOf(within(input, range));
}

Bins binsOf(const Request& request, const ValueRange& range, const Binning& binning) {
    const Levels levels{range, binning,
                        passOverFrame(request.upstream, request.node.inputs.front().node, request.frame, {}, range,
                                      binning, request.inputProgress)
                            .histogram};
    Bins bins{{}, {levels.counts.begin(), levels.counts.end()}};
    for (std::int64_t bin = 0; bin < binning.count; ++bin) {
        bins.centres.push_back(levels.centre(bin));
    }
    return bins;
}

}  // namespace

double automaticLevel(const Request& request, LevelMethod method) {
    const NodePtr& input = request.node.inputs.front().node;
    return std::any_cast<double>(request.upstream.remember(*input, request.frame, Signature("level", method), [&] {
        const ValueRange range = rangeOfInput(request);
        if (range.empty() || range.low == range.high) {
            return range.low;
        }
        const VoxelType type = input->info.type;
        switch (method) {
            case LevelMethod::Otsu:
                return otsuLevel(request, input, range);
            case LevelMethod::Li:
                return liLevel(binsOf(request, range, levelBinning(type, range, 65536, 65536)), range.low);
            case LevelMethod::Triangle:
                return triangleLevel(binsOf(request, range, levelBinning(type, range)));
            case LevelMethod::Yen:
                return yenLevel(binsOf(request, range, levelBinning(type, range)));
            case LevelMethod::Mean:
                break;
        }
        return meanLevel(request, input, range);
    }));
}

std::vector<double> phaseLevels(const Request& request, int count) {
    const Node& input = *request.node.inputs.front().node;
    return std::any_cast<std::vector<double>>(
        request.upstream.remember(input, request.frame, Signature("phase levels", count), [&] {
            const ValueRange range = rangeOfInput(request);
            std::vector<double> levels(count - 1, range.low);
            std::ptrdiff_t filled = 1;
            if (range.low < range.high) {
                const Binning binning = levelBinning(input.info.type, range, 256);
                const Bins bins = binsOf(request, range, binning);
                filled = std::ssize(bins.counts) - std::ranges::count(bins.counts, 0);
                const int classes = static_cast<int>(std::clamp<std::ptrdiff_t>(filled, 2, count));
                std::ranges::fill(levels, range.high);
                // A level at a wide bin's centre cuts that bin in two, which is not needed where an empty one follows.
                std::ranges::transform(multiOtsuBins(bins, classes), levels.begin(), [&](std::size_t bin) {
                    return bins
                        .centres[!binning.edges.empty() && bin + 1 < bins.counts.size() && bins.counts[bin + 1] == 0
                                     ? bin + 1
                                     : bin];
                });
            }
            if (filled < count) {
                request.upstream.warn(input, "phases: the image has fewer than " + std::to_string(count) +
                                                 " clearly different values, so the last phases are empty");
            }
            return levels;
        }));
}

}  // namespace voxlens
