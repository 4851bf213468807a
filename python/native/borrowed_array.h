#pragma once

#include <pybind11/pybind11.h>

#include "compute/image/image.h"

namespace voxlens::python {

/// An image whose voxels stay in `array`, which holds the frames of `info` densely and in order. It is only read, and
/// is kept alive while anything uses it. Needs the interpreter's lock.
ImagePtr borrowedImage(const pybind11::buffer& array, const ImageInfo& info);

/// Lets go of the arrays that nothing uses any more. The last user may be a driver's thread, which must not wait for
/// the interpreter's lock; this needs it.
void returnBorrowedArrays();

}  // namespace voxlens::python
