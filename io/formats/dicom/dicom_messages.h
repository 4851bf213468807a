#pragma once

// What passes between a program and voxlens-dicom.

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace voxlens {

inline constexpr const char* dicomCutShort = "the file is cut short or corrupt; copy it again";

using DicomText = std::array<char, 128>;  ///< Ends with a zero.

inline DicomText fixedText(std::string_view text) {
    DicomText fixed{};
    text.copy(fixed.data(), fixed.size() - 1);
    return fixed;
}

/// What the values of an MRI frame are. Kinds that lie at one place are no time points.
enum class DicomKind { Plain, Phase, Real, Imaginary, FieldMap, Water, Fat, InPhase, OpposedPhase, Diffusivity };
inline constexpr std::array dicomKindNames{"magnitude", "phase", "real part", "imaginary part", "field map",
                                           "water",     "fat",   "in phase",  "opposed phase",  "ADC"};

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
    bool image = false;        ///< Else a report, a directory or the like.
    bool lacksPixels = false;  ///< It is of a class of images, so it may have been cut short.
    DicomText remark{};        ///< A warning.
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
    bool isFloat = false;
    bool palette = false;
    bool loop = false;  ///< The frames are time points.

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
    double referenceMs = 0;  ///< Since the start of a PET series.
    int day = 0;             ///< When it was taken.
    double seconds = 0;
    double contentTime = 0;  ///< As HHMMSS.
    double acquisition = 0;
    double repetitionMs = 0;
    double echoMs = 0;  ///< Only in an enhanced file.
    DicomKind kind = DicomKind::Plain;
};

}  // namespace voxlens
