#include "io/storage/calibration.h"

#include <cmath>

#include "compute/image/duration.h"
#include "compute/image/text.h"

namespace voxlens {

void setSpacing(StoredImage& stored, Vector3 spacing, Unit unit) {
    // Some files fill an unused field with a trace, such as 1e-19.
    const auto given = [&](int axis) { return std::isnormal(spacing[axis]) && spacing[axis] > 1e-9 * spacing[0]; };
    if (!given(0) || unit == Unit::None) {
        return;
    }
    if (!given(1) && stored.info.size[1] > 1) {
        stored.warnings.emplace_back("the file gives no spacing between rows; that between columns is assumed");
    }
    stored.depthUnknown = !given(2);
    stored.info.geometry.spacing = {spacing[0], spacing[given(1) ? 1 : 0], spacing[given(2) ? 2 : 0]};
    stored.info.geometry.unit = unit;
}

void setSpacingInMetres(StoredImage& stored, const Vector3& metres) {
    const Unit unit = metres[0] < 1e-8 ? Unit::Nanometre : Unit::Micrometre;
    setSpacing(stored, Geometry{metres, Unit::Metre}.inUnit(unit).spacing, unit);
}

void setTimeStep(StoredImage& stored, std::vector<double> stamps, double interval) {
    const int times = stored.info.times;
    stamps.resize(std::min<std::size_t>(stamps.size(), times));
    const double mean =
        stamps.size() > 1 ? (stamps.back() - stamps.front()) / static_cast<double>(stamps.size() - 1) : 0;
    const bool stamped = std::isnormal(mean) && mean > 0;
    stored.info.acquisition.timeStep =
        secondsOf(stamped && !(std::abs(mean - interval) <= 0.01 * mean) ? mean : interval, "s");
    const auto uneven = [&](double before, double after) { return std::abs(after - before - mean) > 0.25 * mean; };
    if (stamped && std::ranges::adjacent_find(stamps, uneven) != stamps.end()) {
        stored.warnings.push_back("the time points are unevenly spaced; their mean step, " +
                                  formatNumber(std::round(mean * 1e4) / 1e4) + " s, is used");
    }
}

}  // namespace voxlens
