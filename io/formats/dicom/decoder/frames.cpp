#include "io/formats/dicom/decoder/frames.h"

#include <chrono>
#include <cmath>
#include <map>
#include <numeric>

#include "compute/image/affine.h"
#include "compute/image/text.h"
#include "io/formats/dicom/decoder/values.h"

namespace voxlens {
namespace {

using gdcm::DataSet;
using gdcm::Tag;

void takeKind(const DataSet& set, DicomFrame& frame) {
    using enum DicomKind;
    static const std::map<std::string_view, DicomKind> kinds{{"P", Phase},
                                                             {"PHASE", Phase},
                                                             {"PHASE MAP", Phase},
                                                             {"R", Real},
                                                             {"REAL", Real},
                                                             {"I", Imaginary},
                                                             {"IMAGINARY", Imaginary},
                                                             {"FIELD_MAP", FieldMap},
                                                             {"B0", FieldMap},
                                                             {"W", Water},
                                                             {"WATER", Water},
                                                             {"F", Fat},
                                                             {"FAT", Fat},
                                                             {"IP", InPhase},
                                                             {"IN_PHASE", InPhase},
                                                             {"OP", OpposedPhase},
                                                             {"OPP_PHASE", OpposedPhase},
                                                             {"OUT_OF_PHASE", OpposedPhase},
                                                             {"ADC", Diffusivity}};
    // The component of a complex image, then the types of the image and of the frame.
    for (const Tag& tag : {Tag(0x08, 0x9208), Tag(0x08, 0x08), Tag(0x08, 0x9007)}) {
        for (const std::string_view word : split(textOf(set, tag), '\\')) {
            frame.kind = kinds.contains(trimmed(word)) ? kinds.at(trimmed(word)) : frame.kind;
        }
    }
    if (const int code = shortOf(set, {0x43, 0x102f});
        code > 0 && code <= 3 && textOf(set, {0x43, 0x10}) == "GEMS_PARM_01") {
        frame.kind = std::array{Phase, Real, Imaginary}.at(code - 1);
    }
}

/// From YYYYMMDD and HHMMSS.FFFFFF.
void takeMoment(std::string_view date, std::string_view time, DicomFrame& frame) {
    const auto clock = parseNumber(time.substr(0, time.find_first_of("+-")));
    if (!clock || time.size() < 6 || !(*clock >= 0 && *clock < 1e6)) {
        return;
    }
    frame.seconds = *clock - 40 * std::floor(*clock / 100) - 2400 * std::floor(*clock / 10000);
    if (const double digits = parseNumber(date).value_or(0); digits > 1e7 && digits < 1e8) {
        const auto whole = static_cast<int>(digits);
        const std::chrono::sys_days day(std::chrono::year(whole / 10000) / std::clamp(whole / 100 % 100, 1, 12) /
                                        (whole % 100));
        frame.day = static_cast<int>(day.time_since_epoch().count());
    }
}

/// An enhanced file keeps the same tags in groups: measures, position, orientation, rescaling, content, MRI's type,
/// timing and echo, and the heart's phase.
void takeFrameGroups(const DataSet& groups, DicomFrame& frame) {
    for (const Tag& tag :
         {Tag(0x28, 0x9110), Tag(0x20, 0x9113), Tag(0x20, 0x9116), Tag(0x28, 0x9145), Tag(0x20, 0x9111),
          Tag(0x18, 0x9226), Tag(0x18, 0x9112), Tag(0x18, 0x9114), Tag(0x18, 0x9118)}) {
        for (const DataSet& group : itemsOf(groups, tag)) {
            takeFrameTags(group, frame);
        }
    }
}

/// Ultrasound is calibrated by region, in centimetres.
void takeUltrasoundSpacing(const DataSet& set, DicomFrame& frame, DicomHeader& header) {
    constexpr int centimetres = 3;
    constexpr int spectral = 3;
    std::vector<std::array<double, 2>> spacings;
    bool traces = false;
    for (const DataSet& region : itemsOf(set, {0x18, 0x6011})) {
        if (shortOf(region, {0x18, 0x6024}) == centimetres && shortOf(region, {0x18, 0x6026}) == centimetres) {
            spacings.push_back(
                {10 * std::abs(doubleOf(region, {0x18, 0x602e})), 10 * std::abs(doubleOf(region, {0x18, 0x602c}))});
        } else {
            traces =
                traces || shortOf(region, {0x18, 0x6012}) == spectral || shortOf(region, {0x18, 0x6026}) == centimetres;
        }
    }
    if (spacings.empty() || frame.pixelSpacing[0] > 0) {
        return;
    }
    const auto alike = [&](const auto& other) {
        return std::abs(other[0] / spacings[0][0] - 1) + std::abs(other[1] / spacings[0][1] - 1) < 1e-3;
    };
    if (!std::ranges::all_of(spacings, alike)) {
        header.remark = fixedText("its ultrasound regions have different scales, so none is taken as the spacing");
        return;
    }
    frame.pixelSpacing = spacings.front();
    if (traces) {
        header.remark = fixedText("the spacing holds for the ultrasound picture, and not for the traces beside it");
    }
}

/// The milliseconds at which the frames of a loop were taken; empty for any other file.
std::vector<double> loopTimes(const DataSet& set, int count) {
    const Tag pointer(shortOf(set, {0x28, 0x09}), shortOf(set, {0x28, 0x09}, 0, 1));
    const Tag evenStep(0x18, 0x1063);
    const Tag eachStep(0x18, 0x1065);
    const std::string_view modality = textOf(set, {0x08, 0x60});
    const bool usuallyLoops = modality == "US" || modality == "XA" || modality == "RF";
    const Tag rate(0x18, 0x40);
    const bool timed = set.FindDataElement(evenStep) || set.FindDataElement(rate);
    if (count == 1 ||
        !(pointer == evenStep || pointer == eachStep || (usuallyLoops && pointer.GetGroup() == 0 && timed))) {
        return {};
    }
    std::vector<double> times = decimalsOf(set, pointer == eachStep ? eachStep : evenStep);
    if (times.empty() && integerIn(set, rate) > 0) {
        times.assign(count, 1000.0 / integerIn(set, rate));
    }
    times.resize(count, pointer == eachStep || times.empty() ? 0 : times.front());
    std::partial_sum(times.begin(), times.end(), times.begin());
    return times;
}

}  // namespace

void takeFrameTags(const DataSet& set, DicomFrame& frame) {
    frame.placed = takeDecimals(set, {0x20, 0x32}, frame.position) || frame.placed;
    takeDecimals(set, {0x20, 0x37}, frame.orientation);
    takeDecimals(set, {0x18, 0x1164}, frame.pixelSpacing);  // At the detector, unless the next one is given.
    takeDecimals(set, {0x28, 0x30}, frame.pixelSpacing);
    takeDecimals(set, {0x18, 0x50}, {&frame.thickness, 1});
    takeDecimals(set, {0x18, 0x88}, {&frame.thickness, 1});
    takeDecimals(set, {0x3004, 0x0e}, {&frame.slope, 1});  // Of a dose grid.
    takeDecimals(set, {0x28, 0x1053}, {&frame.slope, 1});
    takeDecimals(set, {0x28, 0x1052}, {&frame.intercept, 1});
    takeDecimals(set, {0x20, 0x100}, {&frame.timeIndex, 1});
    frame.timeIndex += shortOf(set, {0x20, 0x9128});
    takeDecimals(set, {0x18, 0x1060}, {&frame.triggerMs, 1});
    frame.triggerMs = doubleOf(set, {0x20, 0x9153}, frame.triggerMs);
    takeDecimals(set, {0x54, 0x1300}, {&frame.referenceMs, 1});
    takeDecimals(set, {0x08, 0x33}, {&frame.contentTime, 1});
    takeDecimals(set, {0x20, 0x12}, {&frame.acquisition, 1});
    takeDecimals(set, {0x18, 0x80}, {&frame.repetitionMs, 1});
    frame.echoMs = doubleOf(set, {0x18, 0x9082}, frame.echoMs);
    for (const Tag& tag : {Tag(0x08, 0x2a), Tag(0x08, 0x32), Tag(0x18, 0x9074)}) {  // The last is a frame's own.
        const std::string_view text = textOf(set, tag);
        const std::size_t dated = tag.GetElement() == 0x32 ? 0 : std::min<std::size_t>(8, text.size());
        takeMoment(dated > 0 ? text.substr(0, dated) : textOf(set, {0x08, 0x22}), text.substr(dated), frame);
    }
    takeKind(set, frame);
}

std::vector<DicomFrame> framesOf(const DataSet& set, DicomHeader& header) {
    DicomFrame shared;
    const bool tomogram = textOf(set, {0x08, 0x08}).find("RECON") != std::string_view::npos;
    if (const std::vector<DataSet> detectors = itemsOf(set, {0x54, 0x22}); tomogram && !detectors.empty()) {
        takeFrameTags(detectors.front(), shared);  // Where SPECT keeps its place.
    } else if (!detectors.empty() && header.frameCount > 1) {
        header.remark = fixedText("its frames are views or time points of a gamma camera, and no slices; set the axes");
    }
    takeFrameTags(set, shared);
    for (const DataSet& groups : itemsOf(set, {0x5200, 0x9229})) {
        takeFrameGroups(groups, shared);
    }
    takeUltrasoundSpacing(set, shared, header);
    const std::vector<DataSet> perFrame = itemsOf(set, {0x5200, 0x9230});
    const std::vector<double> offsets = decimalsOf(set, {0x3004, 0x0c});
    const std::vector<double> times = perFrame.empty() ? loopTimes(set, header.frameCount) : std::vector<double>();
    header.loop = !times.empty();
    const auto& o = shared.orientation;
    const Vector3 normal = crossOf({o[0], o[1], o[2]}, {o[3], o[4], o[5]});
    std::vector<DicomFrame> frames(header.frameCount, shared);
    for (int i = 0; i < header.frameCount; ++i) {
        const int slice = header.loop ? 0 : shortOf(set, {0x54, 0x80}, i + 1, i) - 1;
        const double along =
            i < std::ssize(offsets) ? offsets[i] - offsets[0] : slice * (shared.thickness == 0 ? 1 : shared.thickness);
        for (int axis = 0; axis < 3; ++axis) {
            frames[i].position[axis] += along * normal[axis];
        }
        frames[i].timeIndex += shortOf(set, {0x54, 0x70}, 0, i);  // Of gated SPECT.
        frames[i].triggerMs = header.loop ? times[i] : shared.triggerMs;
        if (i < std::ssize(perFrame)) {
            frames[i].kind = itemsOf(perFrame[i], {0x18, 0x9226}).empty() ? shared.kind : DicomKind::Plain;
            takeFrameGroups(perFrame[i], frames[i]);
        }
    }
    return frames;
}

}  // namespace voxlens
