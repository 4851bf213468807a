#include "io/formats/dicom/decoder/tags.h"

#include <gdcmMediaStorage.h>
#include <gdcmSequenceOfItems.h>

#include <cmath>
#include <span>

#include "compute/image/error.h"
#include "compute/image/text.h"

namespace voxlens {
namespace {

using gdcm::DataSet;
using gdcm::Tag;

std::string_view valueOf(const DataSet& set, const Tag& tag) {
    const gdcm::ByteValue* value = set.FindDataElement(tag) ? set.GetDataElement(tag).GetByteValue() : nullptr;
    return value == nullptr ? std::string_view() : std::string_view(value->GetPointer(), value->GetLength());
}

/// Without its padding; empty when the tag is missing.
std::string_view textOf(const DataSet& set, const Tag& tag) {
    const std::string_view value = valueOf(set, tag);
    return trimmed(value.substr(0, value.find('\0')));
}

std::vector<double> decimalsOf(const DataSet& set, const Tag& tag) {
    std::vector<double> numbers;
    for (const std::string_view word : split(textOf(set, tag), '\\')) {
        std::string text(trimmed(word));
        std::ranges::replace(text, ',', '.');  // Some exporters write in their locale.
        if (const auto number = parseNumber(text); number && std::isfinite(*number)) {
            numbers.push_back(*number);
        }
    }
    return numbers;
}

/// Leaves `into` as it is unless the tag has enough numbers.
bool takeDecimals(const DataSet& set, const Tag& tag, std::span<double> into) {
    const std::vector<double> numbers = decimalsOf(set, tag);
    std::copy_n(numbers.begin(), numbers.size() >= into.size() ? into.size() : 0, into.begin());
    return numbers.size() >= into.size();
}

int integerIn(const DataSet& set, const Tag& tag, double otherwise = 0) {
    takeDecimals(set, tag, {&otherwise, 1});
    return static_cast<int>(std::clamp(otherwise, -1e9, 1e9));
}

std::vector<DataSet> itemsOf(const DataSet& set, const Tag& tag) {
    std::vector<DataSet> items;
    if (set.FindDataElement(tag)) {
        const gdcm::SmartPointer<gdcm::SequenceOfItems> sequence = set.GetDataElement(tag).GetValueAsSQ();
        for (std::size_t i = 1; sequence != nullptr && i <= sequence->GetNumberOfItems(); ++i) {
            items.push_back(sequence->GetItem(i).GetNestedDataSet());
        }
    }
    return items;
}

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
    const std::string_view dated = textOf(set, {0x18, 0x9074});  // Of an enhanced file's frame, after 8 digits of date.
    const std::string_view time =
        dated.size() > 8 ? dated.substr(8, dated.find_first_of("+-") - 8) : textOf(set, {0x08, 0x32});
    if (const auto digits = parseNumber(time); digits && time.size() >= 6) {  // HHMMSS.FFFFFF
        frame.secondOfDay = *digits - 40 * std::floor(*digits / 100) - 2400 * std::floor(*digits / 10000);
    }
}

/// An enhanced file keeps the same tags in groups: measures, position, orientation, rescaling and frame content.
void takeFrameGroups(const DataSet& groups, DicomFrame& frame) {
    for (const Tag& tag :
         {Tag(0x28, 0x9110), Tag(0x20, 0x9113), Tag(0x20, 0x9116), Tag(0x28, 0x9145), Tag(0x20, 0x9111)}) {
        for (const DataSet& group : itemsOf(groups, tag)) {
            takeFrameTags(group, frame);
        }
    }
}

}  // namespace

int shortOf(const DataSet& set, const Tag& tag, int otherwise) {
    std::uint16_t value = otherwise;
    valueOf(set, tag).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
}

DicomText fixedText(std::string_view text) {
    DicomText fixed{};
    text.copy(fixed.data(), fixed.size() - 1);
    return fixed;
}

std::vector<DicomFrame> framesOf(const DataSet& set, int count) {
    DicomFrame shared;
    takeFrameTags(set, shared);
    for (const DataSet& groups : itemsOf(set, {0x5200, 0x9229})) {
        takeFrameGroups(groups, shared);
    }
    const std::vector<DataSet> perFrame = itemsOf(set, {0x5200, 0x9230});
    const std::vector<double> offsets = decimalsOf(set, {0x3004, 0x0c});
    std::vector<DicomFrame> frames(count, shared);
    for (int i = 0; i < count; ++i) {
        const double along =
            i < std::ssize(offsets) ? offsets[i] - offsets[0] : i * (shared.thickness == 0 ? 1 : shared.thickness);
        const auto& o = shared.orientation;
        for (int axis = 0; axis < 3; ++axis) {
            const int b = (axis + 1) % 3;
            const int c = (axis + 2) % 3;
            frames[i].position[axis] += along * (o[b] * o[3 + c] - o[c] * o[3 + b]);
        }
        if (i < std::ssize(perFrame)) {
            takeFrameGroups(perFrame[i], frames[i]);
        }
    }
    return frames;
}

DicomHeader headerOf(const gdcm::File& file, bool paletteIndices) {
    const DataSet& set = file.GetDataSet();
    const std::string_view photometric = textOf(set, {0x28, 0x04});
    DicomHeader header{.image = shortOf(set, {0x28, 0x10}) > 0,
                       .seriesId = fixedText(textOf(set, {0x20, 0x0e})),
                       .instanceId = fixedText(textOf(set, {0x08, 0x18})),
                       .description = fixedText(textOf(set, {0x08, 0x103e})),
                       .modality = fixedText(textOf(set, {0x08, 0x60})),
                       .seriesNumber = integerIn(set, {0x20, 0x11}),
                       .instanceNumber = integerIn(set, {0x20, 0x13}),
                       .echoNumber = integerIn(set, {0x18, 0x86}),
                       .columns = shortOf(set, {0x28, 0x11}),
                       .rows = shortOf(set, {0x28, 0x10}),
                       .samples = photometric == "PALETTE COLOR" && !paletteIndices ? 3 : shortOf(set, {0x28, 0x02}, 1),
                       .frameCount = std::max(integerIn(set, {0x28, 0x08}, 1), 1),
                       .bitsAllocated = shortOf(set, {0x28, 0x100}),
                       .bitsStored = shortOf(set, {0x28, 0x101}),
                       .isSigned = shortOf(set, {0x28, 0x103}) == 1,
                       .zeroIsWhite = photometric == "MONOCHROME1",
                       .mosaic = textOf(set, {0x08, 0x08}).find("MOSAIC") != std::string_view::npos,
                       .palette = photometric == "PALETTE COLOR"};
    takeDecimals(set, {0x18, 0x80}, {&header.repetitionMs, 1});
    const std::string storage(textOf(file.GetHeader(), {0x02, 0x02}));
    const auto kind = gdcm::MediaStorage::GetMSType(storage.c_str());
    if (!header.image && (set.IsEmpty() || (kind != gdcm::MediaStorage::MS_END && gdcm::MediaStorage::IsImage(kind)))) {
        throw Error("the file has no pixels; if it was cut short, copy it again, or else move it out of the folder");
    }
    return header;
}

}  // namespace voxlens
