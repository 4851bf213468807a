#pragma once

#include "io/storage/stored_image.h"

namespace voxlens {

/// A stored image, completed from its note.
struct OpenFile {
    StoredImage stored;
    std::optional<Provenance> provenance{};
    std::size_t stackedFiles = 0;  ///< As OpenedImage has it.
};

/// Finds the format of one file, or of a folder that is a format's, and reads its header. Throws Error naming it.
OpenFile openFile(const std::filesystem::path& path, const ReadOptions& options, const Progress& progress = {});

}  // namespace voxlens
