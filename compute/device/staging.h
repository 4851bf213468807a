#pragma once

#include <span>

#include "compute/device/opencl.h"
#include "compute/image/volume.h"

namespace voxlens {

/// Moves voxels between the host and a device with memory of its own. Drivers copy pageable memory at a fraction of the
/// link's speed, so several threads pass pieces through pinned buffers, and their copying overlaps the transfers.
class Staging {
public:
    Staging(cl::Context context, cl::CommandQueue queue) : context_(std::move(context)), queue_(std::move(queue)) {}
    ~Staging();
    Staging(const Staging&) = delete;
    Staging& operator=(const Staging&) = delete;

    /// Fills `to`, whose planes follow each other without a gap, from the box of `from` that starts at `at`.
    void upload(const Volume& from, const Index3& at, const DeviceVolume& to);

    /// Fills the box of `to` that starts at `at` from `from`, whose planes follow each other without a gap.
    void download(const DeviceVolume& from, Volume& to, const Index3& at);

    /// Reads a few bytes, which takes a driver several times as long into pageable memory.
    void read(const Buffer& buffer, std::int64_t offset, std::span<std::byte> bytes);

private:
    struct Slot {
        cl::Buffer buffer;
        std::byte* host = nullptr;
        cl::Event busy{};
    };

    /// A run of the bytes that `volume` occupies on the device, counted from its first voxel.
    struct Piece {
        std::int64_t from;
        std::int64_t bytes;
    };

    void reserveSlots(std::int64_t count);

    template <class Move>
    void inPieces(const DeviceVolume& volume, Move move);

    cl::Context context_;
    cl::CommandQueue queue_;
    std::vector<Slot> slots_;
};

}  // namespace voxlens
