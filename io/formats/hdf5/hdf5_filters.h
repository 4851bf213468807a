#pragma once

#include <cstddef>

namespace voxlens {

/// Lets HDF5 read h5py's LZF and Imaris's LZ4. The caller holds the library's lock.
void registerHdf5Filters();

/// The size of the chunks that are read next. HDF5 would read past the end of a damaged one that unpacks to less.
void expectHdf5Chunks(std::size_t bytes);

}  // namespace voxlens
