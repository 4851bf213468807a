#include "compute/image/volume.h"

#include <cstring>
#include <new>
#include <string>

#include "compute/image/error.h"
#include "platform/system.h"

namespace voxlens {
namespace {

void copyBox(const Volume& from, const Region& box, Volume& to, const Index3& at) {
    const std::int64_t bytes = bytesOf(from.type());
    for (std::int64_t z = 0; z < box.size[2]; ++z) {
        for (std::int64_t y = 0; y < box.size[1]; ++y) {
            std::memcpy(to.data() + bytes * to.indexOf({at[0], at[1] + y, at[2] + z}),
                        from.data() + bytes * from.indexOf({box.start[0], box.start[1] + y, box.start[2] + z}),
                        bytes * box.size[0]);
        }
    }
}

}  // namespace

std::shared_ptr<std::byte> allocateVoxelMemory(std::int64_t bytes) {
    constexpr std::int64_t hugePage = 2 << 20;
    const bool large = bytes >= 2 * hugePage;
    const auto alignment = static_cast<std::align_val_t>(large ? hugePage : 4096);
    void* memory = ::operator new(bytes + voxelSlack, alignment, std::nothrow);
    if (memory == nullptr) {
        throw OutOfMemory("there is no room for " + std::to_string((bytes + (1 << 20) - 1) >> 20) +
                          " MiB of voxels; close other programs");
    }

    if (large) {  // With small pages, faulting the memory in takes longer than most filters.
        platform::preferHugePages(memory, bytes);
    }
    return {static_cast<std::byte*>(memory), [alignment](std::byte* block) { ::operator delete(block, alignment); }};
}

Volume::Volume(VoxelType type, const Index3& size)
    : Volume(type, size, allocateVoxelMemory(productOf(size) * bytesOf(type))) {}

Volume::Volume(VoxelType type, const Index3& size, std::shared_ptr<std::byte> memory)
    : type_(type), size_(size), memory_(std::move(memory)) {}

Volume Volume::of(VoxelType type, const Index3& size, std::span<const double> values) {
    Volume volume(type, size);
    withVoxelType(type, [&]<class T>(T) {
        std::ranges::transform(values.first(volume.voxelCount()), volume.values<T>().begin(),
                               [type](double value) { return static_cast<T>(nearestOf(type, value)); });
    });
    return volume;
}

double Volume::at(std::int64_t index) const {
    return withVoxelType(type_, [&]<class T>(T) { return static_cast<double>(values<T>()[index]); });
}

Volume Volume::cropped(const Region& region) const {
    if (region == Region::whole(size_)) {
        return *this;
    }
    Volume piece(type_, region.size);
    copyBox(*this, region, piece, {});
    return piece;
}

Volume Volume::copy() const {
    Volume own(type_, size_);
    std::memcpy(own.data(), data(), byteCount());
    return own;
}

void Volume::paste(const Volume& piece, const Index3& at) {
    copyBox(piece, Region::whole(piece.size()), *this, at);
}

}  // namespace voxlens
