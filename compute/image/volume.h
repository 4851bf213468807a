#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "compute/image/region.h"
#include "compute/image/voxel_type.h"

namespace voxlens {

/// Page-aligned memory with `voxelSlack` readable bytes after its end, as a CPU device needs to use it in place.
std::shared_ptr<std::byte> allocateVoxelMemory(std::int64_t bytes);
inline constexpr std::int64_t voxelSlack = 512;

/// A dense block of voxels in host memory, x fastest. Copies share the voxels: fill a volume before handing it on.
class Volume {
public:
    Volume() = default;

    /// Allocates voxels and leaves them unset. Throws Error when memory is short.
    Volume(VoxelType type, const Index3& size);

    /// Shares `memory`. A device reads up to `voxelSlack` bytes beyond the voxels.
    Volume(VoxelType type, const Index3& size, std::shared_ptr<std::byte> memory);

    /// A volume of `values`, each taken to the nearest value of `type`.
    static Volume of(VoxelType type, const Index3& size, std::span<const double> values);

    bool empty() const { return memory_ == nullptr; }
    VoxelType type() const { return type_; }
    const Index3& size() const { return size_; }
    std::int64_t voxelCount() const { return productOf(size_); }
    std::int64_t byteCount() const { return voxelCount() * bytesOf(type_); }

    const std::byte* data() const { return memory_.get(); }
    std::byte* data() { return memory_.get(); }

    template <class T>
    std::span<const T> values() const {
        return {reinterpret_cast<const T*>(data()), static_cast<std::size_t>(voxelCount())};
    }

    template <class T>
    std::span<T> values() {
        return {reinterpret_cast<T*>(data()), static_cast<std::size_t>(voxelCount())};
    }

    std::int64_t indexOf(const Index3& at) const { return at[0] + size_[0] * (at[1] + size_[1] * at[2]); }
    double at(std::int64_t index) const;
    double at(const Index3& position) const { return at(indexOf(position)); }

    /// The voxels of `region`; shared rather than copied when that is all of them.
    Volume cropped(const Region& region) const;
    Volume copy() const;
    void paste(const Volume& piece, const Index3& at);

private:
    VoxelType type_ = VoxelType::UInt8;
    Index3 size_{};
    std::shared_ptr<std::byte> memory_;
};

}  // namespace voxlens
