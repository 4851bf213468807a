#pragma once

#include "io/formats/dicom/slice_order.h"

namespace voxlens {

/// The slices at one place.
using DicomPosition = std::vector<DicomSlice>;

/// The order in which the scanner numbered them.
void sortByNumber(std::vector<DicomSlice>& slices);

/// Sorts the slices of each position by the best clock that tells them apart at every position, else by number.
/// Then it warns if a lesser clock has another order.
void sortInTime(std::vector<DicomPosition>& positions, std::vector<std::string>& warnings);

/// In seconds, from a clock that runs evenly. Where none runs, MRI's repetition time.
std::optional<double> timeStepOf(const DicomPosition& position);

}  // namespace voxlens
