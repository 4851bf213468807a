#include "io/formats/dicom/slice_order.h"

#include <algorithm>
#include <cmath>

#include "compute/image/text.h"
#include "io/formats/dicom/time_order.h"
#include "io/storage/file_error.h"
#include "io/storage/placement.h"

namespace voxlens {
namespace {

std::string roundedText(double value) {
    return formatNumber(std::round(value * 1000) / 1000);
}

/// The spacing to use for the gaps between positions, with a warning when they are not all alike.
double spacingOfGaps(const std::vector<double>& gaps, const std::vector<DicomPosition>& positions,
                     std::vector<std::string>& warnings) {
    std::vector<double> sorted = gaps;
    std::ranges::sort(sorted);
    const double usual = sorted[(sorted.size() - 1) / 2];
    double total = 0;
    double missing = 0;
    bool even = true;
    std::string firstGap;
    for (std::size_t i = 0; i < gaps.size(); ++i) {
        const double multiple = std::round(gaps[i] / usual);
        even = even && multiple >= 1 && std::abs(gaps[i] - multiple * usual) <= std::max(0.01 * gaps[i], 0.011);
        if (multiple > 1 && missing == 0) {
            firstGap = positions[i].front().file->path.filename().string();
        }
        missing += multiple - 1;
        total += gaps[i];
    }
    if (!even) {
        warnings.push_back("the slices are unevenly spaced, " + roundedText(sorted.front()) + " to " +
                           roundedText(sorted.back()) +
                           " mm apart; their mean is used, so lengths along z are not exact");
    } else if (missing > 0) {
        warnings.push_back(formatNumber(missing) + (missing == 1 ? " slice is" : " slices are") +
                           " missing after the file " + firstGap + (missing == 1 ? "" : " or later") +
                           "; the slices are stacked without gaps, so those beyond lie too close");
    }
    return total / (static_cast<double>(gaps.size()) + (even ? missing : 0));
}

void setDepthFromPositions(DicomStack& stack, const std::vector<DicomPosition>& positions) {
    const Vector3 normal = stack.geometry.directionOf(2);
    std::vector<double> gaps;
    for (std::size_t i = 1; i < positions.size(); ++i) {
        gaps.push_back(dotOf(positions[i][0].frame().position, normal) -
                       dotOf(positions[i - 1][0].frame().position, normal));
    }
    const double spacing = spacingOfGaps(gaps, positions, stack.warnings);
    stack.geometry.spacing[2] = spacing;
    Vector3 span = positions.back()[0].frame().position;
    for (int axis = 0; axis < 3; ++axis) {
        span[axis] -= stack.geometry.origin[axis];
    }
    const Vector3 sideways = crossOf(span, normal);
    if (std::sqrt(dotOf(sideways, sideways)) > std::max(0.002 * dotOf(span, normal), 0.05)) {
        const double share = spacing / dotOf(span, normal);
        stack.geometry.setStep(2, {span[0] * share, span[1] * share, span[2] * share});
        stack.warnings.emplace_back(
            "the scan has a gantry tilt; it is kept in the direction, and the voxels are not resampled");
    }
}

}  // namespace

DicomStack stackDicomSlices(std::vector<DicomSlice> slices) {
    const DicomFrame first = slices.front().frame();
    DicomStack stack;
    Geometry& geometry = stack.geometry;
    geometry.setStep(0, {first.orientation[0], first.orientation[1], first.orientation[2]});
    geometry.setStep(1, {first.orientation[3], first.orientation[4], first.orientation[5]});
    geometry.setStep(2, crossOf(geometry.directionOf(0), geometry.directionOf(1)));
    const bool calibrated = first.pixelSpacing[0] > 0 && first.pixelSpacing[1] > 0;
    geometry.spacing = {calibrated ? first.pixelSpacing[1] : 1, calibrated ? first.pixelSpacing[0] : 1,
                        first.thickness != 0 ? std::abs(first.thickness) : 1};
    geometry.unit = calibrated ? Unit::Millimetre : Unit::None;
    geometry.oriented = std::ranges::all_of(slices, [](const DicomSlice& slice) { return slice.frame().placed; });

    if (slices.front().file->header.loop && !geometry.oriented) {
        stack.times = static_cast<int>(slices.size());
        stack.timeStep = timeStepOf(slices);
    }
    if (!geometry.oriented) {
        sortByNumber(slices);
        if (slices.front().file != slices.back().file) {
            stack.warnings.emplace_back("the slices have no positions, so they are ordered by instance number");
        }
        stack.depthUnknown = first.thickness == 0;
        stack.slices = std::move(slices);
        return stack;
    }
    const auto height = [normal = geometry.directionOf(2)](const DicomSlice& slice) {
        const double along = dotOf(slice.frame().position, normal);
        return std::isfinite(along) ? along : throw FileError(slice.file->path, "its position is corrupt");
    };
    std::ranges::stable_sort(slices, {}, height);
    std::vector<DicomPosition> positions;
    for (const DicomSlice& slice : slices) {
        if (positions.empty() || height(slice) - height(positions.back().front()) > 1e-4) {
            positions.emplace_back();
        }
        positions.back().push_back(slice);
    }
    const std::size_t times = std::ranges::min_element(positions, {}, &std::vector<DicomSlice>::size)->size();
    sortInTime(positions, stack.warnings);
    for (const DicomPosition& position : positions) {
        if (position.size() != times && times > 1) {
            throw Error("some positions have " + std::to_string(times) + " time points and others " +
                        std::to_string(position.size()) + ", so files are missing; copy the series again");
        }
        stack.slices.insert(stack.slices.end(), position.begin(),
                            position.begin() + static_cast<std::ptrdiff_t>(times));
    }
    if (const std::size_t repeats = slices.size() - stack.slices.size(); repeats > 0) {
        stack.warnings.push_back(std::to_string(repeats) +
                                 " slices repeat the position of an earlier one and are left out");
    }
    stack.times = static_cast<int>(times);
    stack.timeStep = times > 1 ? timeStepOf(positions.front()) : std::nullopt;
    geometry.origin = positions.front().front().frame().position;
    if (positions.size() > 1) {
        setDepthFromPositions(stack, positions);
    }
    return stack;
}

}  // namespace voxlens
