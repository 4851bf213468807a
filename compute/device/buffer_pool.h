#pragma once

#include <list>
#include <mutex>

#include "compute/device/opencl.h"

namespace voxlens {

/// Hands out device memory and keeps what comes back, since fresh memory costs more than most filters.
/// Buffers may be released on any thread, and may outlive the pool.
class BufferPool : public std::enable_shared_from_this<BufferPool> {
public:
    /// With `inHostMemory`, buffers are host memory that the device uses in place.
    BufferPool(cl::Context context, bool inHostMemory) : context_(std::move(context)), inHostMemory_(inHostMemory) {}

    BufferPtr take(std::int64_t bytes);

    /// A buffer over `memory`, which stays allocated until the device has finished with it.
    Buffer wrap(std::shared_ptr<const std::byte> memory, std::int64_t bytes) const;

    /// The same for memory that was filled for the device alone, and so counts against the limit.
    BufferPtr adopt(std::shared_ptr<const std::byte> memory, std::int64_t bytes);

    /// Spare buffers are freed to keep all buffers within `bytes`.
    void setLimit(std::int64_t bytes);

    /// What the limit leaves beside the buffers in use, and at least a sixteenth of it.
    std::int64_t spare();

    /// The most bytes that were in use at once since the last call.
    std::int64_t takePeak();

private:
    BufferPtr lend(Buffer buffer, bool reusable);
    void giveBack(Buffer buffer, bool reusable);
    void trim(std::int64_t coming);

    cl::Context context_;
    bool inHostMemory_;
    std::mutex mutex_;
    std::list<Buffer> spares_;  ///< Latest first.
    std::int64_t spareBytes_ = 0;
    std::int64_t usedBytes_ = 0;
    std::int64_t peakBytes_ = 0;
    std::int64_t limit_ = 0;
};

}  // namespace voxlens
