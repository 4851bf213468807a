#pragma once

#include "io/storage/stored_image.h"

namespace voxlens {

/// The same planes, with the axes beyond y and x read as ReadOptions::axes says. Throws Error when they do not suit.
StoredImage withAxisRoles(StoredImage image, const std::string& axes);

}  // namespace voxlens
