#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compute/image/volume.h"

namespace voxlens {

/// The number types found in files: those of VoxelType, in its order, and three more.
enum class Scalar { UInt8, Int8, UInt16, Int16, UInt32, Int32, Float32, Float64, Float16, UInt64, Int64 };

constexpr Scalar scalarOf(VoxelType type) {
    return static_cast<Scalar>(type);
}

/// From NumPy's kind letter (b, u, i or f) and a width in bytes.
std::optional<Scalar> scalarOfKind(char kind, std::int64_t bytes);

/// From a name such as "uint16" or "Float32". Throws Error for any other.
Scalar scalarNamed(std::string_view name);

/// How a file stores one voxel: value = stored · slope + intercept.
struct Encoding {
    Scalar scalar = Scalar::UInt8;
    bool bigEndian = false;
    double slope = 1;
    double intercept = 0;

    std::int64_t bytes() const;
    bool scaled() const { return slope != 1 || intercept != 0; }
    bool wideInteger() const { return !scaled() && (scalar == Scalar::UInt64 || scalar == Scalar::Int64); }

    /// The type that holds the values; float64 for 64-bit integers.
    VoxelType voxelType() const;
};

/// From a NumPy type string such as "<u2". Throws Error for a type that is not a real number.
Encoding encodingOfNumpy(std::string_view description);
std::string numpyDescriptionOf(VoxelType type);

/// Decodes the voxels at `from`, which lie `strides` bytes apart along x, y and z, into the box `box` of `to`.
/// Every value must fit the type of `to`.
void decodeBox(const void* from, const Index3& strides, const Encoding& encoding, Volume& to, const Region& box);

/// `volume` in a type that holds all of its values.
Volume widened(const Volume& volume, VoxelType type);

/// The voxels of equally shaped volumes, one from each in turn, as a volume that many times as wide.
Volume interleaved(std::span<const Volume> channels);

/// The inverse of `interleaved`, for stored pixels whose rows lie `rowBytes` apart.
std::vector<Volume> deinterleaved(const void* pixels, std::int64_t rowBytes, const Encoding& encoding,
                                  const Index3& size, int channels);

}  // namespace voxlens
