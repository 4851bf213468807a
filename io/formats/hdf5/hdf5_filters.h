#pragma once

namespace voxlens {

/// Lets HDF5 read h5py's LZF and Imaris's LZ4. The caller holds the library's lock.
void registerHdf5Filters();

}  // namespace voxlens
