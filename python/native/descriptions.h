#pragma once

// The project's values as Python's plain ones. Triples stay in x, y, z order.

#include <pybind11/pybind11.h>

#include "compute/device/device_list.h"
#include "compute/image/table.h"
#include "compute/ops/operation.h"

namespace voxlens::python {

/// Files hold text in any encoding, so what is not UTF-8 is replaced.
pybind11::str textOf(std::string_view bytes);

pybind11::dict describe(const ImageInfo& info);
pybind11::dict describe(const DeviceInfo& device);
pybind11::dict describe(const Operation& operation);

/// The columns of its CSV file, in order: numbers as the bytes of doubles, text as a list.
pybind11::dict describe(const Table& table);

}  // namespace voxlens::python
