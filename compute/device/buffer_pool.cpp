#include "compute/device/buffer_pool.h"

#include <bit>
#include <utility>

#include "compute/image/volume.h"

namespace voxlens {

BufferPtr BufferPool::take(std::int64_t bytes) {
    // Sizes are rounded by up to a sixteenth, so that a region a little larger than the last finds its buffer.
    const auto grain = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(bytes)) / 16);
    bytes = roundUp(std::max<std::int64_t>(bytes, 1), std::max<std::int64_t>(grain, 1024));
    const std::scoped_lock lock(mutex_);
    Buffer buffer;
    if (const auto spare = std::ranges::find(spares_, bytes, &Buffer::bytes); spare != spares_.end()) {
        buffer = std::move(*spare);
        spares_.erase(spare);
        spareBytes_ -= bytes;
    } else {
        trim(bytes);
        buffer = inHostMemory_ ? wrap(allocateVoxelMemory(bytes), bytes)
                               : Buffer{cl::Buffer(context_, CL_MEM_READ_WRITE, bytes + voxelSlack), bytes};
    }
    return lend(std::move(buffer), true);
}

BufferPtr BufferPool::adopt(std::shared_ptr<const std::byte> memory, std::int64_t bytes) {
    const std::scoped_lock lock(mutex_);
    trim(bytes);
    return lend(wrap(std::move(memory), bytes), false);
}

BufferPtr BufferPool::lend(Buffer buffer, bool reusable) {
    usedBytes_ += buffer.bytes;
    peakBytes_ = std::max(peakBytes_, usedBytes_);
    return {new Buffer(std::move(buffer)), [pool = weak_from_this(), reusable](Buffer* released) {
                const std::unique_ptr<Buffer> owned(released);
                if (const auto alive = pool.lock()) {
                    alive->giveBack(std::move(*owned), reusable);
                }
            }};
}

Buffer BufferPool::wrap(std::shared_ptr<const std::byte> memory, std::int64_t bytes) const {
    using Owner = std::shared_ptr<const std::byte>;
    auto* host = const_cast<std::byte*>(memory.get());
    cl::Buffer handle(context_, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes + voxelSlack, host);
    handle.setDestructorCallback([](cl_mem, void* owner) { delete static_cast<Owner*>(owner); },
                                 new Owner(std::move(memory)));
    return {std::move(handle), bytes, host};
}

void BufferPool::setLimit(std::int64_t bytes) {
    const std::scoped_lock lock(mutex_);
    limit_ = bytes;
    trim(0);
}

std::int64_t BufferPool::spare() {
    const std::scoped_lock lock(mutex_);
    return std::max(limit_ - usedBytes_, limit_ / 16);
}

std::int64_t BufferPool::takePeak() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(peakBytes_, usedBytes_);
}

void BufferPool::giveBack(Buffer buffer, bool reusable) {
    const std::scoped_lock lock(mutex_);
    usedBytes_ -= buffer.bytes;
    if (reusable) {
        spareBytes_ += buffer.bytes;
        spares_.push_front(std::move(buffer));
        trim(0);
    }
}

void BufferPool::trim(std::int64_t coming) {
    constexpr std::size_t mostSpares = 32;
    const std::int64_t largest = spares_.empty() ? 0 : std::ranges::max(spares_, {}, &Buffer::bytes).bytes;
    const std::int64_t spareLimit = std::min(4 * largest + (64 << 20), limit_ - usedBytes_ - coming);
    while (!spares_.empty() && (spares_.size() > mostSpares || spareBytes_ > spareLimit)) {
        spareBytes_ -= spares_.back().bytes;
        spares_.pop_back();
    }
}

}  // namespace voxlens
