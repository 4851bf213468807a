#include "io/formats/dicom/decoder/tags.h"

#include <algorithm>

#include "io/formats/dicom/decoder/values.h"

namespace voxlens {
namespace {

/// Radiographs, CT, ultrasound, MRI, secondary captures, angiograms, nuclear medicine and PET.
bool isImageClass(std::string_view id) {
    constexpr std::string_view storage = "1.2.840.10008.5.1.4.1.1.";
    constexpr std::array<std::string_view, 15> images{"1",   "1.1", "1.2",  "2",    "2.1", "3.1", "4",  "4.1",
                                                      "6.1", "7",   "12.1", "12.2", "20",  "128", "130"};
    return id.starts_with(storage) && std::ranges::count(images, id.substr(storage.size())) > 0;
}

}  // namespace

std::string_view floatPixelsOf(const gdcm::DataSet& set) {
    return valueOf(set, {0x7fe0, static_cast<std::uint16_t>(shortOf(set, {0x28, 0x100}) == 64 ? 0x09 : 0x08)});
}

DicomHeader headerOf(const gdcm::File& file, bool paletteIndices) {
    const gdcm::DataSet& set = file.GetDataSet();
    const std::string_view photometric = textOf(set, {0x28, 0x04});
    DicomHeader header{.image = shortOf(set, {0x28, 0x10}) > 0 && shortOf(set, {0x28, 0x100}) > 0,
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
                       .isFloat = !floatPixelsOf(set).empty(),
                       .palette = photometric == "PALETTE COLOR"};
    header.lacksPixels = !header.image && (set.IsEmpty() || isImageClass(textOf(file.GetHeader(), {0x02, 0x02})));
    return header;
}

}  // namespace voxlens
