#pragma once

#include <memory>

#include "compute/image/error.h"
#include "compute/image/region.h"
#include "compute/image/voxel_type.h"

namespace voxlens {

/// Memory on a device.
struct Buffer;
using BufferPtr = std::shared_ptr<const Buffer>;

/// A call that the device refused or did not survive.
class DeviceError : public Error {
public:
    enum class Kind {
        OutOfMemory,
        OutOfResources,  ///< Drivers say so of memory, of registers, and of a device that has been reset.
        Unable,          ///< It cannot build the program, or lacks float64.
        Failed,          ///< Only Device::responds tells whether it has been lost.
    };

    DeviceError(Kind kind, const std::string& cause, const std::string& advice)
        : Error(cause + "; " + advice), kind_(kind), cause_(cause) {}

    Kind kind() const { return kind_; }

    /// The message without its advice.
    const std::string& cause() const { return cause_; }

private:
    Kind kind_;
    std::string cause_;
};

/// Twin of Layout in layout.cl.
struct Layout {
    std::int64_t origin;
    std::int64_t rowPitch;
    std::int64_t planePitch;
    std::array<std::int32_t, 3> lo;
    std::array<std::int32_t, 3> hi;
};

/// Under the GPU schedule, every voxel whose x is a multiple of this has an index that is one too, and rows are padded
/// to whole multiples. Kernels can then use aligned vectors, whatever the region.
inline constexpr std::int64_t gpuRowAlignment = 16;

/// A box of an image's voxels on a device. Copies and views share the voxels.
struct DeviceVolume {
    BufferPtr buffer;
    VoxelType type = VoxelType::UInt8;
    Region region;            ///< In image coordinates.
    std::int64_t origin = 0;  ///< The index that voxel (0, 0, 0) would have.
    std::int64_t rowPitch = 0;
    std::int64_t planePitch = 0;

    std::int64_t indexOf(const Index3& at) const { return origin + at[0] + rowPitch * at[1] + planePitch * at[2]; }

    DeviceVolume view(const Region& part) const { return {buffer, type, part, origin, rowPitch, planePitch}; }

    /// The same voxels, with the first at `start`. Under the GPU schedule x may only change by whole alignments.
    DeviceVolume movedTo(const Index3& start) const {
        return {buffer,   type,      {start, region.size}, indexOf(region.start) - indexOf(start) + origin,
                rowPitch, planePitch};
    }

    /// The same voxels with y and z exchanged, so that one kernel serves both axes.
    DeviceVolume swappedYZ() const {
        const auto swapped = [](const Index3& v) { return Index3{v[0], v[2], v[1]}; };
        return {buffer, type, {swapped(region.start), swapped(region.size)}, origin, planePitch, rowPitch};
    }

    Layout layout() const {
        Layout box{origin, rowPitch, planePitch, {}, {}};
        for (int axis = 0; axis < 3; ++axis) {
            box.lo[axis] = static_cast<std::int32_t>(region.start[axis]);
            box.hi[axis] = static_cast<std::int32_t>(region.end(axis));
        }
        return box;
    }
};

constexpr std::int64_t divideUp(std::int64_t value, std::int64_t divisor) {
    return (value + divisor - 1) / divisor;
}

/// The length of the fewest, and nearly equal, parts of `size` that are at most `most` long.
constexpr std::int64_t evenShare(std::int64_t size, std::int64_t most) {
    return divideUp(size, divideUp(size, most));
}

constexpr std::int64_t roundUp(std::int64_t value, std::int64_t multiple) {
    return divideUp(value, multiple) * multiple;
}

}  // namespace voxlens
