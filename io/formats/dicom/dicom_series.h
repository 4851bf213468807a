#pragma once

#include "io/storage/stored_image.h"

namespace voxlens {

/// One series from among DICOM files. Throws PartNeeded when there are several and ReadOptions::part names none.
StoredImage readDicomSeries(const std::vector<std::filesystem::path>& paths, const ReadOptions& options,
                            const Progress& progress);

}  // namespace voxlens
