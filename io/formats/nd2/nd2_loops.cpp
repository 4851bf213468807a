#include "io/formats/nd2/nd2_loops.h"

namespace voxlens {
namespace {

enum Nd2LoopType { Nd2Time = 1, Nd2Positions = 2, Nd2Depth = 4, Nd2Spectrum = 6, Nd2Phases = 8 };

/// The items of `list` that were not switched off. `flags` has a byte or a child for each.
std::vector<const TagTree*> validNd2Items(const TagTree& list, const TagTree& flags) {
    std::vector<const TagTree*> items;
    for (std::size_t index = 0; index < list.children.size(); ++index) {
        if (index < flags.children.size() ? flags.children[index].number != 0
                                          : index >= flags.text.size() || flags.text[index] != 0) {
            items.push_back(&list.children[index]);
        }
    }
    return items;
}

Nd2Loop nd2LoopOf(const TagTree& level) {
    const TagTree& stated = level["uLoopPars"];
    const TagTree& settings =
        stated.children.size() == 1 && !stated.child(0).children.empty() ? stated.child(0) : stated;
    Nd2Loop loop{Nd2Loop::Kind::Other, settings["uiCount"].count()};
    const std::int64_t type = level["eType"].count();
    if (type == Nd2Time) {
        loop = {Nd2Loop::Kind::Time, loop.count, settings["dPeriod"].number / 1000};
    } else if (type == Nd2Phases) {
        loop = {Nd2Loop::Kind::Time, 0};
        const auto phases = validNd2Items(settings["pPeriod"], settings["pPeriodValid"]);
        for (const TagTree* phase : phases) {
            loop.count += std::min<std::int64_t>((*phase)["uiCount"].count(), 1 << 30);
            loop.step = phases.size() == 1 ? (*phase)["dPeriod"].number / 1000 : 0;
        }
    } else if (type == Nd2Depth) {
        const double range = settings["dZHigh"].number - settings["dZLow"].number;
        const double step = settings["dZStep"].number;
        loop.kind = Nd2Loop::Kind::Depth;
        loop.step = std::abs(step != 0 || loop.count < 2 ? step : range / static_cast<double>(loop.count - 1));
    } else if (type == Nd2Positions) {
        loop.kind = Nd2Loop::Kind::Position;
        const TagTree& points = settings["Points"].children.empty() ? settings["dPosX"] : settings["Points"];
        for (const TagTree* point : validNd2Items(points, level["pItemValid"])) {
            loop.names.push_back((*point)["dPosName"].text + (*point)["pPosName"].text);
        }
        loop.count = points.children.empty() ? loop.count : std::ssize(loop.names);
    }
    return loop;
}

/// A loop over wavelengths takes no frames of its own. Of alternatives at one depth, the longest counts.
void takeNd2Loops(const TagTree& level, std::size_t depth, std::vector<Nd2Loop>& loops) {
    if (level["eType"].count() != Nd2Spectrum) {
        const Nd2Loop loop = nd2LoopOf(level);
        if (loop.count == 0) {
            return;
        }
        if (depth == loops.size()) {
            loops.push_back(loop);
        } else if (loops[depth].kind == loop.kind && loops[depth].count < loop.count) {
            loops[depth] = loop;
        }
        ++depth;
    }
    for (const TagTree& inner : level["ppNextLevelEx"].children) {
        takeNd2Loops(inner, depth, loops);
    }
    for (const TagTree& phase : level["uLoopPars"]["pSubLoops"].children) {
        for (const TagTree& inner : phase["ppNextLevelEx"].children) {
            takeNd2Loops(inner["SLxExperiment"].children.empty() ? inner : inner["SLxExperiment"], depth, loops);
        }
    }
}

}  // namespace

std::vector<Nd2Loop> nd2Loops(const TagTree& experiment, std::int64_t frames, std::vector<std::string>& warnings) {
    std::vector<Nd2Loop> loops;
    takeNd2Loops(experiment, 0, loops);
    if (loops.empty()) {
        return {{Nd2Loop::Kind::Time, frames}};
    }
    std::int64_t used = 1;
    bool stopped = false;
    std::for_each(loops.rbegin(), loops.rend(), [&](Nd2Loop& loop) {
        stopped = stopped || loop.count > frames / used;
        loop.count = std::min(loop.count, frames / used);
        used *= loop.count;
    });
    if (stopped || used < frames) {
        warnings.push_back(
            std::string(stopped ? "the acquisition was stopped early"
                                : "the file has more frames than its experiment describes, so its axes may be wrong") +
            "; " + std::to_string(used) + " of its " + std::to_string(frames) + " frames are used");
    }
    return loops;
}

}  // namespace voxlens
