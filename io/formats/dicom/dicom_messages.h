#pragma once

// What passes between a program and voxlens-dicom. The two are built together, so structs go as they lie in memory.

#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstdint>

namespace voxlens {

inline constexpr const char* dicomCutShort = "the file is cut short or corrupt; copy it again";

using DicomText = std::array<char, 128>;  ///< Ends with a zero.

/// Followed by the bytes of a path.
struct DicomRequest {
    std::int32_t pathLength = 0;
    std::int32_t frame = -1;          ///< Asks for the pixels of this frame; -1 asks for the header.
    std::int32_t paletteIndices = 0;  ///< A palette is not applied.
};

/// The answer to every request. Without a problem, `frameCount` DicomFrame follow it, or one frame's pixels with
/// their samples side by side.
struct DicomHeader {
    DicomText problem{};
    bool image = false;  ///< Else a report, a directory or the like.
    DicomText seriesId{};
    DicomText instanceId{};
    DicomText description{};
    DicomText modality{};
    int seriesNumber = 0;
    int instanceNumber = 0;
    int echoNumber = 0;
    int columns = 0;
    int rows = 0;
    int samples = 1;
    int frameCount = 1;
    int bitsAllocated = 0;
    int bitsStored = 0;
    bool isSigned = false;
    bool zeroIsWhite = false;
    bool mosaic = false;
    bool palette = false;
    double repetitionMs = 0;

    std::int64_t frameBytes() const { return std::int64_t{columns} * rows * samples * (bitsAllocated / 8); }
};

struct DicomFrame {
    bool placed = false;  ///< `position` and `orientation` are given.
    std::array<double, 3> position{};
    std::array<double, 6> orientation{1, 0, 0, 0, 1, 0};
    std::array<double, 2> pixelSpacing{};  ///< Between rows, then between columns; 0 when not given.
    double thickness = 0;
    double slope = 1;
    double intercept = 0;
    double timeIndex = 0;
    double triggerMs = 0;
    double secondOfDay = 0;  ///< When it was taken.
};

/// These return false when the other side has gone.
inline bool sendDicomBytes(int socket, const void* bytes, std::int64_t count) {
    for (std::int64_t done = 0; done < count;) {
        const ssize_t sent = send(socket, static_cast<const char*>(bytes) + done, count - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) {
            return false;
        }
        done += sent < 0 ? 0 : sent;
    }
    return true;
}

inline bool receiveDicomBytes(int socket, void* into, std::int64_t count) {
    for (std::int64_t done = 0; done < count;) {
        const ssize_t got = recv(socket, static_cast<char*>(into) + done, count - done, MSG_WAITALL);
        if (got == 0 || (got < 0 && errno != EINTR)) {
            return false;
        }
        done += got < 0 ? 0 : got;
    }
    return true;
}

}  // namespace voxlens
