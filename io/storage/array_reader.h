#pragma once

#include "io/storage/array_shape.h"
#include "io/storage/encoding.h"
#include "io/storage/stored_image.h"

namespace voxlens {

/// The dense array at `offset`. Throws Error, before allocating, when `bytes` cannot hold it.
StoredImage storedArray(const BytesPtr& bytes, std::int64_t offset, const ArrayShape& shape, const Encoding& encoding);

/// The box of `size` whose first voxel is at `offset`, and whose neighbours lie `strides` bytes apart.
Volume readStrided(const BytesPtr& bytes, std::int64_t offset, const Index3& strides, const Encoding& encoding,
                   const Index3& size, const Progress& progress = {});

/// As storedArray, for voxels written out as numbers with blanks between them.
StoredImage storedTextArray(std::string_view text, const ArrayShape& shape, Scalar scalar);

/// Where an array starts that ends with `bytes`.
std::int64_t offsetOfTrailingArray(const ByteSource& bytes, const ArrayShape& shape, const Encoding& encoding);

}  // namespace voxlens
