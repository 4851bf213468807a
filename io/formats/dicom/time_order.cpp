#include "io/formats/dicom/time_order.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "compute/image/duration.h"

namespace voxlens {
namespace {

using DicomClock = double DicomFrame::*;

/// Time stamps without a date, or with one that did not turn, may pass midnight.
std::vector<double> readingsOf(const DicomPosition& position, DicomClock clock) {
    constexpr double day = 86'400;
    std::vector<double> readings;
    for (const DicomSlice& slice : position) {
        const int days = clock == &DicomFrame::seconds ? slice.frame().day - position.front().frame().day : 0;
        readings.push_back(slice.frame().*clock + day * days);
    }
    const auto [first, last] = std::ranges::minmax(readings);
    const bool oneDate = std::ranges::all_of(
        position, [&](const DicomSlice& slice) { return slice.frame().day == position.front().frame().day; });
    for (double& reading : readings) {
        reading +=
            clock == &DicomFrame::seconds && oneDate && first < day / 6 && last > day * 5 / 6 && reading < day / 2 ? day
                                                                                                                   : 0;
    }
    return readings;
}

/// The mean step, if no step is far from it.
std::optional<double> evenStepOf(const std::vector<double>& readings) {
    const double step = (readings.back() - readings.front()) / static_cast<double>(readings.size() - 1);
    const auto uneven = [step](double before, double after) {
        return !(std::abs(after - before - step) <= 0.1 * step);
    };
    return std::ranges::adjacent_find(readings, uneven) == readings.end() ? std::optional(step) : std::nullopt;
}

/// Trigger times count the phases of a heartbeat if they step evenly through it. In a series over several beats they
/// only jitter, or start again.
bool countsPhases(const std::vector<double>& readings) {
    return readings.size() == 1 || (evenStepOf(readings) && readings.back() > 1.5 * readings.front());
}

}  // namespace

void sortByNumber(std::vector<DicomSlice>& slices) {
    std::ranges::stable_sort(slices, {}, [](const DicomSlice& slice) {
        return std::tuple(slice.frame().timeIndex, slice.file->header.instanceNumber, slice.frameIndex);
    });
}

void sortInTime(std::vector<DicomPosition>& positions, std::vector<std::string>& warnings) {
    std::ranges::for_each(positions, sortByNumber);
    const auto serves = [](const DicomPosition& position, DicomClock clock) {
        std::vector<double> readings = readingsOf(position, clock);
        std::ranges::sort(readings);
        return std::ranges::adjacent_find(readings) == readings.end() &&
               (clock != &DicomFrame::triggerMs || countsPhases(readings));
    };
    for (const DicomClock clock : {&DicomFrame::timeIndex, &DicomFrame::triggerMs, &DicomFrame::referenceMs,
                                   &DicomFrame::seconds, &DicomFrame::acquisition}) {
        if (!std::ranges::all_of(positions, [&](const DicomPosition& position) { return serves(position, clock); })) {
            continue;
        }
        for (DicomPosition& position : positions) {
            const std::vector<double> readings = readingsOf(position, clock);
            std::map<double, DicomSlice> ordered;
            for (std::size_t index = 0; index < position.size(); ++index) {
                ordered[readings[index]] = position[index];
            }
            std::ranges::transform(ordered, position.begin(), [](const auto& entry) { return entry.second; });
        }
        return;
    }
    for (const auto& [clock, name] :
         {std::pair{&DicomFrame::triggerMs, "trigger"}, {&DicomFrame::contentTime, "content"}}) {
        if (!std::ranges::is_sorted(readingsOf(positions.front(), clock))) {
            warnings.push_back(std::string("the time points follow their instance numbers, but their ") + name +
                               " times have another order");
        }
    }
}

std::optional<double> timeStepOf(const DicomPosition& position) {
    bool runs = false;
    for (const auto& [clock, unit] :
         {std::pair{&DicomFrame::triggerMs, "ms"}, {&DicomFrame::seconds, "s"}, {&DicomFrame::referenceMs, "ms"}}) {
        const std::vector<double> readings = readingsOf(position, clock);
        const bool jitters = clock == &DicomFrame::triggerMs && !countsPhases(readings);
        if (const std::optional<double> step = evenStepOf(readings); step && *step > 0 && !jitters) {
            return secondsOf(std::round(*step * 1e6) / 1e6, unit);
        }
        runs = runs || readings.front() != readings.back();
    }
    return runs ? std::nullopt : secondsOf(position.front().frame().repetitionMs, "ms");
}

}  // namespace voxlens
