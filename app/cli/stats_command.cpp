#include <cstring>

#include "app/cli/json_output.h"
#include "app/cli/pipeline_input.h"
#include "app/cli/terminal.h"
#include "workflow/exporting.h"
#include "workflow/measuring.h"

namespace voxlens {
namespace {

/// Statistics without the histogram, as they pass between processes.
struct Moments {
    std::int64_t count;
    std::int64_t nanCount;
    double min;
    double max;
    Index3 minAt;
    Index3 maxAt;
    double mean;
    double deviation;
};

/// Adds the figures of voxels that come later in the image, so that the first extreme stays the first.
void addLater(Statistics& total, const Moments& part) {
    total.nanCount += part.nanCount;
    if (part.count == 0) {
        return;
    }
    if (total.count == 0 || part.min < total.min) {
        total.min = part.min;
        total.minAt = part.minAt;
    }
    if (total.count == 0 || part.max > total.max) {
        total.max = part.max;
        total.maxAt = part.maxAt;
    }
    total.count += part.count;
    const double share = static_cast<double>(part.count) / static_cast<double>(total.count);
    const double gap = part.mean - total.mean;
    total.mean = (1 - share) * total.mean + share * part.mean;
    total.deviation = std::sqrt((1 - share) * total.deviation * total.deviation +
                                share * part.deviation * part.deviation + share * (1 - share) * gap * gap);
}

/// Each process takes a slab along the slowest axis.
Statistics sharedStatistics(Engine& engine, const Pipeline& pipeline, Frame frame, Selection selection,
                            const Team& team, const Progress& progress) {
    const Region whole = selection.region.value_or(pipeline.info().region());
    const int axis = whole.size[2] > 1 ? 2 : 1;
    const std::int64_t from = whole.size[axis] * team.rank / team.size;
    selection.region =
        whole.slab(axis, whole.start[axis] + from, whole.size[axis] * (team.rank + 1) / team.size - from);
    const Statistics own =
        selection.region->empty() ? Statistics() : engine.statistics(pipeline, frame, selection, progress);
    Moments moments{own.count, own.nanCount, own.min, own.max, own.minAt, own.maxAt, own.mean, own.deviation};
    Statistics total;
    for (const std::string& message : team.exchange({reinterpret_cast<const char*>(&moments), sizeof moments})) {
        std::memcpy(&moments, message.data(), sizeof moments);
        addLater(total, moments);
    }
    return total;
}

OutputJson jsonOfStatistics(const Statistics& found, Frame frame, bool histogram) {
    const auto ifAny = [&](const OutputJson& value) { return found.count > 0 ? value : OutputJson(); };
    OutputJson entry{{"channel", frame.channel},
                     {"time", frame.time},
                     {"min", ifAny(jsonNumber(found.min))},
                     {"max", ifAny(jsonNumber(found.max))},
                     {"min_at", ifAny(found.minAt)},
                     {"max_at", ifAny(found.maxAt)},
                     {"mean", ifAny(jsonNumber(found.mean))},
                     {"std", ifAny(jsonNumber(found.deviation))},
                     {"count", found.count},
                     {"nan_count", found.nanCount}};
    if (histogram) {
        entry["histogram"] =
            ifAny({{"low", found.histogram.low}, {"high", found.histogram.high}, {"counts", found.histogram.counts}});
    }
    return entry;
}

void printStatistics(const Statistics& found, bool histogram) {
    const auto at = [](const Index3& p) {
        return "  at " + joined({std::to_string(p[0]), std::to_string(p[1]), std::to_string(p[2])}, ", ");
    };
    if (found.count > 0) {
        printField("min", readableNumber(found.min) + at(found.minAt));
        printField("max", readableNumber(found.max) + at(found.maxAt));
        printField("mean", readableNumber(found.mean));
        printField("std", readableNumber(found.deviation));
    }
    printField("count", std::to_string(found.count));
    if (found.nanCount > 0) {
        printField("NaN", std::to_string(found.nanCount));
    }
    const Histogram& bins = found.histogram;
    for (std::size_t i = 0; histogram && i < bins.counts.size(); ++i) {
        const double edge =
            bins.low + (bins.high - bins.low) * static_cast<double>(i) / static_cast<double>(bins.counts.size());
        printField("from " + readableNumber(edge), std::to_string(bins.counts[i]));
    }
}

}  // namespace

void statsCommand(const CommandLine& request) {
    const Team& team = request.writing.team;
    if (request.histogram && team.size > 1) {
        throw UsageError("--histogram cannot be shared among MPI processes; start it without mpirun");
    }
    const Pipeline pipeline = pipelineOf(request, recipeOf(request), true);
    const ImageInfo& info = pipeline.info();
    const Selection selection =
        selectionOf(request, pipeline, companionOf(request, request.mask, Role::Mask), warningsAbout(request, {}));
    Engine engine(request.engine);
    warnOfMixedDevices(team, engine, warningsAbout(request, {}));
    const std::vector<Frame> frames = info.frames();
    OutputJson entries = OutputJson::array();
    for (const Frame frame : frames) {
        const Statistics found = [&] {
            const ProgressLine line("statistics", team.leads());
            return team.size > 1 ? sharedStatistics(engine, pipeline, frame, selection, team, line.progress())
                                 : engine.statistics(pipeline, frame, selection, line.progress());
        }();
        const Frame inFile = frameInFile(request.source, frame);
        entries.push_back(jsonOfStatistics(found, inFile, request.histogram));
        if (!request.json && team.leads()) {
            if (frames.size() > 1) {
                std::cout << (entries.size() > 1 ? "\n" : "") << "channel " << inFile.channel << ", time "
                          << inFile.time << '\n';
            }
            printStatistics(found, request.histogram);
        }
    }
    if (request.json && team.leads()) {
        printJson(entries.size() == 1 ? entries.front() : entries);
    }
}

}  // namespace voxlens
