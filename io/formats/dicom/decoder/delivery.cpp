#include "io/formats/dicom/decoder/delivery.h"

#include <cmath>
#include <cstring>

#include "compute/image/affine.h"
#include "compute/image/error.h"
#include "compute/image/text.h"
#include "io/formats/dicom/decoder/frames.h"
#include "io/formats/dicom/decoder/values.h"

namespace voxlens {
namespace {

/// The numbers of a field in Siemens's private header. After 84 bytes with its name and its count, each is a text
/// after 16 bytes with its length. GDCM's parser aborts on a header that an anonymiser has touched.
std::vector<double> csaNumbers(const gdcm::DataSet& set, std::string_view name) {
    const std::string_view header = valueOf(set, {0x29, 0x1010});
    const auto wordAt = [&](std::size_t offset) {
        std::uint32_t word = 0;
        header.copy(reinterpret_cast<char*>(&word), sizeof word, std::min(offset, header.size()));
        return word;
    };
    const std::size_t field = header.find(std::string(name) + '\0');
    std::vector<double> numbers;
    for (std::size_t at = field + 84;
         field != std::string_view::npos && numbers.size() < wordAt(field + 76) && at + 16 < header.size();) {
        const std::string_view text = header.substr(at + 16, wordAt(at + 4));
        const std::optional<double> number = parseNumber(trimmed(text.substr(0, text.find('\0'))));
        if (!number) {
            break;
        }
        numbers.push_back(*number);
        at += 16 + (text.size() + 3) / 4 * 4;
    }
    return numbers;
}

int siemensTileCount(const gdcm::DataSet& set) {
    const std::vector<double> stated = csaNumbers(set, "NumberOfImagesInMosaic");
    return !stated.empty() && stated[0] >= 1 && stated[0] < 65536 ? static_cast<int>(stated[0])
                                                                  : shortOf(set, {0x19, 0x100a});
}

}  // namespace

Delivery::Delivery(const gdcm::DataSet& set, const DicomHeader& stored)
    : stored_(stored), header_(stored), frames_(framesOf(set, header_)) {
    if (stored.image) {
        takeMosaic(set);
        takeTable(set);
    }
}

void Delivery::takeMosaic(const gdcm::DataSet& set) {
    const bool siemens = textOf(set, {0x08, 0x08}).find("MOSAIC") != std::string_view::npos;
    const std::vector<gdcm::DataSet> uihTiles =
        textOf(set, {0x08, 0x70}).starts_with("UIH") ? itemsOf(set, {0x65, 0x1051}) : std::vector<gdcm::DataSet>();
    const bool uih =
        uihTiles.size() > 1 || (uihTiles.empty() && textOf(set, {0x08, 0x08}).find("VFRAME") != std::string_view::npos);
    if (!siemens && !uih) {
        return;
    }
    const int count = siemens ? siemensTileCount(set) : static_cast<int>(uihTiles.size());
    const int across = static_cast<int>(std::ceil(std::sqrt(std::max(count, 1))));
    const int down = siemens ? across : (count + across - 1) / across;
    if (count < 1 || stored_.frameCount > 1 || stored_.columns < across || stored_.columns % across != 0 ||
        stored_.rows % down != 0) {
        header_.remark = fixedText(
            "each image is a mosaic of slices, and is left so, as its tags do not say how they lie; try dcm2niix");
        return;
    }
    tilesAcross_ = across;
    header_.columns /= across;
    header_.rows /= down;
    header_.frameCount = count;
    frames_.resize(count, DicomFrame(frames_.front()));
    if (siemens) {
        placeSiemensTiles(set);
    }
    for (std::size_t tile = 0; tile < uihTiles.size() && !siemens; ++tile) {
        takeFrameTags(uihTiles[tile], frames_[tile]);
    }
}

/// The stated position is that of a slice as large as the mosaic, around the same centre as the first.
void Delivery::placeSiemensTiles(const gdcm::DataSet& set) {
    const DicomFrame whole = frames_.front();
    const auto& o = whole.orientation;
    const Vector3 normal = crossOf({o[0], o[1], o[2]}, {o[3], o[4], o[5]});
    const std::vector<double> stated = csaNumbers(set, "SliceNormalVector");
    if (stated.size() < 3) {
        header_.remark = fixedText("Siemens's private header is missing, so the mosaic's slices may run the other way");
    }
    const double step = stated.size() >= 3 && dotOf(normal, {stated[0], stated[1], stated[2]}) < 0 ? -1 : 1;
    for (std::size_t tile = 0; tile < frames_.size(); ++tile) {
        for (int axis = 0; axis < 3; ++axis) {
            frames_[tile].position[axis] += o[axis] * whole.pixelSpacing[1] * (stored_.columns - header_.columns) / 2 +
                                            o[3 + axis] * whole.pixelSpacing[0] * (stored_.rows - header_.rows) / 2 +
                                            normal[axis] * step * static_cast<double>(tile) *
                                                (whole.thickness == 0 ? 1 : std::abs(whole.thickness));
        }
    }
}

void Delivery::takeTable(const gdcm::DataSet& set) {
    const std::vector<gdcm::DataSet> tables = itemsOf(set, {0x28, 0x3000});
    const gdcm::Tag descriptor(0x28, 0x3002);
    if (tables.empty() || valueOf(tables[0], descriptor).empty() || stored_.samples != 1 || stored_.isFloat) {
        return;
    }
    const std::string_view entries = valueOf(tables[0], {0x28, 0x3006});
    table_.resize(shortOf(tables[0], descriptor) == 0 ? 65536 : shortOf(tables[0], descriptor));
    const int bits = shortOf(tables[0], descriptor, 0, 2);
    const bool packed = bits <= 8 && entries.size() < 2 * table_.size();
    if (entries.size() < (packed ? 1 : 2) * table_.size() ||
        (stored_.bitsAllocated != 8 && stored_.bitsAllocated != 16)) {
        throw Error("its modality LUT is cut short, or is for pixels of more than 16 bits");
    }
    for (std::size_t index = 0; index < table_.size(); ++index) {
        entries.copy(reinterpret_cast<char*>(&table_[index]), packed ? 1 : 2, packed ? index : 2 * index);
    }
    const int first = shortOf(tables[0], descriptor, 0, 1);
    firstInTable_ = stored_.isSigned ? static_cast<std::int16_t>(first) : first;
    header_.bitsAllocated = 16;
    header_.bitsStored = std::clamp(bits, 8, 16);
    header_.isSigned = false;
    for (DicomFrame& frame : frames_) {
        frame.slope = 1;
        frame.intercept = 0;
    }
}

std::span<const char> Delivery::frame(FilePixels& pixels, int index) {
    if (index >= header_.frameCount) {
        throw Error("the file has changed since it was opened");
    }
    std::span<const char> stored = pixels.frame(tilesAcross_ > 1 ? 0 : index);
    if (std::ssize(stored) != stored_.frameBytes()) {
        throw Error(dicomCutShort);
    }
    if (tilesAcross_ > 1) {
        const std::int64_t rowBytes = stored_.frameBytes() / stored_.rows / tilesAcross_;
        tile_.resize(rowBytes * header_.rows);
        for (std::int64_t y = 0; y < header_.rows; ++y) {
            const std::int64_t row = std::int64_t{index} / tilesAcross_ * header_.rows + y;
            std::memcpy(&tile_[y * rowBytes], &stored[(row * tilesAcross_ + index % tilesAcross_) * rowBytes],
                        rowBytes);
        }
        stored = tile_;
    }
    return table_.empty() ? stored : lookedUp(stored);
}

std::span<const char> Delivery::lookedUp(std::span<const char> stored) {
    const std::size_t width = stored_.bitsAllocated / 8;
    values_.resize(stored.size() / width);
    for (std::size_t index = 0; index < values_.size(); ++index) {
        int value = 0;
        std::memcpy(&value, &stored[index * width], width);
        value -= stored_.isSigned && value >> (stored_.bitsAllocated - 1) != 0 ? 1 << stored_.bitsAllocated : 0;
        values_[index] = table_[std::clamp(value - firstInTable_, 0, static_cast<int>(table_.size()) - 1)];
    }
    return {reinterpret_cast<const char*>(values_.data()), 2 * values_.size()};
}

}  // namespace voxlens
