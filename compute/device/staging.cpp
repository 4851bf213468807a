#include "compute/device/staging.h"

#include <cstring>
#include <future>
#include <thread>

namespace voxlens {
namespace {

constexpr std::int64_t pieceBytes = 4 << 20;

/// Calls `copy(row, byteInRow, byteInPiece, bytes)` for each stretch of voxels in a piece, leaving out the padding.
template <class Copy>
void forEachStretch(const DeviceVolume& volume, std::int64_t from, std::int64_t bytes, Copy copy) {
    const std::int64_t pitch = volume.rowPitch * bytesOf(volume.type);
    const std::int64_t width = volume.region.size[0] * bytesOf(volume.type);
    for (std::int64_t row = from / pitch; row * pitch < from + bytes; ++row) {
        const std::int64_t first = std::max(from, row * pitch);
        const std::int64_t end = std::min(from + bytes, row * pitch + width);
        if (first < end) {
            copy(row, first - row * pitch, first - from, end - first);
        }
    }
}

/// The byte of `volume` where a row starts, of a box like `box` that is placed `at` in it.
std::int64_t rowStartOf(const Volume& volume, const Index3& at, const Region& box, std::int64_t row) {
    return volume.indexOf({at[0], at[1] + row % box.size[1], at[2] + row / box.size[1]}) * bytesOf(volume.type());
}

std::int64_t firstByteOf(const DeviceVolume& volume) {
    return volume.indexOf(volume.region.start) * bytesOf(volume.type);
}

}  // namespace

Staging::~Staging() {
    for (const Slot& slot : slots_) {
        clEnqueueUnmapMemObject(queue_(), slot.buffer(), slot.host, 0, nullptr, nullptr);
    }
    clFinish(queue_());
}

void Staging::reserveSlots(std::int64_t count) {
    while (std::ssize(slots_) < count) {
        cl::Buffer buffer(context_, CL_MEM_ALLOC_HOST_PTR, pieceBytes);
        void* host = queue_.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, pieceBytes);
        slots_.push_back({buffer, static_cast<std::byte*>(host)});
    }
}

void Staging::read(const Buffer& buffer, std::int64_t offset, std::span<std::byte> bytes) {
    if (buffer.host != nullptr || std::ssize(bytes) > pieceBytes) {
        queue_.enqueueReadBuffer(buffer.handle, CL_TRUE, offset, bytes.size(), bytes.data());
        return;
    }
    reserveSlots(1);
    queue_.enqueueReadBuffer(buffer.handle, CL_FALSE, offset, bytes.size(), slots_.front().host);
    queue_.finish();
    std::memcpy(bytes.data(), slots_.front().host, bytes.size());
}

template <class Move>
void Staging::inPieces(const DeviceVolume& volume, Move move) {
    const Index3& size = volume.region.size;
    const std::int64_t total = ((size[1] * size[2] - 1) * volume.rowPitch + size[0]) * bytesOf(volume.type);
    const std::int64_t pieces = divideUp(total, pieceBytes);
    const std::int64_t threads = std::min(pieces, std::clamp<std::int64_t>(std::thread::hardware_concurrency(), 2, 12));
    reserveSlots(threads);
    const auto serve = [&](std::int64_t thread) {
        for (std::int64_t piece = thread; piece < pieces; piece += threads) {
            Slot& slot = slots_[thread];
            if (slot.busy() != nullptr) {
                slot.busy.wait();
            }
            move(slot, Piece{piece * pieceBytes, std::min(pieceBytes, total - piece * pieceBytes)});
        }
    };
    std::vector<std::future<void>> others;
    for (std::int64_t thread = 1; thread < threads; ++thread) {
        others.push_back(std::async(std::launch::async, serve, thread));
    }
    serve(0);
    for (std::future<void>& other : others) {
        other.get();
    }
}

void Staging::upload(const Volume& from, const Index3& at, const DeviceVolume& to) {
    inPieces(to, [&](Slot& slot, Piece piece) {
        forEachStretch(to, piece.from, piece.bytes, [&](auto row, auto inRow, auto inPiece, auto length) {
            std::memcpy(slot.host + inPiece, from.data() + rowStartOf(from, at, to.region, row) + inRow, length);
        });
        queue_.enqueueWriteBuffer(to.buffer->handle, CL_FALSE, firstByteOf(to) + piece.from, piece.bytes, slot.host,
                                  nullptr, &slot.busy);
        queue_.flush();
    });
}

void Staging::download(const DeviceVolume& from, Volume& to, const Index3& at) {
    inPieces(from, [&](Slot& slot, Piece piece) {
        queue_.enqueueReadBuffer(from.buffer->handle, CL_FALSE, firstByteOf(from) + piece.from, piece.bytes, slot.host,
                                 nullptr, &slot.busy);
        slot.busy.wait();
        forEachStretch(from, piece.from, piece.bytes, [&](auto row, auto inRow, auto inPiece, auto length) {
            std::memcpy(to.data() + rowStartOf(to, at, from.region, row) + inRow, slot.host + inPiece, length);
        });
    });
}

}  // namespace voxlens
