#pragma once

#include "io/storage/stored_image.h"

namespace voxlens {

/// The file that `header` names, looked for beside it and in any letter case; nothing when it is missing.
std::optional<std::filesystem::path> findCompanion(const std::filesystem::path& header, const std::string& name);

/// The same. Throws Error when it is missing.
std::filesystem::path companionOf(const std::filesystem::path& header, const std::string& name);

/// The image that `open` finds in a header's data file. Its errors, now and at each read, name both files.
StoredImage storedInCompanion(const std::filesystem::path& header, const std::filesystem::path& data,
                              const std::function<StoredImage(const BytesPtr&)>& open);

/// Where to write the voxels that go with a header. Throws Error for a name that a header cannot quote.
std::filesystem::path detachedDataOf(const std::filesystem::path& header);

}  // namespace voxlens
